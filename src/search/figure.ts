// Exact search for a figure: some intervals in a row, or some chords.

import { musicalTime } from "../music/grid.ts";
import { changesIn, chordsIn, rootsApart, stepsOf } from "../music/harmony/chords.ts";
import type { Line } from "../music/line.ts";
import type { Quarters } from "../music/notes.ts";
import type { Stretch } from "../music/piece.ts";
import { pitchesPlayed, type Sounding, soundingsOf } from "../music/played.ts";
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
  /** Where it lies across a repeat or a jump: the stretches that it is played in. */
  readonly played?: Stretch[];
}

/** A line's pitches in one order. */
interface SearchedLine {
  readonly line: Line;
  readonly pitch: Uint8Array;
  /** Absent for the written order. */
  readonly played?: readonly Stretch[];
}

/** Each line as it is written and then, in a score with repeats or jumps, as it is played. */
function searchedLines({ melody, piece: { played } }: Song): SearchedLine[] {
  return melody.lines.flatMap((line) => {
    const { pitch } = line.notes;
    if (!played) return { line, pitch };
    return [
      { line, pitch },
      { line, pitch: pitchesPlayed(line.notes, played), played },
    ];
  });
}

/** The stretches from one sounding to another, of which the first and the last are cut to some times. */
function stretchesOf(
  { piece }: Song,
  [a, b]: readonly [Sounding, Sounding],
  [from, to]: Stretch,
): Stretch[] {
  const stretches = piece.played!.slice(a.stretch, b.stretch + 1);
  return stretches.map(([start, end], i) => [
    i ? start : from,
    i < stretches.length - 1 ? end : Math.min(to, end),
  ]);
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
  return (song: Song): Occurrence | undefined => {
    let found: Omit<Occurrence, "times"> | undefined;
    let times = 0;
    for (const { line, pitch, played } of searchedLines(song)) {
      if (next(pitch) < 0) continue;
      const { onset, duration } = line.notes;
      const soundings = played && soundingsOf(onset, played);
      const counted = new Set<string>();
      for (let at = next(pitch); at >= 0; at = next(pitch, at + 1)) {
        const run = soundings?.slice(at, at + pitches.length);
        const timeOf = (k: number) => (run ? run[k]!.time : musicalTime(song.grid, onset[at + k]!));
        if (onsets && !hasRhythm(onsets, timeOf)) continue;
        const [first, last] = run
          ? [run[0]!.index, run.at(-1)!.index]
          : [at, at + pitches.length - 1];
        // A place counts once, however often it is played.
        const isWritten = run?.every(({ index }, k) => index === first + k);
        if (run && (isWritten || counted.size === counted.add(`${first} ${last}`).size)) continue;
        times++;
        found ??= {
          line,
          first: onset[first]!,
          last: onset[last]!,
          semitones: pitches[0]! - pitch[at]!,
          played:
            run &&
            stretchesOf(
              song,
              [run[0]!, run.at(-1)!],
              [onset[first]!, onset[last]! + duration[last]!],
            ),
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
    const chords = chordsIn(song);
    const changes = changesIn(chords);
    if (!changes.length) return null;
    const { played } = song.piece;
    const written = among(changes);
    if (written || !played) return written;
    const soundings = soundingsOf(
      chords.map(({ time }) => time),
      played,
    );
    // Each chord's place among the soundings stands in for its time.
    const found = among(
      changesIn(soundings.map(({ index }, time) => ({ ...chords[index]!, time }))),
    );
    if (!found) return undefined;
    const ends = [soundings[found.first]!, soundings[found.last]!] as const;
    const [first, last] = ends.map(({ index }) => chords[index]!.time) as [Quarters, Quarters];
    return { ...found, first, last, played: stretchesOf(song, ends, [first, last]) };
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
