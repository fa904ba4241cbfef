// A line's recurring phrases. The line is cut at its longest gaps, again and again, and each piece
// is looked for elsewhere by the times and pitches of its notes, so that ornaments do no harm.

import { countUpTo } from "../../base/arithmetic.ts";
import type { Grid } from "../../music/grid.ts";
import type { Line } from "../../music/line.ts";
import { lineFeatures } from "../prepare/line-features.ts";
import { gapClass, type QuantisedLine } from "../prepare/quantise.ts";

interface Statement {
  /** Its first and last note, by their places in the line. */
  readonly first: number;
  readonly last: number;
  /** How far above the phrase's first statement it lies. */
  readonly semitones: number;
}

export interface Phrase {
  /** The nats of surprise that its repeats save: it grows with length, rarity and their number. */
  readonly salience: number;
  /** At least two, in order. */
  readonly statements: Statement[];
}

const LEAST_NOTES = 4;
const MOST_NOTES = 32;
/** Figures of these lengths are also looked for from every note, since no gap need set them off. */
const FIGURE_NOTES = [6, 4];
/** How much of two statements must agree. */
const ALIKE = 0.7;
/** What a note counts that is a semitone off in a tonal sequence, and one that is a step off. */
const SEMITONE_OFF = 0.7;
const STEP_OFF = 0.4;
/** A phrase is looked for wherever one of this many of its rarest three-note figures stands. */
const SEEDS = 5;
/** The search goes outwards and stops after this many misses in a row, so that time stays linear. */
const MOST_MISSES = 32;

/** Every piece of a phrase's length, larger ones first. */
function pieces({ length, time, accent }: QuantisedLine): [number, number][] {
  const all: [number, number][] = [[0, length - 1]];
  for (const [first, last] of all) {
    let cut = 0;
    let best = -Infinity;
    for (let i = first + 3; i <= last - 2; i++) {
      const offCentre = Math.abs(i - (first + last + 1) / 2) / (last - first + 1);
      const strength = gapClass(time[i]! - time[i - 1]!) - 6 * offCentre - (accent[i] ? 0.5 : 0);
      if (strength > best) [cut, best] = [i, strength];
    }
    if (cut) all.push([first, cut - 1], [cut, last]);
  }
  for (const notes of FIGURE_NOTES) {
    for (let first = 0; first + notes <= length; first++) all.push([first, first + notes - 1]);
  }
  return all.filter(
    ([first, last]) => last - first + 1 >= LEAST_NOTES && last - first < MOST_NOTES,
  );
}

/** The stretch that states notes `first` to `last` again, with note `anchor` standing at `at`. */
function statementAt(
  { length, time, pitch }: QuantisedLine,
  first: number,
  last: number,
  anchor: number,
  at: number,
) {
  const later = time[at]! - time[anchor]!;
  const semitones = pitch[at]! - pitch[anchor]!;
  let from = at;
  while (from > 0 && time[from - 1]! >= time[first]! + later) from--;
  let to = from;
  let agreement = 0;
  for (let i = first; to < length && time[to]! <= time[last]! + later; to++) {
    while (time[i]! + later < time[to]!) i++;
    const off =
      time[i]! + later === time[to] ? Math.abs(pitch[to]! - pitch[i]! - semitones) : Infinity;
    if (off === 0) agreement++;
    else if (off <= 2) agreement += off === 1 && semitones % 12 ? SEMITONE_OFF : STEP_OFF;
  }
  const likeness = (2 * agreement) / (last - first + 1 + to - from);
  // A short figure must be nearly whole, or any run of three notes would do.
  return likeness >= ALIKE && agreement > LEAST_NOTES - 0.7
    ? { first: from, last: to - 1, semitones, likeness }
    : undefined;
}

/** The other statements that put note `anchor` at one of `places`, which include its own. */
function statementsAt(
  quantised: QuantisedLine,
  first: number,
  last: number,
  anchor: number,
  places: number[],
) {
  const own = countUpTo(places, anchor) - 1;
  const found = [];
  for (const direction of [-1, 1]) {
    for (let k = own + direction, misses = 0; misses < MOST_MISSES; k += direction) {
      if (k < 0 || k === places.length) break;
      const statement = statementAt(quantised, first, last, anchor, places[k]!);
      misses = statement ? 0 : misses + 1;
      if (statement) found.push(statement);
    }
  }
  return found;
}

/** The most salient first. */
export function findPhrases({ notes }: Line, grid: Grid): Phrase[] {
  const { quantised, rarity } = lineFeatures(notes, grid);
  const { length, pitch, time, index } = quantised;
  const step = (i: number) => {
    const leap = pitch[i]! - pitch[i - 1]!;
    return (
      (Math.sign(leap) * Math.ceil(Math.abs(leap) / 2) + 64) * 32 +
      gapClass(time[i]! - time[i - 1]!)
    );
  };
  const places = new Map<number, number[]>();
  const placesOf = pitch.map((_, i) => {
    const figure = i < 2 ? -1 - i : step(i - 1) * 4096 + step(i);
    if (!places.get(figure)?.push(i)) places.set(figure, [i]);
    return places.get(figure)!;
  });

  const found: Phrase[] = [];
  /** For each note, the lengths of the statements that it lies in: such a piece was looked for. */
  const stated = pitch.map(() => 0);
  for (const [first, last] of pieces(quantised)) {
    const size = 1 << Math.floor(2 * Math.log2(last - first + 1));
    if ((stated[first + 1]! | stated[(first + last) >> 1]! | stated[last - 1]!) & size) continue;
    const anchors = Array.from({ length: last - first - 1 }, (_, k) => first + 2 + k)
      .filter((i) => placesOf[i]!.length > 1)
      .sort((a, b) => placesOf[a]!.length - placesOf[b]!.length);
    const rivals = anchors
      .slice(0, SEEDS)
      .flatMap((anchor) => statementsAt(quantised, first, last, anchor, placesOf[anchor]!));
    if (!rivals.length) continue;
    const used = new Set<number>();
    const statements: Statement[] = [];
    for (const each of [
      { first, last, semitones: 0 },
      ...rivals.sort((a, b) => b.likeness - a.likeness || a.first - b.first),
    ]) {
      const inside = Array.from({ length: each.last - each.first + 1 }, (_, k) => each.first + k);
      if (inside.some((i) => used.has(i))) continue;
      for (const i of inside) used.add(i);
      statements.push(each);
    }
    if (statements.length < 2) continue;
    for (const i of used) stated[i]! |= size;
    let nats = 0;
    for (let i = first + 1; i <= last; i++) nats += rarity.pitch[i]! + rarity.rhythm[i]!;
    found.push({
      salience: nats * (statements.length - 1),
      statements: statements.sort((a, b) => a.first - b.first),
    });
  }

  // A phrase inside a more salient one is listed only if it also stands outside it.
  const covered = new Uint8Array(length);
  const isNew = ({ first, last }: Statement) =>
    covered.subarray(first, last + 1).reduce((a, b) => a + b) <= (last - first) / 2;
  return found
    .sort((a, b) => b.salience - a.salience)
    .filter(({ statements }) => {
      if (!statements.some(isNew)) return false;
      for (const { first, last } of statements) covered.fill(1, first, last + 1);
      return true;
    })
    .map(({ salience, statements }) => ({
      salience,
      statements: statements.map(({ first, last, semitones }) => ({
        first: index[first]!,
        last: index[last]!,
        semitones: semitones - statements[0]!.semitones,
      })),
    }));
}
