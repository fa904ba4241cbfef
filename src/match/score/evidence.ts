// What an aligned path shows, as named terms. Their weights are fitted so that a weighted sum is
// the log odds, in nats, that the path comes from related music and not from chance.
import type { Path } from "../align/aligner.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";
import { pitchClass } from "../prepare/quantise.ts";
import { ALIGN_UNIT } from "../prepare/steering.ts";
import { FORMULA_WEIGHT } from "../prepare/stock.ts";

export const TERM = {
  equal: 0,
  equalHeld: 1,
  equalAccented: 2,
  equalRareClass: 3,
  semitoneOff: 4,
  toneOff: 5,
  thirdOff: 6,
  farOff: 7,
  offHeld: 8,
  offAccented: 9,
  /** The same note is changed in the same way again, as when major turns to minor. */
  offAsBefore: 10,
  octaveJump: 11,
  accentEqual: 12,
  accentFar: 13,
  placeEqual: 14,
  leapEqual: 15,
  leapRare: 16,
  leapRareInRun: 17,
  leapNear: 18,
  leapOpposite: 19,
  noteRepeated: 20,
  gapEqual: 21,
  gapRare: 22,
  gapRareInRun: 23,
  gapNear: 24,
  gapFar: 25,
  bothEqual: 26,
  bothEqualInRun: 27,
  skip: 28,
  skipCost: 29,
  skipInTime: 30,
  skipOnBothSides: 31,
  holdApart: 32,
  leapSizeAlike: 33,
  /** The path has met this rhythm before, on other pitches. */
  gapAgain: 34,
  gapRareAgain: 35,
} as const;
export const TERMS = Object.keys(TERM).length;

/** What an n-gram is worth once the path has counted it. */
const AGAIN = 0.1;

/** The terms of each pair of notes on a path: `TERMS` numbers a pair, valid until the next call.
 * Versions of a tune repeat its phrases and formulas alike, so `asVersions` discounts those less. */
export function termsOf(
  query: EncodedLine,
  source: EncodedLine,
  path: Path,
  asVersions = false,
): Float32Array {
  const size = path.query.length * TERMS;
  if (scratch.length < size) scratch = new Float32Array(2 * size);
  const terms = scratch.fill(0, 0, size);
  const { records: q, traits: qt } = query;
  const { records: s, traits: st } = source;
  const stretch = 2 ** (path.speed / 4);
  const changedTo = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  countedInQuery.reset(query);
  countedInSource.reset(source);
  countedRhythms.reset(query);
  let leapRun = 0;
  let gapRun = 0;
  let lastDistance = 0;

  for (let k = 0; k < path.query.length; k++) {
    const i = path.query[k]!;
    const j = path.source[k]!;
    const qr = i * RECORD;
    const sr = j * RECORD;
    const qi = i * TRAITS;
    const sj = j * TRAITS;
    const at = k * TERMS;
    const again =
      +countedInQuery.mark(qt[qi + TRAIT.ngram]!) | +countedInSource.mark(st[sj + TRAIT.ngram]!);
    const share = again && !asVersions ? AGAIN : 1;
    const freedom = Math.min(qt[qi + TRAIT.weight]!, st[sj + TRAIT.weight]!);
    const weight = asVersions ? Math.min(1, 2 * freedom) : share * freedom;

    const distance = qt[qi + TRAIT.pitch]! - st[sj + TRAIT.pitch]!;
    const above = pitchClass(distance - path.shift);
    const off = Math.min(above, 12 - above);
    const held = (qt[qi + TRAIT.hold]! + st[sj + TRAIT.hold]!) / 2;
    const accented = 1 - (q[qr + FIELD.accent]! + s[sr + FIELD.accent]!) / 3;
    if (off === 0) {
      const rare = (qt[qi + TRAIT.classSurprise]! + st[sj + TRAIT.classSurprise]!) / 2;
      terms[at + TERM.equal] = weight;
      terms[at + TERM.equalHeld] = weight * held;
      terms[at + TERM.equalAccented] = weight * accented;
      terms[at + TERM.equalRareClass] = weight * (rare - 1.6);
    } else {
      terms[at + (off <= 2 ? TERM.semitoneOff + off - 1 : off <= 4 ? TERM.thirdOff : TERM.farOff)] =
        weight;
      terms[at + TERM.offHeld] = weight * held;
      terms[at + TERM.offAccented] = weight * accented;
      if (off === 1 && changedTo[q[qr + FIELD.pitchClass]!] === above)
        terms[at + TERM.offAsBefore] = weight;
    }
    changedTo[q[qr + FIELD.pitchClass]!] = above;

    const accentsApart = Math.abs(q[qr + FIELD.accent]! - s[sr + FIELD.accent]!);
    if (accentsApart === 0) terms[at + TERM.accentEqual] = weight;
    else if (accentsApart > 1) terms[at + TERM.accentFar] = weight;
    if (Math.abs(qt[qi + TRAIT.place]! - st[sj + TRAIT.place]! * stretch) < 1)
      terms[at + TERM.placeEqual] = weight;
    terms[at + TERM.holdApart] = weight * Math.abs(qt[qi + TRAIT.hold]! - st[sj + TRAIT.hold]!);

    const jumped = Math.abs(distance - lastDistance) > 7;
    lastDistance = distance;
    if (k === 0) continue;
    if (jumped) terms[at + TERM.octaveJump] = weight;

    const a = i - path.query[k - 1]!;
    const b = j - path.source[k - 1]!;
    const gapsApart = Math.abs(
      q[qr + FIELD.gap + a - 1]! - s[sr + FIELD.gap + b - 1]! - path.speed,
    );
    if (gapsApart > 2) terms[at + TERM.gapFar] = weight;
    else if (gapsApart > 0) terms[at + TERM.gapNear] = weight;
    if (a > 1 || b > 1) {
      const cost =
        (a > 1 ? q[qr + FIELD.skipCost + a - 2]! : 0) +
        (b > 1 ? s[sr + FIELD.skipCost + b - 2]! : 0);
      terms[at + TERM.skip] = weight;
      terms[at + TERM.skipCost] = (share * cost) / ALIGN_UNIT;
      if (gapsApart === 0) terms[at + TERM.skipInTime] = weight;
      if (a === b) terms[at + TERM.skipOnBothSides] = weight;
      leapRun = gapRun = 0;
      continue;
    }

    const queryLeap = q[qr + FIELD.leap]! - 12;
    const sourceLeap = s[sr + FIELD.leap]! - 12;
    leapRun = q[qr + FIELD.interval] === s[sr + FIELD.interval] ? leapRun + 1 : 0;
    gapRun = gapsApart === 0 ? gapRun + 1 : 0;
    if (leapRun) {
      const rare =
        share * Math.min(qt[qi + TRAIT.pitchSurprise]!, st[sj + TRAIT.pitchSurprise]!, 5);
      terms[at + TERM.leapEqual] = weight;
      terms[at + TERM.leapRare] = rare;
      if (leapRun > 2) terms[at + TERM.leapRareInRun] = rare;
      if (queryLeap === 0) terms[at + TERM.noteRepeated] = weight;
    } else if (queryLeap * sourceLeap < 0) terms[at + TERM.leapOpposite] = weight;
    else if (queryLeap * sourceLeap > 0) {
      if (Math.abs(queryLeap - sourceLeap) === 1) terms[at + TERM.leapNear] = weight;
      if (Math.min(Math.abs(queryLeap), Math.abs(sourceLeap)) > 2)
        terms[at + TERM.leapSizeAlike] = weight;
    }
    if (gapRun) {
      const rare =
        share * Math.min(qt[qi + TRAIT.rhythmSurprise]!, st[sj + TRAIT.rhythmSurprise]!, 4);
      terms[at + TERM.gapEqual] = weight;
      terms[at + TERM.gapRare] = rare;
      if (gapRun > 2) terms[at + TERM.gapRareInRun] = rare;
      if (gapRun >= 4 && countedRhythms.mark(qt[qi + TRAIT.rhythm]!)) {
        terms[at + TERM.gapAgain] = weight;
        terms[at + TERM.gapRareAgain] = rare;
      }
    }
    if (leapRun && gapRun) terms[at + TERM.bothEqual] = weight;
    if (leapRun > 4 && gapRun > 4) terms[at + TERM.bothEqualInRun] = weight;
  }
  return terms;
}

/** A set of n-grams that is emptied in constant time. */
class Counted {
  #marks = new Uint32Array(0);
  #round = 0;

  reset({ traits, length }: EncodedLine): void {
    const notes = traits[(length - 1) * TRAITS + TRAIT.index]! + 1;
    if (this.#marks.length < notes) this.#marks = new Uint32Array(2 * notes);
    this.#round = (this.#round + 1) >>> 0;
  }

  /** Adds an n-gram, and tells whether it was there already. */
  mark(ngram: number): boolean {
    const known = this.#marks[ngram] === this.#round;
    this.#marks[ngram] = this.#round;
    return known;
  }
}

let scratch = new Float32Array(0);
const countedInQuery = new Counted();
const countedInSource = new Counted();
const countedRhythms = new Counted();

/** The stretch of a path that is worth most, from pair `first` up to but not including `end`. */
export interface PathStretch {
  readonly first: number;
  readonly end: number;
  readonly nats: number;
  /** How many of its pitches agree, outside formulas. */
  readonly equalPitches: number;
}

export function worthOfPair(terms: Float32Array, pair: number, weights: Float64Array): number {
  let nats = 0;
  for (let term = 0; term < TERMS; term++) nats += weights[term]! * terms[pair * TERMS + term]!;
  return nats;
}

/** `bonus` is added for each pair. */
export function bestStretch(
  terms: Float32Array,
  pairs: number,
  weights: Float64Array,
  bonus = 0,
): PathStretch {
  const best = { first: 0, end: 0, nats: 0, equalPitches: 0 };
  let [first, nats, equalPitches] = [0, 0, 0];
  for (let pair = 0; pair < pairs; pair++) {
    nats += worthOfPair(terms, pair, weights) + bonus;
    if (terms[pair * TERMS + TERM.equal]! > FORMULA_WEIGHT) equalPitches++;
    if (nats <= 0) {
      first = pair + 1;
      nats = equalPitches = 0;
    } else if (nats > best.nats) {
      best.first = first;
      best.end = pair + 1;
      best.nats = nats;
      best.equalPitches = equalPitches;
    }
  }
  return best;
}

/** Adds up the terms of pairs `first` up to `end` in the first `TERMS` places of `sums`. */
export function addTerms(
  sums: Float64Array,
  terms: Float32Array,
  first: number,
  end: number,
): void {
  for (let pair = first; pair < end; pair++) {
    for (let term = 0; term < TERMS; term++) sums[term]! += terms[pair * TERMS + term]!;
  }
}
