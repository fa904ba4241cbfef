// The paper's test: each copy must rank its own original first in a pool. A tie is a miss.
import { type Random, seededRandom, shuffled } from "../../base/random.ts";
import {
  GENERATORS,
  type Generator,
  generatorOf,
  HEADLINE_STRENGTH,
  halvesExchanged,
  inAnotherKey,
  plagiarise,
} from "../../neural/siamese/copies.ts";
import type { Melody } from "../../neural/siamese/corpus.ts";
import { withoutTwins } from "../../neural/siamese/twins.ts";
import { studyWindows, type Window } from "../../neural/siamese/windows.ts";
import { PAPER_POOL } from "./paper.ts";

export interface Pools {
  /** As the paper has it. */
  readonly unfiltered: readonly Window[];
  readonly twinFree: readonly Window[];
}

export function poolsOf(melodies: readonly Melody[], seed: number, size = PAPER_POOL): Pools {
  const windows = shuffled(
    melodies.flatMap((melody) => studyWindows(melody)),
    seededRandom(seed),
  );

  return { unfiltered: windows.slice(0, size), twinFree: withoutTwins(windows, size) };
}

interface Condition {
  readonly strength: number;
  readonly after?: (copy: Window, random: Random) => Window;
}

export const CONDITIONS = {
  headline: { strength: HEADLINE_STRENGTH },
  light: { strength: 0.1 },
  heavy: { strength: 0.5 },
  newKey: { strength: HEADLINE_STRENGTH, after: inAnotherKey },
  halves: { strength: HEADLINE_STRENGTH, after: halvesExchanged },
} satisfies Record<string, Condition>;

export type ConditionName = keyof typeof CONDITIONS;

/** Given copies, in the order of their originals, it says of each whether that one ranks first. */
export type Ranker = (copies: readonly Window[]) => Promise<boolean[]>;

/** A way to rank, which prepares a pool once for all its trials. */
export type Contender = (pool: readonly Window[]) => Promise<Ranker>;

export interface Accuracy {
  /** The share of the copies whose own original ranks first. */
  readonly top1: number;
  readonly copies: number;
  readonly pool: number;
  /** Missing for a generator that made no copy, in a pool of under four. */
  readonly byGenerator: Partial<Record<Generator, number>>;
}

const shareOf = (hits: readonly boolean[]) => hits.filter(Boolean).length / hits.length;

/** One copy of each of the first `copies` windows, by each generator in turn. */
export async function trial(
  rank: Ranker,
  pool: readonly Window[],
  condition: ConditionName,
  { seed = 1, copies = pool.length }: { seed?: number; copies?: number } = {},
): Promise<Accuracy> {
  const { strength, after }: Condition = CONDITIONS[condition];
  // Two streams, so that the conditions of one strength disguise the very same copies.
  const [random, later] = [seededRandom(seed), seededRandom(seed + 1)];
  const hits = await rank(
    pool.slice(0, copies).map((window, i) => {
      const copy = plagiarise(window, generatorOf(i), strength, random);
      return after?.(copy, later) ?? copy;
    }),
  );
  const byGenerator = GENERATORS.slice(0, hits.length).map(
    (generator) =>
      [generator, shareOf(hits.filter((_, i) => generatorOf(i) === generator))] as const,
  );
  return {
    top1: shareOf(hits),
    copies: hits.length,
    pool: pool.length,
    byGenerator: Object.fromEntries(byGenerator),
  };
}
