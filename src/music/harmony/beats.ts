// What sounds in each beat, by pitch class: the evidence for a chord.
import { countUpTo } from "../../base/arithmetic.ts";
import { musicalTime } from "../grid.ts";
import type { Quarters } from "../notes.ts";
import { pitchedParts } from "../piece.ts";
import type { Song } from "../song.ts";

export interface Beat {
  readonly from: Quarters;
  readonly to: Quarters;
  /** 0 on the downbeat, 1 in the middle of an even bar, and 2 elsewhere. */
  readonly weakness: 0 | 1 | 2;
}

const MOST_BEATS = 12;

/** Each of the bars with these indices, in equal parts of about a quarter. */
export function beatsOf({ grid }: Song, firstBar: number, lastBar: number): Beat[] {
  const { downbeats } = grid;
  const beats: Beat[] = [];
  for (let bar = Math.max(firstBar, 0); bar <= lastBar && bar < downbeats.length; bar++) {
    const from = downbeats[bar]!;
    const to = downbeats[bar + 1] ?? 2 * from - (downbeats[bar - 1] ?? from - 4);
    const quarters = Math.round(musicalTime(grid, to) - musicalTime(grid, from));
    const count = Math.min(Math.max(quarters, 1), MOST_BEATS);
    const at = (beat: number) => from + ((to - from) * beat) / count;
    for (let beat = 0; beat < count; beat++)
      beats.push({
        from: at(beat),
        to: at(beat + 1),
        weakness: beat ? (2 * beat === count ? 1 : 2) : 0,
      });
  }
  return beats;
}

/** Twelve numbers each. A group runs from one downbeat or middle of a bar to the next. */
const PROFILES = [
  "held",
  "struck",
  "bass",
  "before",
  "after",
  "bassBefore",
  "groupHeld",
  "groupBass",
  "around",
];
export const FEATURES = 12 * PROFILES.length;

/** As a share of a beat: a note this early is struck on the next one. */
const ANTICIPATION = 0.15;
/** `around` reaches so many beats to each side, and shows the key. */
const KEY_BEATS = 16;

/** For each beat: how long each class is held, how often it is struck, and which is lowest. */
function soundIn({ piece }: Song, beats: readonly Beat[]) {
  const [held, struck, bass] = [0, 1, 2].map(() => new Float32Array(12 * beats.length)) as [
    Float32Array,
    Float32Array,
    Float32Array,
  ];
  const lowest = new Uint8Array(beats.length).fill(128);
  const starts = beats.map(({ from, to }) => from - ANTICIPATION * (to - from));
  for (const { notes } of pitchedParts(piece)) {
    const { onset, duration, pitch } = notes;
    for (let i = 0; i < notes.length && onset[i]! < beats.at(-1)!.to; i++) {
      const end = onset[i]! + duration[i]!;
      if (end <= starts[0]!) continue;
      const first = countUpTo(starts, onset[i]!) - 1;
      if (first >= 0) struck[12 * first + (pitch[i]! % 12)]!++;
      for (
        let b = Math.max(first, 0);
        b < beats.length && (b === first || beats[b]!.from < end);
        b++
      ) {
        const { from, to } = beats[b]!;
        const share = Math.max(Math.min(end, to) - Math.max(onset[i]!, from), 0) / (to - from);
        held[12 * b + (pitch[i]! % 12)]! += share;
        if (b === first || share > 0.3) lowest[b] = Math.min(lowest[b]!, pitch[i]!);
      }
    }
  }
  // The lower a bass note is, the more it says.
  for (const [b, pitch] of lowest.entries())
    if (pitch < 128) bass[12 * b + (pitch % 12)] = Math.min(Math.max((66 - pitch) / 24, 0.1), 1.2);
  return { held, struck, bass, isSilent: (beat: number) => lowest[beat] === 128 };
}

/** `FEATURES` numbers for each beat, which are all 0 where nothing sounds. */
export function featuresOf(song: Song, beats: readonly Beat[]): Float32Array {
  const features = new Float32Array(FEATURES * beats.length);
  if (!beats.length) return features;
  const { held, struck, bass, isSilent } = soundIn(song, beats);
  for (let b = 0; b < beats.length; b++) {
    if (isSilent(b)) continue;
    let [first, last, at] = [b, b, FEATURES * b];
    while (first > 0 && beats[first]!.weakness === 2) first--;
    while (beats[last + 1]?.weakness === 2) last++;
    const put = (values: Float32Array, from: number, to: number) => {
      let sum = 0;
      for (let pitch = 0; pitch < 12; pitch++) {
        let value = 0;
        for (let k = Math.max(from, 0); k <= to && k < beats.length; k++)
          value += values[12 * k + pitch]!;
        features[at + pitch] = values === bass ? value : Math.sqrt(value);
        sum += value;
      }
      if (values !== bass)
        for (let pitch = 0; pitch < 12; pitch++) features[at + pitch]! /= Math.sqrt(sum + 0.3);
      at += 12;
    };
    put(held, b, b);
    put(struck, b, b);
    put(bass, b, b);
    put(held, b - 1, b - 1);
    put(held, b + 1, b + 1);
    put(bass, first - 2, first - 1);
    put(held, first, last);
    put(bass, first, first);
    put(held, b - KEY_BEATS, b + KEY_BEATS);
  }
  return features;
}
