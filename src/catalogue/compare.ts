import { type Comparison, comparePair, type PairSelection } from "../match/compare.ts";
import type { Method } from "../match/method.ts";
import type { Selection } from "../match/query.ts";
import { InputError } from "../music/errors.ts";
import { loadMethod, type MethodName } from "./methods.ts";
import type { RunOptions } from "./run.ts";
import { loadWorks, type Work } from "./works.ts";

export interface MatchOptions extends RunOptions, Selection {
  readonly method?: MethodName | Method;
  /** SOURCEs of material that is free to use: it is shown, but counts for nothing. */
  readonly ignore?: readonly string[];
}

export interface CompareOptions extends MatchOptions, PairSelection {}

export const freeWorks = async (options: MatchOptions): Promise<Work[]> =>
  options.ignore?.length ? loadWorks(options.ignore, options) : [];

async function oneWork(source: string, options: RunOptions): Promise<Work> {
  const works = await loadWorks([source], options);
  if (works.length === 1) return works[0]!;
  throw new InputError(
    `${source} holds ${works.length} works. Name one, such as "${works[0]!.id}", or use scan.`,
  );
}

/** Compares two works. `a` is the query: the song that may have borrowed. */
export async function compare(
  a: string,
  b: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const method = await loadMethod(options.method);
  const [ours, theirs] = [await oneWork(a, options), await oneWork(b, options)];
  return comparePair(method, ours, theirs, await freeWorks(options), options);
}
