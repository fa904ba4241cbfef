import { unpackSong } from "../catalogue/record.ts";
import type { Similarity } from "../match/method.ts";
import { loadMethod } from "../match/methods.ts";
import { verdictOn } from "../match/verdict.ts";
import type { Asked } from "./align.ts";

export interface Unexplained extends Similarity {
  readonly query: number;
  readonly record: Uint8Array;
  readonly expect: number;
}

/** The task that finds the passages of a hit. */
export async function explainHit(asked: Asked) {
  const method = await loadMethod(asked.method);
  return ({ query, record, expect, ...similarity }: Unexplained) =>
    verdictOn(method, asked.queries[query]!, unpackSong(record), similarity, expect, {
      always: true,
    });
}
