// The hypothesis that two lines share a passage, and may differ everywhere else.
import { aligner, type Overlay, type Path, type Taken } from "../align/aligner.ts";
import { retimed, speedCost } from "../align/speed.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { TRAIT, TRAITS } from "../prepare/fields.ts";
import { addTerms, bestStretch, type PathStretch, termsOf } from "./evidence.ts";
import { addPairFeatures } from "./pair-features.ts";
import { FEATURES, weights } from "./weights.ts";

/** A path, and the stretch of it that counts as a passage. */
export interface AlignedPassage extends PathStretch {
  readonly path: Path;
}

/** Chance paths grow with the table, so each pair of notes pays more in a larger one. */
const tollFor = (query: EncodedLine, source: EncodedLine) =>
  0.24 * (Math.log(Math.max(query.length, source.length, 30)) - 4.5);

export function findPassage(
  query: EncodedLine,
  source: EncodedLine,
  overlay: Overlay,
  taken?: Taken,
): AlignedPassage {
  const toll = tollFor(query, source);
  const path = aligner().align(query, source, overlay, toll, taken);
  return weigh(query, source, retimed(query, source, path, toll, taken));
}

export function weigh(query: EncodedLine, source: EncodedLine, path: Path): AlignedPassage {
  const terms = termsOf(query, source, path);
  return { path, ...bestStretch(terms, path.query.length, weights.passage) };
}

/** Once a passage is established, notes beside it need less likeness to belong to it: nats a pair. */
const LENIENCE = { path: 0.15, stretch: 0.1 };
/** How many notes further it may reach at each end. */
const REACH = 32;

/** A passage with the ends that a listener would give it, which lie beyond its weightiest notes. */
export function widened(
  query: EncodedLine,
  source: EncodedLine,
  found: AlignedPassage,
  taken: Taken,
): AlignedPassage {
  const closed = (length: number, notes: number[], own?: Uint8Array) =>
    new Uint8Array(length)
      .fill(1)
      .fill(0, Math.max(notes[found.first]! - REACH, 0), notes[found.end - 1]! + REACH)
      .map((out, n) => out | (own?.[n] ?? 0));
  const path = aligner().align(query, source, found.path, -LENIENCE.path, {
    query: closed(query.length, found.path.query, taken.query),
    source: closed(source.length, found.path.source, taken.source),
  });
  const terms = termsOf(query, source, path, true);
  const { first, end } = bestStretch(terms, path.query.length, weights.passage, LENIENCE.stretch);
  const overlaps =
    path.query[first]! < found.path.query[found.end - 1]! &&
    path.query[end - 1]! > found.path.query[found.first]!;
  return overlaps ? { ...found, path, first, end } : found;
}

/** A handful of odd notes can be rare without being a passage. Each pair short of this many counts. */
const SHORT_PAIRS = 8;

/** The features of one passage on its own. */
export function passageFeatures(
  query: EncodedLine,
  source: EncodedLine,
  found: AlignedPassage,
): Float64Array {
  const features = new Float64Array(FEATURES.passage.length);
  addTerms(features, termsOf(query, source, found.path), found.first, found.end);
  const at = addPairFeatures(features, query, source, found.path);
  features[at] = Math.max(SHORT_PAIRS - (found.end - found.first), 0);
  return features;
}

const MOST_PASSAGES = 6;
/** A passage stands out from chance at this many nats for each nat of the search's size. */
const STANDS_OUT = 1.3;

/** The best passage among the overlays, and what further ones add, as when sections change places. */
export function sharedPassages(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
): { features: Float64Array; best: AlignedPassage } {
  const worth = ({ nats, path }: AlignedPassage) => nats - speedCost(path.speed);
  const best = overlays
    .map((overlay) => findPassage(query, source, overlay))
    .reduce((a, b) => (worth(b) > worth(a) ? b : a));
  const features = passageFeatures(query, source, best);

  const byChance = STANDS_OUT * Math.log(Math.max(query.novelty * source.novelty, 400));
  if (best.nats < byChance) return { features, best };
  const taken = { query: new Uint8Array(query.length), source: new Uint8Array(source.length) };
  for (let last = best, count = 1; last.nats >= byChance && count < MOST_PASSAGES; count++) {
    take(query, taken.query, last.path.query);
    take(source, taken.source, last.path.source);
    last = findPassage(query, source, best.path, taken);
    features[features.length - 1]! += Math.max(0, last.nats - byChance);
  }
  return { features, best };
}

/** Closes the notes that a path spans, and every repeat of their n-grams, to later paths. */
function take({ length, traits }: EncodedLine, taken: Uint8Array, notes: number[]): void {
  const ngrams = new Set<number>();
  for (let n = notes[0]!; n <= notes.at(-1)!; n++) ngrams.add(traits[n * TRAITS + TRAIT.ngram]!);
  for (let n = 0; n < length; n++) if (ngrams.has(traits[n * TRAITS + TRAIT.ngram]!)) taken[n] = 1;
}
