import type { Song } from "../music/song.ts";
import { type PassageInFull, passageInFull, shareOf } from "./beside/in-full.ts";
import { type SharedPhrase, sharedPhrases } from "./beside/words.ts";
import type { ExplainOptions, Method, Query, Similarity } from "./method.ts";
import { methodFor } from "./methods.ts";
import { type Level, levelOf, SLIGHT_CHANCE } from "./score/significance.ts";

export interface Verdict {
  /** Higher is more alike. For the default method it is log₁₀(1 + odds), the odds of the evidence. */
  readonly score: number;
  /** How many unrelated works among those searched would score this high by chance. */
  readonly expect: number;
  readonly level: Level;
  readonly passages: PassageInFull[];
  /** How much of each song's melody the passages make up, from 0 to 1, their repeats included. */
  readonly share: { readonly query: number; readonly source: number };
  /** The phrases that both songs' lyrics have. They have no part in the level. */
  readonly words: SharedPhrase[];
}

/** A scored pair as it is reported. `expect` is that of its score, in the search that found it. */
export async function verdictOn(
  method: Method,
  query: Query,
  source: Song,
  scored: Similarity,
  expect: number,
  options?: ExplainOptions,
): Promise<Verdict> {
  method = await methodFor(method, [query, source]);
  const { passages, same, slight } = await method.explain(query, source, { ...options, scored });
  if (slight) expect = Math.max(expect, SLIGHT_CHANCE);
  return {
    score: scored.score,
    expect,
    level: levelOf(expect, same),
    passages: passages.map((passage) => passageInFull(query, source, passage)),
    share: {
      query: shareOf(query, passages, "query"),
      source: shareOf(source, passages, "source"),
    },
    words: sharedPhrases(query, source),
  };
}
