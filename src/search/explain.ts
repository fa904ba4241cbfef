import { unpackSong } from "../catalogue/record.ts";
import type { Similarity } from "../match/method.ts";
import { loadMethod } from "../match/methods.ts";
import { verdictOn } from "../match/verdict.ts";
import type { Asked } from "./align.ts";

export interface Unexplained extends Similarity {
  readonly query: number;
  readonly record: Uint8Array;
  readonly searched: number;
}

/** The task that finds the passages of a hit. */
export async function explainHit(asked: Asked) {
  const method = await loadMethod(asked.method);
  return ({ query, record, searched, ...similarity }: Unexplained) =>
    verdictOn(method, asked.queries[query]!, unpackSong(record), similarity, searched, {
      always: true,
    });
}
