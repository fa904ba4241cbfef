// The short n-grams that an encoded line uses, wherever it uses them. Two versions of a tune share many
// even where no single alignment holds them all.
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";

export const KINDS = ["intervals", "outline", "joint", "rhythm", "heldNotes"] as const;

/** N-grams of each kind take this many codes. */
const CODES = 4096;

/** Each distinct n-gram's code and weight. The weights of one kind have unit length. */
export interface Vocabulary {
  readonly codes: Uint16Array;
  readonly weights: Float32Array;
  /** See `keyProfile`. */
  readonly classes: number[];
  /** The mean and the deviation of its pitches, and its mean gap class. */
  readonly centre: number;
  readonly spread: number;
  readonly pace: number;
}

const rarities = new Float32Array(KINDS.length * CODES);
const counts = new Uint16Array(KINDS.length * CODES);

export function vocabularyOf({ length, records, traits }: EncodedLine): Vocabulary {
  const codes: number[] = [];
  const add = (kind: number, ngram: number, rarity: number) => {
    const code = kind * CODES + ngram;
    if (counts[code]!++ === 0) {
      codes.push(code);
      rarities[code] = 0;
    }
    rarities[code]! += rarity;
  };
  const surprise = (n: number) => traits[n * TRAITS + TRAIT.pitchSurprise]!;
  const timing = (n: number) => traits[n * TRAITS + TRAIT.rhythmSurprise]!;
  const classes: number[] = new Array(12).fill(0);
  let intervals = 0;
  let outline = 0;
  let joint = 0;
  let rhythm = 0;
  let held = 0;
  let lastHeld = 0;
  const moves: number[] = [];
  let [pitches, squared, gaps] = [0, 0, 0];
  for (let n = 0; n < length; n++) {
    const at = n * RECORD;
    const hold = traits[n * TRAITS + TRAIT.hold]!;
    const weight = traits[n * TRAITS + TRAIT.weight]!;
    classes[records[at + FIELD.pitchClass]!]! += 2 ** hold;
    pitches += traits[n * TRAITS + TRAIT.pitch]!;
    squared += traits[n * TRAITS + TRAIT.pitch]! ** 2;
    gaps += records[at + FIELD.gap]!;
    if (n === 0) continue;
    const interval = records[at + FIELD.interval]!;
    const change = n > 1 ? records[at + FIELD.gap]! - records[at - RECORD + FIELD.gap]! : 0;
    const pace = 3 + Math.sign(change) * (Math.abs(change) > 5 ? 3 : Math.abs(change) > 2 ? 2 : 1);
    intervals = (intervals % 144) * 12 + interval;
    joint = (joint % 36) * 36 + interval * 3 + Math.sign(change) + 1;
    rhythm = (rhythm % 343) * 7 + pace;
    if (n > 2) add(0, intervals, surprise(n) + surprise(n - 1) + surprise(n - 2));
    if (n > 2) add(2, joint, surprise(n) + surprise(n - 1) + timing(n) + timing(n - 1));
    if (n > 4) add(3, rhythm, timing(n) + timing(n - 1) + timing(n - 2) + timing(n - 3));
    if (interval !== 0) {
      outline = (outline % 144) * 12 + interval;
      const count = moves.push(surprise(n));
      if (count > 2) add(1, outline, moves[count - 1]! + moves[count - 2]! + moves[count - 3]!);
    }
    if (hold > 0 || records[at + FIELD.accent] === 0) {
      held =
        (held % 144) * 12 +
        ((records[at + FIELD.pitchClass]! - records[lastHeld + FIELD.pitchClass]! + 12) % 12);
      if (lastHeld > 0) add(4, held, weight);
      lastHeld = at;
    }
  }

  const weights = new Float32Array(codes.length);
  const squares: number[] = KINDS.map(() => 1e-9);
  codes.forEach((code, c) => {
    weights[c] = rarities[code]! / Math.sqrt(counts[code]!);
    squares[Math.floor(code / CODES)]! += weights[c]! ** 2;
    counts[code] = 0;
  });
  codes.forEach((code, c) => {
    weights[c]! /= Math.sqrt(squares[Math.floor(code / CODES)]!);
  });
  return {
    codes: Uint16Array.from(codes),
    weights,
    classes: keyProfile(classes),
    centre: pitches / length,
    spread: Math.sqrt(squared / length - (pitches / length) ** 2 + 0.25),
    pace: gaps / Math.max(length - 1, 1),
  };
}

const spreadOut = new Float32Array(KINDS.length * CODES);
let spreadFor: Vocabulary | undefined;

/** The cosine between two vocabularies, for each of `KINDS`. */
export function cosines(query: Vocabulary, source: Vocabulary): number[] {
  if (spreadFor !== query) {
    for (const code of spreadFor?.codes ?? []) spreadOut[code] = 0;
    for (let c = 0; c < query.codes.length; c++) spreadOut[query.codes[c]!] = query.weights[c]!;
    spreadFor = query;
  }
  const sums = [0, 0, 0, 0, 0];
  for (let c = 0; c < source.codes.length; c++) {
    const code = source.codes[c]!;
    sums[code >> 12]! += spreadOut[code]! * source.weights[c]!;
  }
  return sums;
}

/** The time spent on each pitch class, evened out, centred and of unit length. */
export function keyProfile(times: readonly number[]): number[] {
  let [sum, squares] = [0, 0];
  for (const time of times) {
    sum += Math.sqrt(time);
    squares += time;
  }
  const norm = Math.sqrt(Math.max(squares - sum ** 2 / 12, 0)) || 1;
  return times.map((time) => (Math.sqrt(time) - sum / 12) / norm);
}

/** The correlation of two key profiles, with the source's moved up by `shift`. */
export function keyAgreement(
  query: readonly number[],
  source: readonly number[],
  shift: number,
): number {
  let sum = 0;
  for (let c = 0; c < 12; c++) sum += query[(c + shift) % 12]! * source[c]!;
  return sum;
}
