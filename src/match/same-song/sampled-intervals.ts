// Versions among thousands of works at once, by a sample of their melodies' long runs of intervals.
import type { Song } from "../../music/song.ts";
import { ngramsOf } from "../../originality/passages/sequence.ts";
import { sketchOf } from "./ngrams.ts";

const RUN_NOTES = 9;
const SAMPLE = 24;
/** Two melodies are one song when they share this much of the larger sample. */
const VERSION_SHARE = 0.3;
/** A run leads to this many songs at most, since one that more have is no mark of any. */
const MOST_SONGS = 4;

export const melodySample = ({ melody }: Song): Uint32Array =>
  sketchOf(melody.lines[0] ? ngramsOf(melody.lines[0].notes, RUN_NOTES) : [], SAMPLE);

/** For each sample, a number from 1 that the versions of its song share. */
export function songNumbers(samples: readonly Uint32Array[]): number[] {
  const holders = new Map<number, number[]>();
  const songs: number[] = [];
  let count = 0;
  for (const [work, sample] of samples.entries()) {
    const shared = new Map<number, number>();
    for (const run of sample) {
      // Thirty bits stay small integers in a Map.
      const known = holders.get(run >>> 2) ?? holders.set(run >>> 2, []).get(run >>> 2)!;
      for (const other of known) shared.set(other, (shared.get(other) ?? 0) + 1);
      if (known.length < MOST_SONGS) known.push(work);
    }
    const [version] =
      [...shared].find(
        ([other, runs]) => runs >= VERSION_SHARE * Math.max(sample.length, samples[other]!.length),
      ) ?? [];
    songs.push(version === undefined ? ++count : songs[version]!);
  }
  return songs;
}
