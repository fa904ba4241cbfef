// The parts of an audit that run on any thread.
import type { BarSets } from "../../originality/bars.ts";
import { CandidateIndex } from "../../originality/candidates.ts";
import { BarIndex, higherOf, type TrainingSets } from "../../originality/nearest.ts";
import { PassageIndex } from "../../originality/passages/find.ts";
import { placeOf, sightingOf } from "../../originality/passages/place.ts";
import { type LayerSequence, layersOf } from "../../originality/passages/sequence.ts";
import { type Cutting, scoredBars, trainingBars, writtenBars } from "../../originality/sides.ts";
import { tracesOf } from "../../originality/tokenised.ts";
import { indexWork } from "../../search/in-memory.ts";
import type { Work } from "../../sources/load.ts";
import { layersAfter, type Sighted, tuneAfter } from "./passages.ts";

export const cutScored =
  (setup: Cutting & { promptBars: number }) =>
  ({ id, song }: Work) => ({
    id,
    ...scoredBars(song, setup, setup.promptBars),
    asWritten:
      song.grid.origin === "notes" ? writtenBars(song, setup, setup.promptBars) : undefined,
    song: { piece: song.piece, grid: song.grid },
    traces: tracesOf(song.piece),
    layers: layersAfter(song, setup.promptBars),
    tune: setup.withMelody ? tuneAfter(song, setup.promptBars) : undefined,
  });

export type Cut = ReturnType<ReturnType<typeof cutScored>>;

export function cutTraining(setup: Cutting & { pieces: readonly (readonly LayerSequence[])[] }) {
  const index = new PassageIndex(setup.pieces, "query");
  const sizes = setup.pieces.map((layers) => Math.max(...layers.map(({ pitch }) => pitch.length)));
  return (work: Work) => {
    const { id, song } = work;
    const shared = index.sharedWith(layersOf(song, setup.withMelody));
    const sighted = Array.from(shared, ([piece, passage]): [number, Sighted] => {
      const sighting = sightingOf(passage, sizes[piece]!);
      return [piece, { ...sighting, work: id, sourcePlace: placeOf(song, sighting.source) }];
    });
    const indexed =
      setup.withMelody && song.melody.lines.length ? indexWork(true)(work) : undefined;
    return { id, ...trainingBars(song, setup), sighted, indexed };
  };
}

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
