// What `compare --prior-art` adds to a comparison.
import { InputError } from "../base/errors.ts";
import { groupBy } from "../base/group.ts";
import type { RunOptions } from "../base/run.ts";
import type { Metadata } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { PassageInFull } from "../match/beside/in-full.ts";
import { heldSpans, type PairSide, sharedIn } from "../match/beside/stretches.ts";
import type { Comparison } from "../match/compare.ts";
import type { WorkSpan } from "../match/explain/passage.ts";
import { ignoring } from "../match/ignore.ts";
import type { MethodId } from "../match/methods.ts";
import { select } from "../match/query.ts";
import { sketched } from "../match/same-song/versions.ts";
import { ratePair, verdictOn } from "../match/verdict.ts";
import { isRecording } from "../music/song.ts";
import { byYear, type Holder, holderOf } from "../search/commonness.ts";
import { byPath } from "../search/leaders.ts";
import { type Holding, searchPriorArt, stretchesOf } from "../search/prior-art.ts";
import { ownOf } from "../search/scope.ts";
import { withShards } from "../search/shards.ts";
import type { Work } from "../sources/works.ts";

export interface PriorArtOptions extends RunOptions {
  /** SOURCEs to search for other works that hold the shared passages. */
  readonly priorArt?: readonly string[];
  /** Search only those of them that are dated before this year. */
  readonly before?: number;
}

export interface PriorWork extends Holder {
  readonly metadata?: Metadata;
  /** Whether it is dated before the source or, where that has no year, before `before`. Null if unknown. */
  readonly earlier: boolean | null;
  /** Its notes were taken away for `remains`: it is not known to be later, nor an undated version. */
  readonly takenAway: boolean;
  /** How many of the shared notes it has. */
  readonly notes: number;
  /** Its alignments, whose query is the song that was searched with. */
  readonly passages: PassageInFull[];
}

/** A shared passage or one of its phrases, and the works that hold it. */
export interface SharedStretch extends Record<PairSide, WorkSpan> {
  /** Its passage's place in the comparison's `passages`, from 0. */
  readonly passage: number;
  readonly isPhrase: boolean;
  /** How many notes agree in pitch in the two songs. */
  readonly notes: number;
  /** The earliest first. `alignment` is a place in the work's own `passages`. */
  readonly holders: (WorkSpan &
    Pick<Holder, "work" | "year"> & { notes: number; alignment: number })[];
  /** It has more holders than these. */
  readonly isCommon: boolean;
}

export interface PriorArtSearch {
  /** The SOURCEs. */
  readonly in: readonly string[];
  readonly before?: number;
  /** How many works were searched, the two songs aside; and how many `before` left out for having no year. */
  readonly searched: number;
  readonly undated: number;
  /** The song whose notes were searched for: the query, unless only the source is written. */
  readonly searchedWith: PairSide;
  /** The source's year, where it is known. */
  readonly sourceYear?: number;
  readonly stretches: SharedStretch[];
  /** The shared notes that no work which was taken away has, of how many; and the verdict on those alone. */
  readonly remains: { notes: number; of: number } & Pick<
    Comparison,
    "level" | "expect" | "expectIsBound"
  >;
}

export interface PriorArt {
  /** The other works that hold a shared passage or a phrase of one: the earliest first, the undated last. */
  readonly priorArt: PriorWork[];
  readonly priorArtSearch: PriorArtSearch;
}

export async function priorArtOf(
  result: Comparison,
  pair: Record<PairSide, Work>,
  methods: readonly MethodId[],
  options: PriorArtOptions,
): Promise<PriorArt> {
  const { passages, selected } = result;
  const { priorArt: sources = [], before } = options;
  const compared = {
    query: select(pair.query, selected?.query ?? {}, {}),
    source: select(pair.source, selected?.source ?? {}, {}),
  };
  const songs = {
    query: compared.query.whole ?? compared.query,
    source: compared.source.whole ?? compared.source,
  };
  // The shared notes are in both, and written ones are the surer query.
  const side = isRecording(songs.query) && !isRecording(songs.source) ? "source" : "query";
  const stretches = stretchesOf(passages, songs, side);
  const labels = { query: ownOf(pair.query), source: ownOf(pair.source) };
  const { searched, undated, holdings, common, source } = await withShards(
    sources,
    options,
    (shards) =>
      searchPriorArt(shards, {
        passages,
        stretches,
        songs,
        side,
        pair: labels,
        before,
      }),
  );
  if (undated && !searched && stretches.some(({ shared }) => shared.length))
    throw new InputError(
      `no work is dated before ${before}, and ${undated} have no year; index --metadata gives them one`,
    );

  const sourceYear = source?.metadata?.year ?? pair.source.metadata?.year;
  const sketches = { query: sketched(pair.query.song), source: sketched(pair.source.song) };
  const inOrder = (some: Holding[]) =>
    some.toSorted(
      (a, b) => byYear(a.work, b.work) || b.held.size - a.held.size || byPath(a.work, b.work),
    );
  const heldBy = (some: Holding[]) => new Set(some.flatMap(({ held }) => [...held]));
  const works = new Map(
    Array.from(
      groupBy(inOrder(holdings.flat()), ({ work }) => work),
      ([work, own]) => {
        const holder = holderOf(work, sketched(unpackSong(work.record)), sketches);
        const limit = sourceYear ?? before;
        const earlier = holder.year === null || limit === undefined ? null : holder.year < limit;
        const prior: PriorWork = {
          ...holder,
          metadata: work.metadata,
          earlier,
          takenAway: earlier ?? !(holder.versionOf && holder.year === null),
          notes: heldBy(own).size,
          passages: [...new Set(own.map(({ alignment }) => alignment))],
        };
        return [work, prior];
      },
    ),
  );

  const taken = holdings.flat().filter(({ work }) => works.get(work)!.takenAway);
  const held = heldBy(taken);
  const counted = passages.filter(({ ignored }) => !ignored);
  const query = ignoring(compared.query, [
    ...result.ignored,
    ...counted.flatMap((passage) => heldSpans(passage, held)),
    ...taken.flatMap(({ alignment }) => (alignment.kind === "sound" ? alignment.query : [])),
  ]);
  const { level, expect, expectIsBound } = taken.length
    ? await verdictOn(query, compared.source, await ratePair(methods, query, compared.source))
    : result;
  const of = sharedIn(counted.flatMap(({ pairs }) => pairs)).length;
  return {
    priorArt: [...works.values()],
    priorArtSearch: {
      in: sources,
      before,
      searched,
      undated,
      searchedWith: side,
      sourceYear,
      stretches: stretches.map((stretch, s) => {
        const { shared, ...where } = stretch;
        const holders = inOrder(holdings[s]!).map(({ work, alignment, held, place }) => {
          const { year, passages } = works.get(work)!;
          const alignedIn = passages.indexOf(alignment);
          return { work: work.id, year, ...place, notes: held.size, alignment: alignedIn };
        });
        return { ...where, notes: shared.length, holders, isCommon: common.has(stretch) };
      }),
      remains: { notes: of - held.size, of, level, expect, expectIsBound },
    },
  };
}
