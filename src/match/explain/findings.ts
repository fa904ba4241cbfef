// Every passage that two songs share: the best first, then the best among the notes that are left.

import { groupBy } from "../../base/group.ts";
import type { Path, Taken } from "../align/aligner.ts";
import { type Candidate, type Pairing, pairings, shortlist } from "../align/prefilter.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";
import { chanceOf, type Tail } from "../score/chance.ts";
import { TERM, TERMS, termsOf, worthOfPair } from "../score/evidence.ts";
import { examinePassage, logOdds } from "../score/odds.ts";
import { type AlignedPassage, findPassage, weigh, widened } from "../score/shared-passage.ts";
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
  /** Align the melodies from end to end, since their likeness lies in no one passage. */
  readonly wholePath: boolean;
  readonly leadingOnly: boolean;
  /** Those of the two songs. */
  readonly tail: Tail;
  /** Each encoded line that has ignored notes, as it is when they weigh nothing. */
  readonly discounted: ReadonlyMap<EncodedLine, EncodedLine>;
}

const ROLES = ["query", "source"] as const;
type Role = (typeof ROLES)[number];

/** A further passage is listed when chance gives its like this rarely. */
const WORTH_LISTING = 0.01;
const CANDIDATES_A_LINE = 8;
const PASSAGES_A_LINE = 24;

interface Prospect {
  readonly pairing: Pairing;
  readonly candidate: Candidate;
  found?: AlignedPassage;
  /** A bound from below while `round` is out of date. */
  chance: number;
  round: number;
}

/** The most promising overlays of each encoded line of one song. */
function prospectsFor(paired: readonly Pairing[], role: Role): Prospect[] {
  const all = paired
    .flatMap((pairing) =>
      pairing.candidates.map((candidate) => ({ pairing, candidate, chance: -Infinity, round: -1 })),
    )
    .sort((a, b) => b.candidate.surveyScore - a.candidate.surveyScore);
  return [...groupBy(all, ({ pairing }) => pairing[role]).values()].flatMap((own) =>
    own.filter(
      ({ pairing: { query, source, candidates }, candidate }, rank) =>
        rank < CANDIDATES_A_LINE ||
        ((query.line + source.line === 0 || (query.isBass && source.isBass)) &&
          candidate === candidates[0] &&
          rank < 4 * CANDIDATES_A_LINE),
    ),
  );
}

/**
 * The best passage, however likely it is by chance, and then those that account for more of the
 * query, and of the source. `shares` gives the lesser share of a finding's two lines that is matched.
 */
export function findPassages(
  queries: readonly EncodedLine[],
  sources: readonly EncodedLine[],
  { wholePath, leadingOnly, tail, discounted }: FindOptions,
): { findings: Finding[]; shares: (finding: Finding) => number } {
  const coverage = { query: new Coverage(queries), source: new Coverage(sources) };
  const findings: Finding[] = [];
  const chanceFor = ({ query, source, share }: Pairing, found: AlignedPassage) =>
    chanceOf(logOdds(examinePassage(query, source, found)).passage + Math.log(share), tail);

  function take(pairing: Pairing, core: AlignedPassage, taken: Taken): void {
    const { query, source, candidates } = pairing;
    const whole = !findings.length && wholePath && query.line + source.line === 0;
    const shown =
      whole || !core.nats
        ? endToEnd(whole ? wholeTunePath(query, source, [core.path, ...candidates]) : core.path)
        : widened(query, source, core, taken);
    const [ours, theirs] = [discounted.get(query) ?? query, discounted.get(source) ?? source];
    const counted = discounted.size ? weigh(ours, theirs, core.path) : core;
    const finding = {
      ...describe(pairing, shown),
      chance: chanceFor({ ...pairing, query: ours, source: theirs }, counted),
      ignored: counted.nats < core.nats / 4,
      wholeTune: whole,
    };
    for (const role of ROLES)
      finding[role].repeats.push(...coverage[role].add(finding[role], finding.equalPitch));
    file(findings, finding);
  }

  function cover(role: Role, prospects: Prospect[], most: number): void {
    const melodies = prospects.filter(
      ({ pairing }) => pairing.query.line + pairing.source.line === 0,
    );
    for (let round = 0; round < most && prospects.length; ) {
      // Where the verdict rests on the whole melodies, they come first whatever else is shared.
      const among = !findings.length && wholePath && melodies.length ? melodies : prospects;
      const best = among.reduce((a, b) => (b.chance < a.chance ? b : a));
      if (best.chance === Infinity || (findings.length && best.chance > WORTH_LISTING)) break;
      const { pairing, candidate } = best;
      const taken = { [role]: coverage[role].taken(pairing[role]) };
      if (best.round === round) {
        take(pairing, best.found!, taken);
        round++;
        continue;
      }
      best.round = round;
      best.found = taken[role]!.includes(0)
        ? findPassage(pairing.query, pairing.source, candidate, taken)
        : undefined;
      best.chance = best.found?.path.query.length ? chanceFor(pairing, best.found) : Infinity;
    }
  }

  if (leadingOnly) cover("query", prospectsFor(shortlist(queries, sources), "query"), 1);
  else {
    const paired = pairings(queries, sources, CANDIDATES_A_LINE);
    cover("query", prospectsFor(paired, "query"), PASSAGES_A_LINE * queries.length);
    // Only where the songs are alike can the source have more of the query than has been found.
    const alike = paired.filter(({ query, source }) =>
      findings.some(
        (each) =>
          each.chance <= WORTH_LISTING &&
          each.query.line === query.line &&
          each.source.line === source.line,
      ),
    );
    cover("source", prospectsFor(alike, "source"), PASSAGES_A_LINE * sources.length);
  }
  for (const role of ROLES) {
    for (const { [role]: side } of findings) {
      side.repeats.push(...coverage[role].furtherRepeats(side, side.repeats));
      side.repeats.sort((a, b) => a[0] - b[0]);
    }
  }
  const shares = (finding: Finding) =>
    Math.min(...ROLES.map((role) => coverage[role].share(finding[role].line)));
  return { findings, shares };
}

/** The same finding, with the songs' roles exchanged. */
export const mirrored = (finding: Finding): Finding => ({
  ...finding,
  query: finding.source,
  source: finding.query,
  shift: (12 - finding.shift) % 12,
  speed: 0 - finding.speed,
});

const endToEnd = (path: Path) => ({ path, first: 0, end: path.query.length });

function describe({ query, source }: Pairing, { path, first, end }: ReturnType<typeof endToEnd>) {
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
    for (const [role, other] of [ROLES, ROLES.toReversed()] as [Role, Role][]) {
      const stated = [rangeOf(known[other]), ...known[other].repeats];
      if (!stated.some((range) => overlap(range, rangeOf(finding[other])) >= 0.7)) continue;
      const { repeats } = known[role];
      const isNew = (added: NoteRange) =>
        [rangeOf(known[role]), ...repeats].every((range) => overlap(range, added) < 0.7);
      repeats.push(...[rangeOf(finding[role]), ...finding[role].repeats].filter(isNew));
      repeats.sort((a, b) => a[0] - b[0]);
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
