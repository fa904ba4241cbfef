import type { Song } from "../music/song.ts";
import type { Passage } from "./explain/passage.ts";
import type { ExplainOptions, Method, Query, Similarity } from "./method.ts";
import { type Level, levelOf } from "./score/significance.ts";

export interface Verdict {
  /** Higher is more alike. For the default method it is log₁₀(1 + odds), the odds of the evidence. */
  readonly score: number;
  /** How many unrelated works among those searched would score this high by chance. */
  readonly expect: number;
  readonly level: Level;
  readonly passages: Passage[];
}

/** A scored pair as it is reported, when the source was one of `searched` works. */
export async function verdictOn(
  method: Method,
  query: Query,
  source: Song,
  scored: Similarity,
  searched: number,
  options?: ExplainOptions,
): Promise<Verdict> {
  const { passages, same } = await method.explain(query, source, { ...options, scored });
  const { score, chance } = scored;
  const expect = chance * searched;
  return { score, expect, level: levelOf(expect, same), passages };
}
