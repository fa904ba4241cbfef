// One recording heard in another. The query's triples of peaks vote for works in the index, and the
// best of those are laid over it.
import { unpackSong } from "../../catalogue/record.ts";
import type { SeedIndex } from "../../catalogue/seed-index.ts";
import { HAS_PEAKS } from "../../catalogue/sound-seeds.ts";
import { votesOf } from "../../catalogue/sound-votes.ts";
import { sameSound } from "../../match/sound/method.ts";
import type { Sound } from "../../match/sound/sound.ts";
import { type TripleTable, tripleTable } from "../../match/sound/triples.ts";
import { NO_PEAKS } from "../../music/recording.ts";
import { type Strategy, stageOf } from "../strategy.ts";

/** The query's seconds, times the seconds searched, times the cube of the depth: about a second's work. */
const EFFORT = 1e12;
const LEAST_DEPTH = 8;

/** The query's triples to look up: those of fewer peaks as the collection grows. */
function probesOf(query: Sound, index: SeedIndex): TripleTable {
  let searched = 0;
  index.eachHolder(HAS_PEAKS, (_, seconds) => {
    searched += seconds;
  });
  const depth = Math.max(Math.cbrt(EFFORT / (query.seconds * searched)), LEAST_DEPTH);
  return depth < query.depth ? tripleTable(query.all, depth) : query.table;
}

/** The best `works` are judged, and all whose vote is `sure`. */
const SHORTLIST = { works: 60, sure: 60 };

/** Those that tie go or stay together. */
function shortlistOf(query: Sound, index: SeedIndex): number[] {
  if (index.works <= SHORTLIST.works) return [...index.numbers()];
  const probes = probesOf(query, index);
  const voted = index.segments.flatMap((segment) =>
    [...votesOf(probes, segment)].flatMap((vote, i) =>
      vote ? { work: segment.first + i, vote } : [],
    ),
  );
  voted.sort((a, b) => b.vote - a.vote);
  const least = Math.min(voted[SHORTLIST.works - 1]?.vote ?? 0, SHORTLIST.sure);
  return voted.filter(({ vote }) => vote >= least).map(({ work }) => work);
}

const PAIR_MS = 5;

export const strategy: Strategy = {
  stages: { full: stageOf(sameSound) },

  unjudged(index) {
    const withPeaks = new Set(index.worksWith(HAS_PEAKS));
    return { works: index.numbers().filter((work) => !withPeaks.has(work)), reason: NO_PEAKS };
  },

  *rounds({ query, collection, index, own, found, exhaustive, keep }) {
    // That a work with a like melody has none of the query's sound is worth knowing too.
    const take: typeof keep = (work, scored) =>
      (scored.score > 0 || found.includes(work)) && keep(work, scored);
    if (exhaustive) {
      yield { stage: "full", works: index.numbers(), ms: PAIR_MS * index.works, take };
      return undefined;
    }
    // A query's triples take megabytes, and a round would keep those of every query on every thread.
    const ours = sameSound.prepare(query);
    for (const work of new Set([...shortlistOf(ours, index), ...found])) {
      if (own.has(work)) continue;
      take(work, sameSound.score(ours, sameSound.prepare(unpackSong(collection.record(work)))));
    }
    return undefined;
  },
};
