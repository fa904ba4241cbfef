// Notes copied as they stand, in any part or in all together: chords, accompaniments and drums too.
import { countUpTo } from "../../base/arithmetic.ts";
import { CHORD_SPREAD, lineAt, lineNumberOf } from "../../music/layers.ts";
import type { Song } from "../../music/song.ts";
import type { Finding } from "../explain/findings.ts";
import { type Explanation, type Passage, passageOf, withPairsChance } from "../explain/passage.ts";
import type { Method, Query, Similarity } from "../method.ts";
import { scoreOf } from "../score/chance.ts";
import { BACKGROUND, STRONG, THROUGHOUT } from "../score/significance.ts";
import { surpriseOfCopy } from "./chance.ts";
import { type Copy, copiesBetween, Layered } from "./copies.ts";

/** How many bands are followed for a score, and for the passages. */
const BANDS = { scored: 6, explained: 48 };
/** No search needs more evidence than this, so no further band is followed. */
const AMPLE_EVIDENCE = 150;

type Role = "query" | "source";

/** The onsets of a copy's first and last notes. */
const timesOf = ({ pairs, ...copy }: Copy, role: Role): [number, number] => [
  copy[role].time[pairs[0]![+(role === "source")]!]!,
  copy[role].time[pairs.at(-1)![+(role === "source")]!]!,
];

export interface Copied extends Similarity {
  /** Of the weightiest copy, if there is any. `share` is of the query's notes. */
  readonly copy?: Pick<Copy, "evidence" | "semitones" | "share"> &
    Record<Role, [first: number, last: number]>;
}

export function bestCopy(query: Layered, source: Layered): Copy | undefined {
  let [best, most] = [undefined as Copy | undefined, -Infinity];
  for (const copy of copiesBetween(query, source, BANDS.scored)) {
    const surprise = surpriseOfCopy(copy);
    if (surprise > most) [best, most] = [copy, surprise];
    if (copy.evidence >= AMPLE_EVIDENCE) break;
  }
  return best;
}

/** Short runs of equal notes are not worth a listen, so a copy is `strong` or nothing. */
function similarityOf(copy: Copy | undefined): Similarity {
  const surprise = copy ? surpriseOfCopy(copy) : 0;
  const chance = Math.exp(-surprise);
  return chance <= STRONG ? { score: scoreOf(surprise), chance } : { score: 0, chance: 1 };
}

export const copiedOf = (copy: Copy, query: Layered): Copied => ({
  ...similarityOf(copy),
  copy: {
    evidence: copy.evidence,
    semitones: copy.semitones,
    share: copy.pairs.length / query.notes,
    query: timesOf(copy, "query"),
    source: timesOf(copy, "source"),
  },
});

function score(query: Layered, source: Layered): Copied {
  const best = bestCopy(query, source);
  return best ? copiedOf(best, query) : similarityOf(best);
}

/** A copy is shown by the highest notes of its chords. */
function passageOfCopy(query: Song, source: Song, copy: Copy): Passage {
  const [ours, theirs] = (["query", "source"] as const).map((role, side) => {
    const line = lineNumberOf(side ? source : query, copy[role]);
    const { onset, pitch } = lineAt(side ? source : query, line).notes;
    const { time } = copy[role];
    const notes = copy.pairs.map((pair) =>
      Math.max(countUpTo(onset, time[pair[side]!]! + CHORD_SPREAD) - 1, 0),
    );
    return { line, notes, pitch };
  });
  const kept: number[] = [];
  for (const k of copy.pairs.keys()) {
    const isLater = ({ notes }: NonNullable<typeof ours>) =>
      notes[k]! > (notes[kept.at(-1)!] ?? -1);
    if (isLater(ours!) && isLater(theirs!)) kept.push(k);
  }
  const [a, b] = [ours!, theirs!].map(({ line, notes }) => ({
    line,
    notes: kept.map((k) => notes[k]!),
    repeats: [],
  })) as unknown as [Finding["query"], Finding["source"]];
  const [[from, to], [start, end]] = [timesOf(copy, "query"), timesOf(copy, "source")];
  const passage = passageOf(query, source, {
    query: a,
    source: b,
    shift: copy.semitones,
    speed: Math.max(-8, Math.min(8, Math.round(4 * Math.log2((to - from) / (end - start)) || 0))),
    chance: similarityOf(copy).chance,
    ignored: false,
    wholeTune: false,
    weights: kept.map(() => 0),
    equalPitch: a.notes.map(
      (i, k) => ours!.pitch[i]! - theirs!.pitch[b.notes[k]!]! === copy.semitones,
    ),
    equalRhythm: kept.map(() => true),
    adjacent: a.notes.map(
      (i, k) => !k || i + b.notes[k]! - a.notes[k - 1]! - b.notes[k - 1]! === 2,
    ),
  });
  return { ...passage, semitones: copy.semitones, copiedNotes: copy.pairs.length };
}

/** Whether most of a copy lies where another does, in either song. */
const liesIn = (copy: Copy, other: Copy) =>
  (["query", "source"] as const).some((role) => {
    const [[from, to], [start, end]] = [timesOf(copy, role), timesOf(other, role)];
    return Math.min(to, end) - Math.max(from, start) >= (to - from) / 2;
  });

function explain(query: Query, source: Song): Explanation {
  const [ours, theirs] = [new Layered(query), new Layered(source)];
  const best = bestCopy(ours, theirs);
  const { chance } = similarityOf(best);
  if (!best || chance > STRONG) return { passages: [], same: false };
  const copies = [best];
  if (best.share < THROUGHOUT) {
    for (const copy of copiesBetween(ours, theirs, BANDS.explained)) {
      const isNew = !copies.some((other) => liesIn(copy, other));
      if (isNew && similarityOf(copy).chance <= STRONG) copies.push(copy);
    }
  }
  return {
    passages: withPairsChance(
      copies.map((copy) => passageOfCopy(query, source, copy)),
      chance,
    ),
    same: best.pairs.length >= THROUGHOUT * Math.max(ours.notes, theirs.notes),
  };
}

export const noteForNote = {
  name: "reprise",
  background: BACKGROUND,
  prepare: (song) => new Layered(song),
  score,
  explain,
} satisfies Method<Layered>;
