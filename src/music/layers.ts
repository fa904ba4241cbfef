// A song's notes as sequences, in which a copy can be found whatever its bars, key and tempo.
import type { Line } from "./line.ts";
import { type Notes, noteRows, notesFrom } from "./notes.ts";
import type { Song } from "./song.ts";

/** Notes by chord and then by pitch, each once. The order outlasts rounding and a change of tempo. */
export interface Sequence {
  /** In quarters. They rise, except within a chord. */
  readonly time: Float32Array;
  readonly pitch: Uint8Array;
}

/** A part by its index, all parts of its kind, or the melody. */
export interface LayerName {
  readonly layer: number | "all" | "melody";
  readonly drums: boolean;
}

/** Notes that begin within this many quarters of the first are one chord. */
export const CHORD_SPREAD = 0.06;

/** Times are packed with pitches in units of this, so that one numeric sort orders both. */
const TICK = 1 / 4096;

type Struck = Pick<Notes, "length" | "pitch"> & { readonly onset: ArrayLike<number> };

/** Kept between calls: allocating them would take longer than most sequences do. */
let room = { keys: new Float64Array(0), time: new Float32Array(0), pitch: new Uint8Array(0) };

function roomFor(notes: number): typeof room {
  if (room.keys.length < notes) {
    const size = 2 * notes;
    room = {
      keys: new Float64Array(size),
      time: new Float32Array(size),
      pitch: new Uint8Array(size),
    };
  }
  return room;
}

/** `steps` first rounds the onsets to so many a quarter, as a tokeniser does. */
export function sequenceOf(parts: readonly { notes: Struck }[], steps?: number): Sequence {
  const { keys, time, pitch } = roomFor(parts.reduce((sum, { notes }) => sum + notes.length, 0));
  let count = 0;
  for (const { notes } of parts) {
    const { length, onset: onsets, pitch: pitches } = notes;
    for (let i = 0; i < length; i++) {
      const onset = steps ? Math.round(onsets[i]! * steps) / steps : onsets[i]!;
      keys[count++] = 128 * Math.round(Math.max(onset, 0) / TICK) + pitches[i]!;
    }
  }
  // Keys are not negative, so their bits sort as they do, and whole numbers sort faster.
  if (parts.length > 1 || steps) new BigUint64Array(keys.buffer, 0, count).sort();
  let [length, chord, chordTime] = [0, 0, -Infinity];
  for (let i = 0; i < count; i++) {
    const ticks = Math.floor(keys[i]! / 128);
    const [onset, own] = [ticks * TICK, keys[i]! - 128 * ticks];
    if (onset > chordTime + CHORD_SPREAD) {
      chord = length;
      chordTime = onset;
    }
    let at = length;
    while (at > chord && pitch[at - 1]! > own) at--;
    if (at > chord && pitch[at - 1] === own) continue;
    for (let later = length++; later > at; later--) {
      time[later] = time[later - 1]!;
      pitch[later] = pitch[later - 1]!;
    }
    time[at] = onset;
    pitch[at] = own;
  }
  return { time: time.slice(0, length), pitch: pitch.slice(0, length) };
}

/** The notes of one layer of a song. */
export function partsIn(song: Song, { layer, drums }: LayerName): readonly { notes: Notes }[] {
  if (layer === "melody") return song.melody.lines.slice(0, 1);
  const { parts } = song.piece;
  return layer === "all" ? parts.filter((part) => part.drums === drums) : [parts[layer]!];
}

/** Each part, the pitched parts together, the drums together, and a melody that is no part. */
export function layersOf(song: Song): LayerName[] {
  const { parts } = song.piece;
  const together = [false, true].map((drums): LayerName => ({ layer: "all", drums }));
  const melody = song.melody.lines[0];
  return [
    ...parts.map(({ drums }, layer) => ({ layer, drums })),
    ...together.filter((name) => partsIn(song, name).length > 1),
    ...(melody && !isWholePart(song, melody) ? [{ layer: "melody", drums: false } as const] : []),
  ];
}

const isWholePart = ({ piece }: Song, { notes, parts }: Line) =>
  notes.length === piece.parts[parts[0]!]?.notes.length;

/** A layer's number among the song's lines. One that is no line has a number after theirs. */
export function lineNumberOf(song: Song, { layer, drums }: LayerName): number {
  const { lines } = song.melody;
  if (layer === "melody") return 0;
  if (layer === "all") return lines.length + song.piece.parts.length + +drums;
  const own = lines.findIndex((line) => line.parts[0] === layer && isWholePart(song, line));
  return own < 0 ? lines.length + layer : own;
}

/** Of notes struck together, the highest. */
function highestNotes(parts: readonly { notes: Notes }[]): Notes {
  const rows = parts.flatMap(({ notes }) => noteRows(notes)).sort((a, b) => a[0] - b[0]);
  const kept: typeof rows = [];
  let chordTime = -Infinity;
  for (const row of rows) {
    if (row[0] > chordTime + CHORD_SPREAD) chordTime = kept[kept.push(row) - 1]![0];
    else if (row[2] > kept.at(-1)![2]) kept[kept.length - 1] = row;
  }
  return notesFrom(kept);
}

/** The layer that `lineNumberOf` gives a number after the lines'. */
export function layerAt({ piece: { parts }, melody }: Song, number: number): LayerName {
  const index = number - melody.lines.length;
  return { layer: index < parts.length ? index : "all", drums: index > parts.length };
}

/** One of a song's lines or, by `lineNumberOf`, the highest notes of a layer. `part` says who plays it. */
export function lineAt(song: Song, number: number): Omit<Line, "parts"> & { part: string } {
  const nameOf = (part = 0) => song.piece.parts[part]?.name || String(part + 1);
  const line = song.melody.lines[number];
  if (line) return { ...line, part: nameOf(line.parts[0]) };
  const { layer, drums } = layerAt(song, number);
  return {
    notes: highestNotes(partsIn(song, { layer, drums })),
    role: "other",
    part: typeof layer === "number" ? nameOf(layer) : `all ${drums ? "drums" : "parts"}`,
  };
}
