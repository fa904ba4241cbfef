// Every passage that two songs share: the best first, then the best among the notes that are left.

import type { Path } from "../align/aligner.ts";
import { type Candidate, type Pairing, pairings } from "../align/prefilter.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";
import { chanceOf, type Tail } from "../score/chance.ts";
import { TERM, TERMS, termsOf, worthOfPair } from "../score/evidence.ts";
import { examinePassage, logOdds } from "../score/odds.ts";
import { type Found, findPassage, weigh, widened } from "../score/shared-passage.ts";
import { weights } from "../score/weights.ts";
import { wholeTunePath } from "../score/whole-tune.ts";
import type { NoteRange } from "./coverage.ts";
import { Coverage } from "./coverage.ts";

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
  readonly wholeTune: boolean;
  /** One for each aligned pair. */
  readonly weights: number[];
  readonly equalPitch: boolean[];
  readonly equalRhythm: boolean[];
  /** No note of either line lies between this pair and the one before. */
  readonly adjacent: boolean[];
}

export interface FindOptions {
  /** Keep the best passage however likely it is by chance. */
  readonly keepBest: boolean;
  /** Align the melodies from end to end, since their likeness lies in no one passage. */
  readonly wholePath: boolean;
  /** Those of the two songs. */
  readonly tail: Tail;
  /** The query's encoded lines again, with the ignored notes weighing nothing. */
  readonly discounted?: readonly EncodedLine[];
}

/** A further passage is listed when chance gives its like this rarely. */
const WORTH_LISTING = 0.01;
const CANDIDATES_A_LINE = 8;
const PASSAGES_A_LINE = 24;

interface Prospect {
  readonly pairing: Pairing;
  readonly candidate: Candidate;
  found?: Found;
  /** A bound from below while `round` is out of date. */
  chance: number;
  round: number;
}

function prospectsFor(
  queries: readonly EncodedLine[],
  sources: readonly EncodedLine[],
): Prospect[] {
  const all = pairings(queries, sources, CANDIDATES_A_LINE)
    .flatMap((pairing) =>
      pairing.candidates.map((candidate) => ({ pairing, candidate, chance: -Infinity, round: -1 })),
    )
    .sort((a, b) => b.candidate.surveyScore - a.candidate.surveyScore);
  return queries.flatMap((query) =>
    all
      .filter(({ pairing }) => pairing.query === query)
      .filter(({ pairing, candidate }, rank) =>
        rank < CANDIDATES_A_LINE
          ? true
          : (query.line + pairing.source.line === 0 || (query.isBass && pairing.source.isBass)) &&
            candidate === pairing.candidates[0] &&
            rank < 4 * CANDIDATES_A_LINE,
      ),
  );
}

export function findPassages(
  queries: readonly EncodedLine[],
  sources: readonly EncodedLine[],
  options: FindOptions,
): { findings: Finding[]; coverage: Coverage } {
  const chanceFor = ({ source, share }: Pairing, query: EncodedLine, found: Found) =>
    chanceOf(logOdds(examinePassage(query, source, found)).passage + Math.log(share), options.tail);
  const prospects = prospectsFor(queries, sources);
  const melodies = prospects.filter(
    ({ pairing }) => pairing.query.line + pairing.source.line === 0,
  );
  const coverage = new Coverage(queries);
  const sourceCoverage = new Coverage(sources);
  const findings: Finding[] = [];
  for (let round = 0; round < PASSAGES_A_LINE * queries.length && prospects.length; ) {
    // Where the verdict rests on the whole melodies, they come first whatever else is shared.
    const among = round === 0 && options.wholePath && melodies.length ? melodies : prospects;
    const best = among.reduce((a, b) => (b.chance < a.chance ? b : a));
    const { pairing, candidate } = best;
    const { query, source } = pairing;
    const first = round === 0;
    if (!(first && options.keepBest) && best.chance > WORTH_LISTING) break;
    if (best.round < round) {
      best.found = findPassage(query, source, candidate, { query: coverage.taken(query) });
      best.chance = best.found.path.query.length ? chanceFor(pairing, query, best.found) : Infinity;
      best.round = round;
      continue;
    }
    if (best.chance === Infinity) break;
    const core = best.found!;
    const whole = first && options.wholePath && query.line + source.line === 0;
    let shown = whole
      ? endToEnd(wholeTunePath(query, source, [core.path, ...pairing.candidates]))
      : core;
    if (!whole)
      shown = core.nats ? widened(query, source, core, coverage.taken(query)) : endToEnd(core.path);
    const discounted = options.discounted?.[queries.indexOf(query)];
    const counted = discounted ? weigh(discounted, source, core.path) : core;
    const finding = {
      ...describe(pairing, shown),
      chance: chanceFor(pairing, discounted ?? query, counted),
      ignored: counted.nats < core.nats / 4,
      wholeTune: whole,
    };
    finding.query.repeats.push(...coverage.add(finding.query, finding.equalPitch));
    finding.source.repeats.push(...sourceCoverage.repeatsOf(finding.source));
    file(findings, finding);
    round++;
  }
  return { findings, coverage };
}

const endToEnd = (path: Path): Found => ({ path, first: 0, end: path.query.length, nats: 0 });

function describe({ query, source }: Pairing, { path, first, end }: Found) {
  const terms = termsOf(query, source, path);
  const pairs = Array.from({ length: end - first }, (_, k) => first + k);
  const side = ({ line, traits }: EncodedLine, notes: number[]): Side => ({
    line,
    notes: pairs.map((k) => traits[notes[k]! * TRAITS + TRAIT.index]!),
    repeats: [],
  });
  const inTime = (k: number) => !terms[k * TERMS + TERM.gapNear] && !terms[k * TERMS + TERM.gapFar];
  const pitchClass = ({ records }: EncodedLine, note: number) =>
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
    adjacent: pairs.map(
      (k) =>
        k === first ||
        path.query[k]! + path.source[k]! - path.query[k - 1]! - path.source[k - 1]! === 2,
    ),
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
        adjacent: [...a.adjacent, ...b.adjacent],
      });
      return;
    }
  }
  findings.push(finding);
}
