// The parts of an audit that run on any thread.
import { sketchOf } from "../../match/same-song/sketch.ts";
import { writtenGrid } from "../../music/grid.ts";
import { isRecording, withoutLines } from "../../music/song.ts";
import type { BarSets } from "../../originality/bars.ts";
import { CandidateIndex } from "../../originality/candidates.ts";
import { BarIndex, higherOf, type TrainingSets } from "../../originality/nearest.ts";
import { type Cutting, scoredBars, trainingBars, writtenBars } from "../../originality/sides.ts";
import { tracesOf } from "../../originality/tokenised.ts";
import { indexWork } from "../../search/in-memory.ts";
import type { Work } from "../../sources/load.ts";
import { afterPrompt, barsOfPrompt, type Prompt } from "./prompt.ts";

/** A recording has no bars. */
export const cutScored =
  (setup: Cutting & Prompt) =>
  ({ id, song }: Work) => {
    if (isRecording(song)) return { id, query: afterPrompt(song, setup) };
    const ofFile = song.grid.origin === "notes" && writtenGrid(song.piece);
    return {
      id,
      query: afterPrompt(setup.withMelody ? song : withoutLines(song), setup),
      bars: {
        ...scoredBars(song, setup, barsOfPrompt(song, setup)),
        asWritten: ofFile ? writtenBars(song, setup, barsOfPrompt(song, setup, ofFile)) : undefined,
      },
      traces: tracesOf(song.piece),
    };
  };

export type Cut = ReturnType<ReturnType<typeof cutScored>>;

/** The task that gives a work's bars alone. */
export const barWork =
  () =>
  ({ id, song }: Work) => ({ id, ...trainingBars(song, { withMelody: false }).merged });

/** With `areIndexed`, the works of catalogues have been searched there. */
export const cutTraining =
  (setup: Cutting & { withLines: boolean; areIndexed: boolean }) => (work: Work) => {
    const song = setup.withLines || isRecording(work.song) ? work.song : withoutLines(work.song);
    return {
      indexed: work.isStored && setup.areIndexed ? undefined : indexWork()({ ...work, song }),
      barred: isRecording(song)
        ? undefined
        : { id: work.id, sketch: sketchOf(song), ...trainingBars(song, setup) },
    };
  };

/** For each query, the J that earlier training music has reached: in the same key, and in any. */
export interface BarsJob {
  readonly queries: BarSets;
  readonly floors: readonly Int32Array[];
}

/** Gives a result for each of a job's floors. */
export function nearestBars({
  sets,
  reach,
  candidates,
  withTies,
}: {
  sets: TrainingSets;
  /** Semitones, in any key. */
  reach: number;
  candidates?: number;
  withTies: boolean;
}) {
  const index = candidates ? new CandidateIndex(sets, candidates) : new BarIndex(sets, withTies);
  return ({ queries, floors }: BarsJob): Int32Array[] => {
    const sameKey = index.nearest(queries, 0, floors[0]);
    return floors[1]
      ? [sameKey, index.nearest(queries, reach, higherOf(sameKey, floors[1]))]
      : [sameKey];
  };
}
