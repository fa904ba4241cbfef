// Between the composer's bars of 4/4 and pieces of music.
import { type Note, notesFrom } from "../../music/notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, type Piece } from "../../music/piece.ts";
import { type Arrangement, barCount, notesIn } from "./arrangement.ts";
import type { Bar } from "./sampling.ts";
import { BEATS_PER_BAR, STEPS_PER_BAR, STEPS_PER_BEAT, TRACKS } from "./tokens.ts";

/** The melody is played loudest. */
const VELOCITIES = [100, 76, 68];

/** The notes from one step up to another, timed from the first. */
export const barOf = (song: Arrangement, from: number, to: number): Bar =>
  notesIn(song, from, to).map((note) => ({ ...note, time: note.time - from }));

/** A song's bars up to index `until`, in 4/4: a short bar is filled out with a rest, a long one split. */
export function inCommonTime(song: Arrangement, until = barCount(song)): Bar[] {
  const bars: Bar[] = [];
  for (let bar = 0; bar < Math.min(until, barCount(song)); bar++) {
    const end = song.barlines[bar + 1]!;
    for (let from = song.barlines[bar]!; from < end; from += STEPS_PER_BAR) {
      bars.push(barOf(song, from, Math.min(from + STEPS_PER_BAR, end)));
    }
  }
  return bars;
}

/** One track's notes in quarters. A key that is struck again ends its earlier note, as MIDI needs. */
export function trackNotes(bars: readonly Bar[], wanted: number): Note[] {
  const nextOnset = new Map<number, number>();
  return bars
    .flatMap((bar, i) => bar.map((note) => ({ ...note, time: note.time + i * STEPS_PER_BAR })))
    .filter(({ track }) => track === wanted)
    .reverse()
    .map(({ time, duration, pitch }): Note => {
      const steps = Math.min(duration, (nextOnset.get(pitch) ?? Infinity) - time);
      nextOnset.set(pitch, time);
      return [time / STEPS_PER_BEAT, steps / STEPS_PER_BEAT, pitch, VELOCITIES[wanted]];
    })
    .reverse();
}

export function pieceOf(
  bars: readonly Bar[],
  title = "",
  quartersPerMinute = DEFAULT_QUARTERS_PER_MINUTE,
): Piece {
  return {
    format: "midi",
    title,
    parts: TRACKS.map((name, track) => ({
      name,
      notes: notesFrom(trackNotes(bars, track)),
      drums: false,
      program: 0,
    })).filter(({ notes }) => notes.length),
    meters: [{ time: 0, beats: BEATS_PER_BAR, unit: 4 }],
    tempos: [{ time: 0, quartersPerMinute }],
    syllables: [],
    repairs: [],
  };
}
