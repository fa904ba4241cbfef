// Two ways in which a pair of lines can be related, each with its own fitted weights: they share a
// passage, or they are versions of one tune. The log odds of the pair are those of either.
import { aligner, type Overlay, type Path, type Taken } from "./aligner.ts";
import { addTerms, bestStretch, type Stretch, TERM, TERMS, termsOf } from "./evidence.ts";
import { env } from "./scoring.ts";
import { dot } from "./significance.ts";
import { FIELD, RECORD, type Strand, TRAIT, TRAITS } from "./strand.ts";
import { cosines, KINDS, keyAgreement, type Vocabulary, vocabularyOf } from "./vocabulary.ts";
import fitted from "./weights.table.json" with { type: "json" };

const SETTING = [
  "base",
  "smaller",
  "larger",
  "speedDoubled",
  "speedOther",
  "smallerSurprise",
  "largerSurprise",
] as const;
export const PASSAGE_FEATURES = [...Object.keys(TERM), ...SETTING, "furtherPassages"];
export const VERSION_FEATURES = [
  ...Object.keys(TERM),
  ...SETTING,
  ...[
    "smallerLeft",
    "largerLeft",
    "smallerShare",
    "largerShare",
    "paths",
    "startsApart",
    "endsApart",
  ],
  ...[
    "startsTogether",
    "endsTogether",
    "keyAgreement",
    "lastNoteEqual",
    "centresApart",
    "rootLeft",
  ],
  ...KINDS,
  ...KINDS.map((kind) => `${kind}BySize`),
];

const inOrder = (names: string[], values: Record<string, number>) =>
  Float64Array.from(names, (name) => values[name] ?? 0);

export const weights = {
  passage: inOrder(PASSAGE_FEATURES, fitted.passage),
  version: inOrder(VERSION_FEATURES, fitted.version),
};

/** A path, and the stretch of it that counts as a passage. */
export interface Found extends Stretch {
  readonly path: Path;
}

export interface Features {
  readonly passage: Float64Array;
  /** Only for two melodies. */
  readonly version?: Float64Array;
}

/** Chance paths grow with the table, so each pair of notes pays more in a larger one. */
const TOLL = env("TOLL", 0.12);
const TOLL0 = env("TOLL0", 7.5);
const tollFor = (query: Strand, source: Strand) =>
  Math.max(0, TOLL * (Math.log(Math.max(query.length, source.length) ** 2) - TOLL0));

const SPEED_COST = env("SPC", 2);
export const speedCost = (speed: number) => (speed === 0 ? 0 : SPEED_COST);

/** The speed at which most of a path's gaps agree, where that is clearly not the one it assumed. */
function betterSpeed(query: Strand, source: Strand, path: Path): number | undefined {
  const votes: number[] = new Array(17).fill(0);
  for (let k = 1; k < path.query.length; k++) {
    const i = path.query[k]!;
    const j = path.source[k]!;
    const apart =
      query.records[i * RECORD + FIELD.gap + i - path.query[k - 1]! - 1]! -
      source.records[j * RECORD + FIELD.gap + j - path.source[k - 1]! - 1]!;
    if (Math.abs(apart) <= 8) votes[apart + 8]!++;
  }
  const most = Math.max(...votes);
  return most > votes[path.speed + 8]! + 2 ? votes.indexOf(most) - 8 : undefined;
}

export function alignAt(query: Strand, source: Strand, overlay: Overlay, taken?: Taken): Path {
  const toll = tollFor(query, source);
  const path = aligner().align(query, source, overlay, toll, taken);
  const speed = betterSpeed(query, source, path);
  if (speed === undefined) return path;
  const retimed = aligner().align(query, source, { shift: overlay.shift, speed }, toll, taken);
  return retimed.score > path.score ? retimed : path;
}

export function weigh(query: Strand, source: Strand, path: Path): Found {
  const terms = termsOf(query, source, path);
  const { first, end, nats } = bestStretch(terms, path.query.length, weights.passage);
  return { path, first, end, nats };
}

function setting(into: Float64Array, query: Strand, source: Strand, speed: number): number {
  const [smaller, larger] = query.novelty <= source.novelty ? [query, source] : [source, query];
  const doubled = Math.abs(speed) === 4;
  into.set(
    [
      1,
      Math.log(smaller.novelty),
      Math.log(larger.novelty),
      +doubled,
      +(speed !== 0 && !doubled),
      smaller.surprise,
      larger.surprise,
    ],
    TERMS,
  );
  return TERMS + SETTING.length;
}

/** The features of one passage on its own. */
export function passageFeatures(query: Strand, source: Strand, found: Found): Float64Array {
  const features = new Float64Array(PASSAGE_FEATURES.length);
  addTerms(features, termsOf(query, source, found.path), found.first, found.end);
  setting(features, query, source, found.path.speed);
  return features;
}

const MOST_PASSAGES = 6;
const BAR = env("BAR", 1.2);

/** Aligns two strands at each overlay, and describes the best of what it finds. */
export function examine(query: Strand, source: Strand, overlays: readonly Overlay[]): Features {
  const paths = overlays.map((overlay) => alignAt(query, source, overlay));
  const steered = (path: Path) => path.score - speedCost(path.speed);
  paths.sort((a, b) => steered(b) - steered(a));
  const longest = paths[0]!;
  let best = weigh(query, source, longest);
  for (const path of paths.slice(1)) {
    if (steered(path) < 0.6 * steered(longest) && best.nats > 20) break;
    const found = weigh(query, source, path);
    if (found.nats - speedCost(path.speed) > best.nats - speedCost(best.path.speed)) best = found;
  }
  const passage = passageFeatures(query, source, best);

  // Further passages at the same overlay, as when sections have changed places.
  const byChance = BAR * Math.log(query.novelty * source.novelty);
  const melodies = query.line === 0 && source.line === 0;
  const further: Found[] = [];
  const taken = { query: new Uint8Array(query.length), source: new Uint8Array(source.length) };
  const small = query.length * source.length < env("SMALL", 30000);
  for (let last = best; further.length + 1 < MOST_PASSAGES; ) {
    if (last.nats < byChance && !(small && melodies && last === best)) break;
    take(query, taken.query, last.path.query);
    take(source, taken.source, last.path.source);
    last = weigh(
      query,
      source,
      aligner().align(query, source, best.path, tollFor(query, source), taken),
    );
    further.push(last);
    passage[passage.length - 1]! += Math.max(0, last.nats - byChance);
  }
  if (!melodies) return { passage };
  const chain =
    best.path === longest
      ? further.map(({ path }) => path).filter((path) => path.score > env("CH", 7))
      : [];
  return { passage, version: versionFeatures(query, source, [longest, ...chain]) };
}

/** Closes the notes that a path spans, and every repeat of their figures, to later paths. */
function take({ length, traits }: Strand, taken: Uint8Array, notes: number[]): void {
  if (!notes.length) return;
  taken.fill(1, notes[0], notes.at(-1)! + 1);
  const figures = new Set<number>();
  for (let n = notes[0]!; n <= notes.at(-1)!; n++) figures.add(traits[n * TRAITS + TRAIT.figure]!);
  for (let n = 0; n < length; n++)
    if (figures.has(traits[n * TRAITS + TRAIT.figure]!)) taken[n] = 1;
}

const vocabularies = new WeakMap<Strand, Vocabulary>();
function vocabulary(strand: Strand): Vocabulary {
  let known = vocabularies.get(strand);
  if (!known) {
    known = vocabularyOf(strand);
    vocabularies.set(strand, known);
  }
  return known;
}

function meanPitch({ length, traits }: Strand): number {
  let sum = 0;
  for (let n = 0; n < length; n++) sum += traits[n * TRAITS + TRAIT.pitch]!;
  return sum / length;
}

function versionFeatures(query: Strand, source: Strand, paths: Path[]): Float64Array | undefined {
  const main = paths[0]!;
  if (!main.query.length) return undefined;
  const features = new Float64Array(VERSION_FEATURES.length);
  const shares = [0, 0];
  for (const path of paths) {
    addTerms(features, termsOf(query, source, path), 0, path.query.length);
    shares[0]! += (path.query.at(-1)! - path.query[0]! + 1) / query.length;
    shares[1]! += (path.source.at(-1)! - path.source[0]! + 1) / source.length;
  }
  const left = [(1 - shares[0]!) * query.novelty, (1 - shares[1]!) * source.novelty];
  const [small, large] = query.novelty <= source.novelty ? [0, 1] : [1, 0];
  const before = [main.query[0]!, main.source[0]!];
  const after = [query.length - 1 - main.query.at(-1)!, source.length - 1 - main.source.at(-1)!];
  const lastClass = (strand: Strand) =>
    strand.records[(strand.length - 1) * RECORD + FIELD.pitchClass]!;
  const centres = (meanPitch(query) - meanPitch(source) - main.shift + 240) % 12;
  const similarities = cosines(vocabulary(query), vocabulary(source));
  const size = Math.sqrt(Math.min(query.novelty, source.novelty));
  features.set(
    [
      left[small]!,
      left[large]!,
      shares[small]!,
      shares[large]!,
      paths.length - 1,
      Math.log1p(Math.abs(before[0]! - before[1]!)),
      Math.log1p(Math.abs(after[0]! - after[1]!)),
      1 / (1 + (before[0]! + before[1]!) / 4),
      1 / (1 + (after[0]! + after[1]!) / 4),
      keyAgreement(vocabulary(query), vocabulary(source), main.shift),
      +(lastClass(query) === (lastClass(source) + main.shift) % 12),
      Math.min(centres, 12 - centres),
      Math.sqrt(Math.max(0, left[0]! + left[1]!)),
      ...similarities,
      ...similarities.map((cosine) => cosine * size),
    ],
    setting(features, query, source, main.speed),
  );
  return features;
}

export function logOdds({ passage, version }: Features): number {
  const a = dot(passage, weights.passage);
  const b = version ? dot(version, weights.version) : -Infinity;
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}
