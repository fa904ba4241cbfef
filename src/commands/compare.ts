import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitAddress } from "../catalogue/address.ts";
import { type Comparison, comparePair, type PairSelection } from "../match/compare.ts";
import { methodsOf } from "../match/methods.ts";
import type { Selection } from "../match/query.ts";
import { loadWorks, type Work } from "../sources/works.ts";
import { chosenMethod, type MethodChoice } from "./method.ts";

export interface MatchOptions extends RunOptions, Selection, MethodChoice {
  /** SOURCEs of material that is free to use: it is shown, but counts for nothing. */
  readonly ignore?: readonly string[];
}

export interface CompareOptions extends MatchOptions, PairSelection {
  /** Catalogues that hold the works whose files are gone. */
  readonly in?: readonly string[];
}

export const freeWorks = async (options: MatchOptions): Promise<Work[]> =>
  options.ignore?.length
    ? loadWorks(options.ignore, { ...options, recordings: true, drumsAlone: true })
    : [];

export async function oneWork(typed: string, options: CompareOptions): Promise<Work> {
  const source = options.in?.length
    ? await (await import("../sources/locate.ts")).locate(typed, options.in)
    : typed;
  const works = await loadWorks([source], {
    ...options,
    recordings: true,
    chordsAlone: true,
    drumsAlone: true,
  });
  // The result names a catalogue's work by its address, which leads to it again.
  if (works.length === 1) return splitAddress(source) ? { ...works[0]!, id: source } : works[0]!;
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
  const methods = methodsOf(await chosenMethod(options));
  const [ours, theirs] = [await oneWork(a, options), await oneWork(b, options)];
  return comparePair(methods, ours, theirs, await freeWorks(options), options);
}
