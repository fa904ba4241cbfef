// What was heard, as notes. They are shown and written out, and stand for the recording when it is
// looked for in another. A score is matched against the pitch itself.
import { median } from "../base/arithmetic.ts";
import { type Note, type Notes, notesFrom } from "../music/notes.ts";
import { FRAMES_PER_SECOND } from "../music/recording.ts";

/** Frames of one steady pitch, which may lie between semitones. */
export interface Held {
  readonly from: number;
  readonly to: number;
  readonly pitch: number;
}

/** A new note costs this much, less the share that an attack pays; a frame costs its error in semitones, up to the most. */
const COST = { note: 2, attack: 3.2, most: 1.5 };
const LONGEST_FRAMES = 64;
const SHORTEST_FRAMES = 2;
/** A note this short and this far from its neighbours is a hiss or a creak. */
const STRAY = { frames: 4, semitones: 15 };
const NEIGHBOURS = 24;

/** Cuts a stretch without silence into the notes that explain it at least cost. */
function cut(cents: Uint16Array, attacks: Uint8Array, from: number, to: number): Held[] {
  const costs = new Float64Array(to - from + 1).fill(Infinity, 1);
  const starts = new Int32Array(to - from + 1);
  for (let start = from; start < to; start++) {
    let cost =
      costs[start - from]! + COST.note - COST.attack * Math.min(attacks[start]! / 128, 1) ** 2;
    for (let end = start + 1, mean = 0; end <= Math.min(to, start + LONGEST_FRAMES); end++) {
      const error = cents[end - 1]! / 100 - mean;
      mean += error / (end - start);
      if (end > start + 1)
        cost += Math.min((error ** 2 * (end - start - 1)) / (end - start), COST.most);
      const total = cost + (end - start < 3 ? COST.note : 0);
      if (total >= costs[end - from]!) continue;
      costs[end - from] = total;
      starts[end - from] = start;
    }
  }
  const held: Held[] = [];
  for (let end = to; end > from; end = starts[end - from]!) {
    const start = starts[end - from]!;
    held.push({ from: start, to: end, pitch: median([...cents.subarray(start, end)])! / 100 });
  }
  return held.reverse();
}

export function heldIn(cents: Uint16Array, attacks: Uint8Array): Held[] {
  const held: Held[] = [];
  for (let from = 0, to = 0; from < cents.length; from = to + 1) {
    for (to = from; cents[to]; ) to++;
    if (to - from >= SHORTEST_FRAMES) held.push(...cut(cents, attacks, from, to));
  }
  return held.filter(({ from, to, pitch }, i) => {
    const near = held.slice(Math.max(i - NEIGHBOURS, 0), i + NEIGHBOURS).map((note) => note.pitch);
    return to - from > STRAY.frames || Math.abs(pitch - median(near)!) < STRAY.semitones;
  });
}

/** A singer's tuning drifts, so each note has that of the notes within about this many frames. */
const TUNING_REACH = 3 * FRAMES_PER_SECOND;

/** The mean of the notes' fractions of a semitone, on a circle. */
export function tuningOf(held: readonly Held[], weightOf = (_: Held) => 1): number {
  let [x, y] = [0, 0];
  for (const note of held) {
    const weight = weightOf(note) * Math.min(note.to - note.from, 12);
    x += weight * Math.cos(2 * Math.PI * note.pitch);
    y += weight * Math.sin(2 * Math.PI * note.pitch);
  }
  return Math.atan2(y, x) / (2 * Math.PI);
}

export function inTune(held: readonly Held[]): Held[] {
  let tuning = tuningOf(held.slice(0, NEIGHBOURS));
  return held.map((note, i) => {
    const near = held.slice(Math.max(i - NEIGHBOURS, 0), i + NEIGHBOURS);
    const here = tuningOf(near, ({ from }) => Math.exp(-Math.abs(from - note.from) / TUNING_REACH));
    tuning = here + Math.round(tuning - here);
    return { ...note, pitch: Math.round(note.pitch - tuning) };
  });
}

/** Times are seconds. */
export const notesOf = (held: readonly Held[]): Notes =>
  notesFrom(
    held.map(
      ({ from, to, pitch }): Note => [
        from / FRAMES_PER_SECOND,
        (to - from) / FRAMES_PER_SECOND,
        pitch,
      ],
    ),
  );
