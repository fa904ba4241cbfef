// A song as the composer sees it: three tracks on a grid of steps, cut into bars of whole beats.

import { countUpTo } from "../../base/arithmetic.ts";
import { barAt, musicalTime } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { pitchedParts } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import {
  BEATS_PER_BAR,
  nearestDuration,
  PITCHES,
  STEPS_PER_BEAT,
  type StepNote,
  TRACKS,
} from "./tokens.ts";

export interface Arrangement {
  /** Each note packed into one number, so that ascending order is the tokens' order. */
  readonly notes: Float64Array;
  /** The step at which each bar begins, and then the end of the last. */
  readonly barlines: Int32Array;
  /** The song's number for the first of those bars: 0 if it has a pickup, else 1. */
  readonly firstBar: number;
}

const ACCOMPANIMENT = 2;
/** A performed bar this much over a whole number of beats gets no further beat. */
const SLACK_BEATS = 0.25;

const PER_PITCH = 128;
const PER_TRACK = PER_PITCH * PITCHES;
const PER_STEP = PER_TRACK * TRACKS.length;

const pack = ({ time, track, pitch, duration }: StepNote): number =>
  time * PER_STEP + track * PER_TRACK + pitch * PER_PITCH + duration;

const unpack = (packed: number): StepNote => ({
  time: Math.floor(packed / PER_STEP),
  track: Math.floor((packed % PER_STEP) / PER_TRACK),
  pitch: Math.floor((packed % PER_TRACK) / PER_PITCH),
  duration: packed % PER_PITCH,
});

/** How many notes begin before a step. */
export const notesBefore = ({ notes }: Arrangement, step: number): number =>
  countUpTo(notes, step * PER_STEP - 1);

/** The notes that begin from one step up to another. */
export const notesIn = (song: Arrangement, from: number, to: number): StepNote[] =>
  Array.from(song.notes.subarray(notesBefore(song, from), notesBefore(song, to)), unpack);

export const barCount = ({ barlines }: Arrangement): number => barlines.length - 1;

/** The track of note `i` of a pitched part. */
type TrackOf = (part: number, notes: Notes, i: number) => number;

/** Each pitched part's track, if they all have POP909's names. A lone piano holds the tune too. */
export function namedTracks({ piece }: Song): number[] | undefined {
  const tracks = pitchedParts(piece).map(({ name }) => TRACKS.indexOf(name));
  const named = !tracks.includes(-1) && tracks.some((track) => track !== ACCOMPANIMENT);
  return named ? tracks : undefined;
}

/** Goes by those names, and else by the lines that stand out. */
function trackFinder(song: Song): TrackOf {
  const tracks = namedTracks(song);
  if (tracks) return (part) => tracks[part]!;
  const { lines } = song.melody;
  const leading = [lines[0], lines.find(({ role }) => role === "other")];
  const holds = (line: Notes, onset: number, pitch: number) => {
    const at = countUpTo(line.onset, onset) - 1;
    return line.onset[at] === onset && line.pitch[at] === pitch;
  };
  return (_, { onset, pitch }, i) => {
    const track = leading.findIndex((line) => line && holds(line.notes, onset[i]!, pitch[i]!));
    return track < 0 ? ACCOMPANIMENT : track;
  };
}

export function arrange(song: Song, trackOf = trackFinder(song)): Arrangement {
  const { grid } = song;
  const parts = pitchedParts(song.piece);
  const beat = (time: number) => musicalTime(grid, time);
  const first = Math.min(...parts.map(({ notes }) => notes.onset[0]!));
  const last = Math.max(...parts.map(({ notes }) => notes.onset[notes.length - 1]!));
  const firstBar = Math.min(barAt(grid, first), 1);
  const downbeats = Array.from(grid.downbeats.subarray(0, Math.max(barAt(grid, last), 1)), beat);
  // A pickup is the end of a bar of four beats, or of as many such bars as it needs.
  const pickup = BEATS_PER_BAR * Math.ceil((downbeats[0]! - beat(first)) / BEATS_PER_BAR);
  if (firstBar === 0) downbeats.unshift(downbeats[0]! - pickup);

  const barlines = new Int32Array(downbeats.length + 1);
  let beats = BEATS_PER_BAR;
  downbeats.forEach((downbeat, bar) => {
    const next = downbeats[bar + 1];
    if (next === undefined) beats = Math.max(beats, Math.floor(beat(last) - downbeat + 1 / 24) + 1);
    else beats = Math.max(Math.ceil(next - downbeat - SLACK_BEATS), 1);
    barlines[bar + 1] = barlines[bar]! + beats * STEPS_PER_BEAT;
  });

  const packed = parts.flatMap(({ notes }, part) =>
    Array.from(notes.onset, (onset, i) => {
      const bar = barAt(grid, onset) - firstBar;
      const step = Math.max(Math.round((beat(onset) - downbeats[bar]!) * STEPS_PER_BEAT), 0);
      return pack({
        time: barlines[bar]! + step,
        track: trackOf(part, notes, i),
        pitch: notes.pitch[i]!,
        duration: nearestDuration(
          (beat(onset + notes.duration[i]!) - beat(onset)) * STEPS_PER_BEAT,
        ),
      });
    }),
  );
  // Of notes that differ only in duration, the longest is kept.
  const notes = Float64Array.from(packed)
    .sort()
    .filter((note, i, all) => Math.floor(note / PER_PITCH) !== Math.floor(all[i + 1]! / PER_PITCH));
  return { notes, barlines, firstBar };
}
