// Every passage that two songs share: the best first, then the best among the notes that are left.
import type { Path } from "./aligner.ts";
import { logAtLeastOne, logExpected } from "./chance.ts";
import { TERM, TERMS, termsOf, worthOfPair } from "./evidence.ts";
import { oddsOf } from "./odds.ts";
import { type Lead, type Pairing, pairings } from "./search.ts";
import { type Found, findPassage, passageFeatures, weigh, widened } from "./shared-passage.ts";
import { FIELD, RECORD, type Strand, TRAIT, TRAITS } from "./strand.ts";
import { Tally } from "./tally.ts";
import { versionPath } from "./versions.ts";
import { weights } from "./weights.ts";

/** The first and last note, by their places in a line. */
export type NoteRange = readonly [first: number, last: number];

interface Side {
  readonly line: number;
  /** Places in the line, one for each aligned pair. */
  readonly notes: number[];
  readonly repeats: NoteRange[];
}

export interface Finding {
  readonly query: Side;
  readonly source: Side;
  readonly shift: number;
  readonly speed: number;
  readonly chance: number;
  readonly ignored: boolean;
  /** One for each aligned pair. */
  readonly weights: number[];
  readonly equalPitch: boolean[];
  readonly equalRhythm: boolean[];
}

export interface FindOptions {
  /** Keep the best passage however likely it is by chance. */
  readonly keepBest: boolean;
  /** Align the melodies from end to end, since their likeness lies in no one passage. */
  readonly wholePath: boolean;
  /** The query's strands again, with the ignored notes weighing nothing. */
  readonly discounted?: readonly Strand[];
}

/** A further passage is listed when chance gives its like this rarely. */
const WORTH_LISTING = 0.01;
const LEADS_A_STRAND = 8;
const PASSAGES_A_STRAND = 24;

interface Candidate {
  readonly pairing: Pairing;
  readonly lead: Lead;
  found?: Found;
  /** The log of the number expected by chance: a bound from below while `round` is out of date. */
  rarity: number;
  round: number;
}

function candidatesFor(queries: readonly Strand[], sources: readonly Strand[]): Candidate[] {
  const all = pairings(queries, sources, LEADS_A_STRAND)
    .flatMap((pairing) =>
      pairing.leads.map((lead) => ({ pairing, lead, rarity: -Infinity, round: -1 })),
    )
    .sort((a, b) => b.lead.promise - a.lead.promise);
  return queries.flatMap((query) =>
    all
      .filter(({ pairing }) => pairing.query === query)
      .filter(({ pairing, lead }, rank) =>
        rank < LEADS_A_STRAND
          ? true
          : query.line + pairing.source.line === 0 &&
            lead === pairing.leads[0] &&
            rank < 4 * LEADS_A_STRAND,
      ),
  );
}

const rarityOf = (pairing: Pairing, query: Strand, found: Found) =>
  logExpected(pairing, oddsOf("passage", passageFeatures(query, pairing.source, found)));

export function findPassages(
  queries: readonly Strand[],
  sources: readonly Strand[],
  options: FindOptions,
): { findings: Finding[]; tally: Tally } {
  const candidates = candidatesFor(queries, sources);
  const tally = new Tally(queries);
  const sourceTally = new Tally(sources);
  const findings: Finding[] = [];
  for (let round = 0; round < PASSAGES_A_STRAND * queries.length && candidates.length; ) {
    const best = candidates.reduce((a, b) => (b.rarity < a.rarity ? b : a));
    const { pairing, lead } = best;
    const { query, source } = pairing;
    const first = round === 0;
    if (!(first && options.keepBest) && best.rarity > Math.log(WORTH_LISTING)) break;
    if (best.round < round) {
      best.found = findPassage(query, source, lead, { query: tally.taken(query) });
      best.rarity = best.found.path.query.length ? rarityOf(pairing, query, best.found) : Infinity;
      best.round = round;
      continue;
    }
    if (best.rarity === Infinity) break;
    const core = best.found!;
    const whole = first && options.wholePath && query.line + source.line === 0;
    let shown = whole ? endToEnd(versionPath(query, source, [core.path, ...pairing.leads])) : core;
    if (!whole)
      shown = core.nats ? widened(query, source, core, tally.taken(query)) : endToEnd(core.path);
    const discounted = options.discounted?.[queries.indexOf(query)];
    const counted = discounted ? weigh(discounted, source, core.path) : core;
    const finding = {
      ...describe(pairing, shown),
      chance: Math.exp(logAtLeastOne(rarityOf(pairing, discounted ?? query, counted))),
      ignored: counted.nats < core.nats / 4,
    };
    finding.query.repeats.push(...tally.add(finding.query, finding.equalPitch));
    finding.source.repeats.push(...sourceTally.repeatsOf(finding.source));
    file(findings, finding);
    round++;
  }
  return { findings, tally };
}

const endToEnd = (path: Path): Found => ({ path, first: 0, end: path.query.length, nats: 0 });

function describe({ query, source }: Pairing, { path, first, end }: Found) {
  const terms = termsOf(query, source, path);
  const pairs = Array.from({ length: end - first }, (_, k) => first + k);
  const side = ({ line, traits }: Strand, notes: number[]): Side => ({
    line,
    notes: pairs.map((k) => traits[notes[k]! * TRAITS + TRAIT.index]!),
    repeats: [],
  });
  const inTime = (k: number) => !terms[k * TERMS + TERM.gapNear] && !terms[k * TERMS + TERM.gapFar];
  const pitchClass = ({ records }: Strand, note: number) =>
    records[note * RECORD + FIELD.pitchClass]!;
  return {
    query: side(query, path.query),
    source: side(source, path.source),
    shift: path.shift,
    speed: path.speed,
    weights: pairs.map((k) => worthOfPair(terms, k, weights.passage)),
    equalPitch: pairs.map(
      (k) =>
        pitchClass(query, path.query[k]!) ===
        (pitchClass(source, path.source[k]!) + path.shift) % 12,
    ),
    equalRhythm: pairs.map((k) => k === first || inTime(k)),
  };
}

const rangeOf = ({ notes }: Side): NoteRange => [notes[0]!, notes.at(-1)!];

/** The notes that two ranges share, over the longer one's. */
function overlap([a, b]: NoteRange, [c, d]: NoteRange): number {
  return (Math.min(b, d) - Math.max(a, c) + 1) / (Math.max(b - a, d - c) + 1);
}

const follows = (before: Side, after: Side) =>
  [1, 2].includes(after.notes[0]! - before.notes.at(-1)!);

/** Adds a finding, unless it continues an earlier one across a cut or states it again. */
function file(findings: Finding[], finding: Finding): void {
  for (const [k, known] of findings.entries()) {
    if (known.query.line !== finding.query.line || known.source.line !== finding.source.line)
      continue;
    const sources = [rangeOf(known.source), ...known.source.repeats];
    if (sources.some((range) => overlap(range, rangeOf(finding.source)) >= 0.7)) {
      known.query.repeats.push(rangeOf(finding.query), ...finding.query.repeats);
      known.query.repeats.sort((a, b) => a[0] - b[0]);
      return;
    }
    const [a, b] =
      known.query.notes[0]! < finding.query.notes[0]! ? [known, finding] : [finding, known];
    if (
      a.shift === b.shift &&
      a.speed === b.speed &&
      follows(a.query, b.query) &&
      follows(a.source, b.source)
    ) {
      findings.splice(k, 1);
      const join = (x: Side, y: Side): Side => ({
        line: x.line,
        notes: [...x.notes, ...y.notes],
        repeats: [],
      });
      file(findings, {
        ...known,
        query: join(a.query, b.query),
        source: join(a.source, b.source),
        weights: [...a.weights, ...b.weights],
        equalPitch: [...a.equalPitch, ...b.equalPitch],
        equalRhythm: [...a.equalRhythm, ...b.equalRhythm],
      });
      return;
    }
  }
  findings.push(finding);
}
