// Exact search for a figure: some intervals in a row, or some chords.

import { musicalTime } from "../music/grid.ts";
import { changesIn, chordsIn, rootsApart, stepsOf } from "../music/harmony/chords.ts";
import type { Line } from "../music/line.ts";
import type { Quarters } from "../music/notes.ts";
import type { Song } from "../music/song.ts";
import type { Work } from "../sources/load.ts";

/** It is plain data. */
export type Figure =
  | {
      readonly pitches: readonly number[];
      /** In any unit. Present where the rhythm has to agree too. */
      readonly onsets?: readonly number[];
    }
  | { readonly chords: readonly string[] };

/** The first place at which a song has a figure: in its melody, if that has it. */
export interface Occurrence {
  /** Its first and last onsets. */
  readonly first: Quarters;
  readonly last: Quarters;
  /** The figure minus the song. */
  readonly semitones: number;
  /** How often the song has it, in all its lines. */
  readonly times: number;
  /** Chords have none. */
  readonly line?: Line;
}

/** Finds the next place, from `from`, at which bytes have the intervals of some pitches; or −1. */
export function intervalFinder(
  pitches: readonly number[],
): (bytes: Uint8Array, from?: number) => number {
  const steps = Uint8Array.from(pitches.slice(1), (pitch, i) => pitch - pitches[i]!);
  const count = steps.length;
  // Horspool's rule: how far to move on, given the interval under the figure's last.
  const leaps = new Int32Array(256).fill(count);
  for (let i = 0; i < count - 1; i++) leaps[steps[i]!] = count - 1 - i;
  return (bytes, from = 0) => {
    for (let end = from + count; end < bytes.length; ) {
      const last = (bytes[end]! - bytes[end - 1]!) & 255;
      if (last === steps[count - 1]) {
        let k = 1;
        while (
          k < count &&
          ((bytes[end - k]! - bytes[end - k - 1]!) & 255) === steps[count - 1 - k]
        )
          k++;
        if (k === count) return end - count;
      }
      end += leaps[last]!;
    }
    return -1;
  };
}

/** A note may be off its time by this share of the shorter gap beside it. That tells triplets from dots. */
const LEEWAY = 0.2;

function hasRhythm(wanted: readonly number[], timeOf: (note: number) => number): boolean {
  const last = wanted.length - 1;
  const speed = (wanted[last]! - wanted[0]!) / (timeOf(last) - timeOf(0));
  return wanted.every((time, k) => {
    if (!k || k === last) return true;
    const room = LEEWAY * Math.min(time - wanted[k - 1]!, wanted[k + 1]! - time);
    return Math.abs((timeOf(k) - timeOf(0)) * speed - (time - wanted[0]!)) <= room;
  });
}

function notesFinder(pitches: readonly number[], onsets?: readonly number[]) {
  const next = intervalFinder(pitches);
  return ({ melody, grid }: Song): Occurrence | undefined => {
    let found: Omit<Occurrence, "times"> | undefined;
    let times = 0;
    for (const line of melody.lines) {
      const { onset, pitch } = line.notes;
      for (let at = next(pitch); at >= 0; at = next(pitch, at + 1)) {
        if (onsets && !hasRhythm(onsets, (k) => musicalTime(grid, onset[at + k]!))) continue;
        times++;
        found ??= {
          line,
          first: onset[at]!,
          last: onset[at + pitches.length - 1]!,
          semitones: pitches[0]! - pitch[at]!,
        };
      }
    }
    return found && { ...found, times };
  };
}

/** Looks for chords among a song's changes. */
function chordsFinder(chords: readonly string[]) {
  const wanted = stepsOf(chords.map((symbol) => ({ symbol })));
  return (changes: ReturnType<typeof changesIn>): Occurrence | undefined => {
    const steps = stepsOf(changes);
    const places = [...steps.keys()].filter((at) =>
      wanted.every((step, k) => steps[at + k] === step),
    );
    const [at] = places;
    if (at === undefined) return undefined;
    const [first, last] = [changes[at]!, changes[at + wanted.length]!];
    return {
      first: first.time,
      last: last.time,
      semitones: rootsApart(chords[0]!, first.symbol),
      times: places.length,
    };
  };
}

/** Null for a song that cannot be searched: one with no chords, where chords are sought. */
export function finderOf(figure: Figure): (song: Song) => Occurrence | undefined | null {
  if ("pitches" in figure) return notesFinder(figure.pitches, figure.onsets);
  const among = chordsFinder(figure.chords);
  return (song) => {
    const changes = changesIn(chordsIn(song));
    return changes.length ? among(changes) : null;
  };
}

/** The task that tells which of some progressions a work has, if it has chords. */
export function chordsInWork(progressions: readonly (readonly string[])[]) {
  const finders = progressions.map(chordsFinder);
  return ({ song, metadata }: Work) => {
    const changes = changesIn(chordsIn(song));
    return {
      year: metadata?.year,
      held: changes.length ? finders.map((find) => !!find(changes)) : undefined,
    };
  };
}
