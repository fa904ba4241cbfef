// Music as a sequence of notes, in which a copy can be found whatever its bars, key and tempo.
import { scramble } from "../../base/random.ts";
import type { Notes } from "../../music/notes.ts";
import type { Song } from "../../music/song.ts";

/** Notes by chord and then by pitch, each once. The order outlasts rounding and a change of tempo. */
export interface Sequence {
  /** In quarters. They rise, except within a chord. */
  readonly time: Float32Array;
  readonly pitch: Uint8Array;
}

/** What of a song a sequence holds: a part by its index, all parts of its kind, or the melody. */
type Layer = number | "all" | "melody";

export interface LayerName {
  readonly layer: Layer;
  readonly drums: boolean;
}

export type LayerSequence = Sequence & LayerName;

/** Notes that begin within this many quarters of the first are one chord. */
export const CHORD_SPREAD = 0.06;

/** Times are packed with pitches in units of this, so that one numeric sort orders both. */
const TICK = 1 / 4096;

/** `steps` first rounds the onsets to so many a quarter, as a tokeniser does. */
export function sequenceOf(parts: readonly { notes: Notes }[], steps?: number): Sequence {
  const keys = new Float64Array(parts.reduce((sum, { notes }) => sum + notes.length, 0));
  let count = 0;
  for (const { notes } of parts) {
    for (let i = 0; i < notes.length; i++) {
      const onset = steps ? Math.round(notes.onset[i]! * steps) / steps : notes.onset[i]!;
      keys[count++] = 128 * Math.round(Math.max(onset, 0) / TICK) + notes.pitch[i]!;
    }
  }
  if (parts.length > 1) keys.sort();
  const [time, pitch] = [new Float32Array(count), new Uint8Array(count)];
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

/** Each part, the pitched parts together, the drums together and, if asked, a melody that is no part. */
export function layersOf(song: Song, withMelody: boolean): LayerSequence[] {
  const { parts } = song.piece;
  const layers = parts.map(({ drums }, i): [Layer, boolean] => [i, drums]);
  for (const drums of [false, true]) {
    if (partsIn(song, { layer: "all", drums }).length > 1) layers.push(["all", drums]);
  }
  const melody = withMelody ? song.melody.lines[0] : undefined;
  if (melody && melody.notes.length !== parts[melody.parts[0]!]!.notes.length)
    layers.push(["melody", false]);
  return layers.map(([layer, drums]) => ({
    ...sequenceOf(partsIn(song, { layer, drums })),
    layer,
    drums,
  }));
}

/** A sequence from some time on. */
export function sequenceFrom<T extends Sequence>(whole: T, time: number): T {
  const first = whole.time.findIndex((onset) => onset >= time);
  const from = first < 0 ? whole.time.length : first;
  return { ...whole, time: whole.time.slice(from), pitch: whole.pitch.slice(from) };
}

/** For each note but the last few, a hash of the intervals between so many notes from it. */
export function ngramsOf({ pitch }: Pick<Sequence, "pitch">, notes: number, salt = 0): Uint32Array {
  const hashes = new Uint32Array(Math.max(pitch.length - notes + 1, 0));
  let [rolling, power] = [0, 1];
  for (let i = 1; i < notes; i++) power = Math.imul(power, 0x01000193);
  for (let i = 1; i < pitch.length; i++) {
    rolling = (Math.imul(rolling, 0x01000193) + pitch[i]! - pitch[i - 1]!) | 0;
    const first = i - notes + 1;
    if (first > 0) rolling = (rolling - Math.imul(power, pitch[first]! - pitch[first - 1]!)) | 0;
    if (first >= 0) hashes[first] = scramble(rolling + salt);
  }
  return hashes;
}
