// A path through a recording as users see it: notes, seconds and semitones.
import { median } from "../../base/arithmetic.ts";
import { barAt } from "../../music/grid.ts";
import { frameAt } from "../../music/recording.ts";
import { clockOf } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { NoteRange } from "../explain/coverage.ts";
import {
  inSeconds,
  type NotePair,
  type Passage,
  type Place,
  spanOf,
  tellingAmong,
  type WorkSpan,
} from "../explain/passage.ts";
import { REST } from "../prepare/tune.ts";
import { LEAST_PITCHES } from "../score/significance.ts";
import type { Direction } from "./side.ts";
import type { Placed } from "./trace.ts";

/** A note of the tune, and what is heard where the path has it. */
export interface Sounded {
  /** Its number in its line. */
  readonly note: number;
  /** In seconds. */
  readonly from: number;
  readonly to: number;
  /** Semitones from the note up to what is heard, and of these, how many are not the path's key. */
  readonly distance: number;
  readonly error: number;
  readonly isInTime: boolean;
  readonly gain: number;
}

/** A sung pitch within this many semitones is the note. */
const IN_TUNE = 0.75;
/** A length within one and a half deviations is in time. */
const MOST_STRAIN = 1.125;

const withinOctave = (semitones: number) => semitones - 12 * Math.round(semitones / 12);

/** Notes for which nothing is heard are left out. */
export function soundedOn(
  path: readonly Placed[],
  { listener, melody: { tune } }: Direction,
): Sounded[] {
  const { cents, texture, tuning } = listener.recording;
  const { framesPerSecond } = listener.evidence;
  return path.flatMap(({ step, key, gain, ...frames }, k) => {
    if (tune.pitch[step] === REST) return [];
    const [from, to] = [frames.from / framesPerSecond, frames.to / framesPerSecond];
    const curve = cents.subarray(frameAt(from), frameAt(to));
    const heard = median([...curve].filter(Boolean));
    // In a mix, the note may sound beneath the line that stands out.
    const isThere = texture === "mix" && gain > 0;
    if (!heard && !isThere) return [];
    const distance = isThere
      ? key
      : heard! / 100 - (texture === "mix" ? tuning : 0) - tune.pitch[step]!;
    const error = withinOctave(distance - key);
    const isInTime = (path[k - 1]?.strain ?? 0) <= MOST_STRAIN;
    return {
      note: tune.note[step]!,
      from,
      to,
      distance,
      error: Math.abs(error) < IN_TUNE ? 0 : error,
      isInTime,
      gain,
    };
  });
}

export const spanInSound = (sounded: readonly Sounded[]): WorkSpan =>
  inSeconds(sounded[0]!.from, sounded.at(-1)!.to);

function spanInMelody(song: Song, range: NoteRange): WorkSpan {
  const span = spanOf(song, 0, range);
  if (isRecording(song)) return inSeconds(span.from, span.to);
  const clock = clockOf(song.piece.tempos);
  return { ...span, fromSeconds: clock(span.from), toSeconds: clock(span.to) };
}

/** Another statement of a passage has this share of its intervals. */
const RESTATED = 0.9;

function repeatsOf(song: Song, [first, last]: NoteRange): WorkSpan[] {
  const { pitch } = song.melody.lines[0]!.notes;
  const length = last - first;
  const intervalTo = (note: number) => pitch[note]! - pitch[note - 1]!;
  const repeats: WorkSpan[] = [];
  for (let start = 0; length >= LEAST_PITCHES && start + length < pitch.length; start++) {
    if (Math.abs(start - first) <= length) continue;
    let room = (1 - RESTATED) * length;
    for (let k = 1; k <= length && room >= 0; k++) {
      if (intervalTo(start + k) !== intervalTo(first + k)) room--;
    }
    if (room < 0) continue;
    repeats.push(spanInMelody(song, [start, start + length]));
    start += length;
  }
  return repeats;
}

function placeOf(song: Song, span: WorkSpan, repeats: readonly WorkSpan[]): Place {
  const [part = 0] = song.melody.lines[0]!.parts;
  const name = song.piece.parts[part]?.name || String(part + 1);
  return { ...span, line: 0, role: "melody", part: name, repeats, recurring: repeats.length > 0 };
}

function exactRunOf(sounded: readonly Sounded[]): number {
  let [run, longest] = [0, 0];
  for (const [k, { error, isInTime, note }] of sounded.entries()) {
    run = error ? 0 : (isInTime && note - 1 === sounded[k - 1]?.note ? run : 0) + 1;
    longest = Math.max(longest, run);
  }
  return longest;
}

export interface HeardPath {
  readonly sounded: readonly Sounded[];
  readonly chance: number;
  /** The recording's other statements of it. */
  readonly repeats: WorkSpan[];
}

/** Semitones from the melody as it sounds up to the recording as it sounds. The notes of each are in its own tuning. */
function intervalOf(sounded: readonly Sounded[], { listener, melody }: Direction): number {
  const { texture, tuning } = listener.recording;
  const up = median(sounded.map(({ distance, error }) => distance - error))!;
  const own = melody.listener?.recording;
  if (!own) return up;
  const { onset, duration, pitch } = melody.song.melody.lines[0]!.notes;
  const sharp = sounded.flatMap(({ note }) => {
    const cents = own.cents[frameAt(onset[note]! + duration[note]! / 2)];
    return cents ? cents / 100 - pitch[note]! : [];
  });
  return up + (texture === "mix" ? tuning : 0) - (median(sharp) ?? own.tuning);
}

export function passageOf(
  { sounded, chance, repeats }: HeardPath,
  direction: Direction,
  query: Song,
): Passage {
  const { sound, melody } = direction;
  const isSoundQuery = sound.song === query;
  const { onset, duration, pitch } = melody.song.melody.lines[0]!.notes;
  const up = Math.round(median(sounded.map(({ distance, error }) => distance - error))!);
  const telling = tellingAmong(
    sounded.map(({ gain }) => gain),
    sounded.map(({ error }) => !error),
  );
  const pairs = sounded.map(({ note, from, to, error, isInTime, gain }, k): NotePair => {
    const written = [onset[note]!, duration[note]!, pitch[note]!] as const;
    const heard = [from, to - from, pitch[note]! + up + Math.round(error)] as const;
    return {
      query: isSoundQuery ? heard : written,
      source: isSoundQuery ? written : heard,
      bar: isRecording(query) ? null : barAt(query.grid, written[0]),
      equalPitch: !error,
      equalRhythm: isInTime,
      weight: Math.round(100 * gain) / 100,
      telling: telling.has(k),
    };
  });
  const range = [sounded[0]!.note, sounded.at(-1)!.note] as const;
  const inSound = placeOf(sound.song, spanInSound(sounded), repeats);
  const inMelody = placeOf(
    melody.song,
    spanInMelody(melody.song, range),
    repeatsOf(melody.song, range),
  );
  const [ours, theirs] = isSoundQuery ? [inSound, inMelody] : [inMelody, inSound];
  const lasts = ({ fromSeconds, toSeconds }: WorkSpan) => toSeconds! - fromSeconds!;
  return {
    query: ours,
    source: theirs,
    semitones: (isSoundQuery ? 1 : -1) * Math.round(intervalOf(sounded, direction)) + 0,
    stretch: 1,
    tempo: Math.round((100 * lasts(theirs)) / lasts(ours)) / 100,
    notes: pairs.length,
    equalPitches: pairs.filter(({ equalPitch }) => equalPitch).length,
    equalRhythms: pairs.filter(({ equalRhythm }) => equalRhythm).length,
    exactRun: exactRunOf(sounded),
    wholeTune: false,
    chance,
    ignored: false,
    pairs,
  };
}
