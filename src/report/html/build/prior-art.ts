// Prior art, cut down to what the page draws.
import type { RunOptions } from "../../../base/run.ts";
import type { PriorArt } from "../../../commands/prior-art.ts";
import type { PairSide } from "../../../match/beside/stretches.ts";
import type { Work } from "../../../sources/works.ts";
import { ownHolders, priorArtFinding } from "../../prior-art.ts";
import type { ShownPriorArt } from "../model.ts";
import { packAligned, packSpan } from "../pack.ts";
import { worksOf } from "./works.ts";

/** So many holders of a stretch can be seen and heard. */
const MOST_SHOWN = 5;

/** `sources` has the work behind each of those shown. */
export async function shownPriorArt(
  art: PriorArt,
  pair: Record<PairSide, Work>,
  options: RunOptions,
): Promise<{ shown: ShownPriorArt; sources: Work[] }> {
  const { stretches, searchedWith, in: searched } = art.priorArtSearch;
  const versions = new Set(art.priorArt.flatMap(({ work, versionOf }) => (versionOf ? work : [])));
  const chosen = stretches.map(({ holders }) => {
    // The earliest version of either song is shown, however many works precede it.
    const first = holders.slice(0, MOST_SHOWN);
    const version = holders.find(({ work }) => versions.has(work));
    return version && !first.includes(version) ? first.with(-1, version) : first;
  });
  const ids = new Set(chosen.flat().map(({ work }) => work));
  const workOf = await worksOf(searched, [...ids], options);
  const works = art.priorArt.filter(({ work }) => ids.has(work));
  const shown = {
    finding: priorArtFinding(art),
    searchedWith,
    works: works.map(({ work, versionOf, passages }) => ({
      versionOf,
      ...packAligned(pair[searchedWith], workOf(work), passages),
    })),
    stretches: stretches.map((stretch, s) => ({
      ...stretch,
      query: packSpan(pair.query.song, stretch.query),
      source: packSpan(pair.source.song, stretch.source),
      holders: chosen[s]!,
      total: stretch.holders.length,
      addsHolders: ownHolders(stretch, stretches).length > 0,
    })),
  };
  return { shown, sources: works.map(({ work }) => workOf(work)) };
}
