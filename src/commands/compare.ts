import type { Accounted } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitAddress } from "../catalogue/address.ts";
import {
  comparePair,
  type Comparison as PairResult,
  type PairSelection,
} from "../match/compare.ts";
import { methodsOf } from "../match/methods.ts";
import type { Selection } from "../match/query.ts";
import { NO_PEAKS } from "../music/recording.ts";
import { isRecording } from "../music/song.ts";
import { Account } from "../sources/account.ts";
import { loadWorks, type Work } from "../sources/works.ts";
import { chosenMethod, type MethodChoice } from "./method.ts";
import type { PriorArt, PriorArtOptions } from "./prior-art.ts";

export interface MatchOptions extends RunOptions, Selection, MethodChoice {
  /** SOURCEs of material that is free to use: it is shown, but counts for nothing. */
  readonly ignore?: readonly string[];
}

export interface CompareOptions extends MatchOptions, PairSelection, PriorArtOptions {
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
    hashed: true,
  });
  // The result names a catalogue's work by its address, which leads to it again.
  if (works.length === 1) return splitAddress(source) ? { ...works[0]!, id: source } : works[0]!;
  throw new InputError(
    `${source} holds ${works.length} works. Name one, such as "${works[0]!.id}", or use scan.`,
  );
}

/** What `compare` and `scan` both record of their options. */
export const matchSettings = (
  { method, background }: Pick<PairResult, "method" | "background">,
  { bars, time, part }: Selection,
) => ({ method, background, ...(bars && { bars }), ...(time && { time }), ...(part && { part }) });

/** Enters a recording that cannot be compared by sound. */
export function noteIfPeakless(
  { id, song }: Pick<Work, "id" | "song">,
  { onSkip }: RunOptions,
): void {
  if (isRecording(song) && !song.piece.recording!.peaks)
    onSkip?.({ work: id, reason: NO_PEAKS, partial: true });
}

export interface Comparison extends PairResult, Accounted, Partial<PriorArt> {}

/** Compares two works. `a` is the query: the song that may have borrowed. */
export async function compare(
  a: string,
  b: string,
  given: CompareOptions = {},
): Promise<Comparison> {
  const account = new Account(given);
  const { options } = account;
  const { priorArt, before } = options;
  if (before !== undefined && !priorArt?.length)
    throw new InputError("--before goes with --prior-art");
  const methods = methodsOf(await chosenMethod(options));
  const ours = await oneWork(a, account.side("query"));
  const theirs = await oneWork(b, account.side("source"));
  if (isRecording(theirs.song)) noteIfPeakless(ours, account.side("query"));
  if (isRecording(ours.song)) noteIfPeakless(theirs, account.side("source"));
  const result = await comparePair(methods, ours, theirs, await freeWorks(options), options);
  for (const { side, ...gap } of result.unchecked) account.add(side, gap);
  const pair = { query: ours, source: theirs };
  const art = priorArt?.length
    ? await (await import("./prior-art.ts")).priorArtOf(
        result,
        pair,
        methods,
        account.side("source"),
      )
    : undefined;
  const { sourceBars, sourceTime, sourcePart, ignore, model } = options;
  const settings = {
    ...matchSettings(result, options),
    sourceBars,
    sourceTime,
    sourcePart,
    before,
  };
  for (const { id, sha256 } of [ours, theirs]) options.hashes.set(id, { sha256: sha256! });
  const inputs = { a: ours.id, b: theirs.id, ignore, model, priorArt };
  return { ...result, ...art, ...(await account.close(settings, inputs)) };
}
