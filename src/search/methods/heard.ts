// Melody where one work or both are recordings. Seeds cannot serve those, so every pair is swept, the
// most promising scores are screened, and the best of all are aligned exactly.

import { Best } from "../../base/best.ts";
import { MEDIUM_SEEDS } from "../../catalogue/seeds.ts";
import type { Query, Similarity } from "../../match/method.ts";
import { listening } from "../../match/recording/method.ts";
import { screenedScore, sweptScore } from "../../match/recording/rough.ts";
import type { PairedWork } from "../../match/recording/side.ts";
import { isWholeSong } from "../../match/recording/sweep.ts";
import {
  ascending,
  type Round,
  type Seeking,
  type Stage,
  type Strategy,
  stageOf,
} from "../strategy.ts";

/** How many works pass each stage. Recordings are fewer, since each must also meet the decoys. */
const PASSING = {
  voice: { filter: 300, screen: 30 },
  song: { filter: 300, screen: 15 },
  recordings: 30,
};
/** For a shorter mix, scores fill so many seconds of it, up to the most, and none is screened. */
const EXCERPT = { seconds: 20_000, most: 800 };
/** What a pair takes, for each second of the recording. */
const MS = { filter: 0.001, screen: 0.02, full: 0.1 };

function passingFor({ piece: { recording } }: Query): { filter: number; screen: number } {
  if (recording?.texture === "voice") return PASSING.voice;
  if (recording && isWholeSong(recording)) return PASSING.song;
  const filling = recording ? Math.round(EXCERPT.seconds / recording.seconds) : 0;
  return { filter: Math.min(filling, EXCERPT.most), screen: Infinity };
}

const full = stageOf(listening);

const filter: Stage<PairedWork, PairedWork | Uint8Array> = {
  ...full,
  kept: (collection, work) => collection.steps(work),
  ofWork: (stored) => (stored.isKept ? stored.bytes : full.ofWork(stored)),
  score: sweptScore,
};

function* rounds(seeking: Seeking): Generator<Round, undefined, void> {
  const { query, index, found, top, all, exhaustive, keep } = seeking;
  if (!query.melody.lines[0]?.notes.length) return;
  const seconds = query.piece.recording?.seconds ?? 60;
  const roundOf = (stage: Round["stage"], works: Uint32Array, take: Round["take"]): Round => {
    return { stage, works, ms: MS[stage] * seconds * works.length, take };
  };
  function* bestOf(stage: Round["stage"], works: Uint32Array, passing: number) {
    const most = Math.max(passing, all ? 2 * top : top);
    if (exhaustive || works.length <= most) return works;
    const best = new Best<{ work: number; score: number }>(most);
    yield roundOf(stage, works, (work, score: number) => {
      if (score > -Infinity && score >= best.least) best.add({ work, score });
    });
    return ascending(best.sorted().map(({ work }) => work));
  }
  const recordings = new Set(index.worksWith(MEDIUM_SEEDS.recording));
  const [works, passing] = [index.numbers(), passingFor(query)];
  const those = (areRecordings: boolean) =>
    works.filter((work) => recordings.has(work) === areRecordings);
  const swept = yield* bestOf("filter", those(false), passing.filter);
  const written = yield* bestOf("screen", swept, passing.screen);
  const heard = yield* bestOf("filter", those(true), PASSING.recordings);
  const take = (work: number, scored: Similarity) => scored.score > 0 && keep(work, scored);
  yield roundOf("full", ascending([...found, ...written, ...heard]), take);
}

export const strategy: Strategy = {
  stages: { filter, screen: { ...full, score: screenedScore }, full },
  rounds,
};
