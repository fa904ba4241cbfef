// The parts of an audit that run on any thread.
import type { BarSets } from "../../originality/bars.ts";
import { CandidateIndex } from "../../originality/candidates.ts";
import { ANY_KEY, BarIndex, type TrainingSets } from "../../originality/nearest.ts";
import { type Cutting, scoredBars, trainingBars, writtenBars } from "../../originality/sides.ts";
import { tracesOf } from "../../originality/tokenised.ts";
import { indexWork } from "../../search/in-memory.ts";
import type { Work } from "../../sources/load.ts";
import { tuneAfter } from "./tunes.ts";

export const cutScored =
  (setup: Cutting & { promptBars: number }) =>
  ({ id, song }: Work) => ({
    id,
    ...scoredBars(song, setup, setup.promptBars),
    asWritten:
      song.grid.origin === "notes" ? writtenBars(song, setup, setup.promptBars) : undefined,
    origin: song.grid.origin,
    traces: tracesOf(song.piece),
    tune: setup.withMelody ? tuneAfter(song, setup.promptBars) : undefined,
  });

export const cutTraining = (setup: Cutting & { withSeeds?: boolean }) => (work: Work) => ({
  id: work.id,
  ...trainingBars(work.song, setup),
  indexed: setup.withSeeds ? indexWork(true)(work) : undefined,
});

/** Gives the results in the same key and, if asked, in any key. */
export function nearestBars({
  sets,
  anyKey,
  candidates,
  withTies,
}: {
  sets: TrainingSets;
  anyKey: boolean;
  candidates?: number;
  withTies: boolean;
}) {
  const index = candidates ? new CandidateIndex(sets, candidates) : new BarIndex(sets, withTies);
  return (queries: BarSets): Int32Array[] => {
    const sameKey = index.nearest(queries, 0);
    return anyKey ? [sameKey, index.nearest(queries, ANY_KEY, sameKey)] : [sameKey];
  };
}
