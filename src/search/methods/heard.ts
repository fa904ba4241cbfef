// Melody where one work or both are recordings. Seeds cannot serve those, so every pair is swept, and
// the most promising are aligned exactly.

import { Best } from "../../base/best.ts";
import { MEDIUM_SEEDS } from "../../catalogue/seeds.ts";
import type { Query, Similarity } from "../../match/method.ts";
import { listening, sweptScore } from "../../match/recording/method.ts";
import type { Side } from "../../match/recording/side.ts";
import { ascending, PAIR_MS, type Stage, type Strategy, stageOf } from "../strategy.ts";

/**
 * How many works are aligned exactly. For a mix, written ones fill so many seconds of it, within
 * bounds. Recordings are fewer, since each must also meet the decoys.
 */
const SHORTLIST = { voice: 300, seconds: 20_000, least: 150, most: 800, recordings: 30 };
const LISTENING_MS = 0.5;

function writtenShortlist({ piece: { recording } }: Query): number {
  if (!recording) return 0;
  if (recording.texture === "voice") return SHORTLIST.voice;
  const filling = Math.round(SHORTLIST.seconds / recording.seconds);
  return Math.min(Math.max(filling, SHORTLIST.least), SHORTLIST.most);
}

const full = stageOf(listening);

const filter: Stage<Side, Side | Uint8Array> = {
  ...full,
  kept: (collection, work) => collection.steps(work),
  ofWork: (stored) => (stored.isKept ? stored.bytes : full.ofWork(stored)),
  score: sweptScore,
};

export const strategy: Strategy = {
  stages: { filter, full },

  *rounds({ query, index, found, top, all, exhaustive, keep }) {
    if (!query.melody.lines[0]?.notes.length) return undefined;
    let works = index.numbers();
    if (!exhaustive) {
      const recordings = new Set(index.worksWith(MEDIUM_SEEDS.recording));
      const best = (size: number) =>
        new Best<{ work: number; score: number }>(Math.max(size, all ? 2 * top : top));
      const [heard, written] = [best(SHORTLIST.recordings), best(writtenShortlist(query))];
      const take = (work: number, score: number) => {
        const list = recordings.has(work) ? heard : written;
        if (score > -Infinity && score >= list.least) list.add({ work, score });
      };
      yield { stage: "filter", works, ms: PAIR_MS * works.length, take };
      works = ascending([
        ...found,
        ...[...heard.sorted(), ...written.sorted()].map(({ work }) => work),
      ]);
    }
    const take = (work: number, scored: Similarity) => scored.score > 0 && keep(work, scored);
    yield { stage: "full", works, ms: LISTENING_MS * works.length, take };
    return undefined;
  },
};
