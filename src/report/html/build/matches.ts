// The report of `compare`.

import {
  type CompareOptions,
  type Comparison,
  compare,
  type MatchOptions,
} from "../../../commands/compare.ts";
import type { Ignored } from "../../../match/ignore.ts";
import type { Verdict } from "../../../match/verdict.ts";
import type { Work } from "../../../sources/works.ts";
import { NO_MELODY, notableProgressions } from "../../beside.ts";
import { NOT_COMPARED, pairFinding } from "../../words.ts";
import type { ComparisonReport, ShownQuery } from "../model.ts";
import { namedOf, packHit, packSelection, packSpan, packTune } from "../pack.ts";
import { countHolders } from "./chord-holders.ts";
import { shownPriorArt } from "./prior-art.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { addRecordings } from "./recordings.ts";
import { withPart, worksOf } from "./works.ts";

export interface ComparisonReportOptions extends CompareOptions, ReportOptions {}

/** The chords under so many passages are looked for in the prior art. */
const PASSAGES_COUNTED = 3;

export function shownQuery(
  work: Work,
  hits: readonly Pick<Verdict, "passages">[],
  ignored: readonly Ignored[],
  options: MatchOptions,
): ShownQuery {
  const places = hits.flatMap(({ passages }) => passages.map(({ query }) => query));
  return {
    tune: packTune(work, places),
    ignored: ignored.map((span) => packSpan(work.song, span)),
    ...packSelection(work.song, options),
  };
}

/** The evidence for a comparison. It takes the options that `compare` was given. */
export async function comparisonReport(
  result: Comparison,
  options: ComparisonReportOptions = {},
): Promise<ComparisonReport> {
  // A caller may name the prior art here alone.
  if (options.priorArt?.length && !result.priorArt)
    return comparisonReport(await compare(result.query, result.source, options), options);
  const pair = [result.query, result.source];
  const [query, source] = await Promise.all(
    [options.part, options.sourcePart].map(async (part, i) => {
      const workOf = await worksOf([pair[i]!], [pair[i]!], options);
      return withPart(workOf(pair[i]!), part);
    }),
  );
  const works = { query: query!, source: source! };
  const { priorArt, priorArtSearch } = result;
  const prior =
    priorArt &&
    priorArtSearch &&
    (await shownPriorArt({ priorArt, priorArtSearch }, works, options));
  const [a, b] = [namedOf(query!).name, namedOf(source!).name];
  const { level } = result;
  const [ours, theirs] = a === b ? ["A", "B"] : [`“${a}”`, `“${b}”`];
  const uncompared = result.chordsAlone ? NO_MELODY : NOT_COMPARED;
  const finding = level
    ? pairFinding({ ...result, level }, ours, theirs, result.selected)
    : uncompared;
  const report: ComparisonReport = {
    kind: "compare",
    title: `Comparison of ${a} with ${b}`,
    ...accountedFor(finding, result, options),
    query: shownQuery(query!, [result], result.ignored, options),
    source: {
      ...packHit(query!, source!, { ...result, level: result.level ?? "chance" }),
      ...packSelection(source!.song, result.selected?.source),
    },
    identity: result.identity,
    chordsAlone: result.chordsAlone,
    isCompared: result.level !== null,
    progressions: structuredClone(notableProgressions(result)),
    priorArt: prior?.shown,
  };
  if (priorArtSearch) {
    const shown = [...report.source.passages.slice(0, PASSAGES_COUNTED), ...report.progressions!];
    await countHolders(shown, priorArtSearch, options);
  }
  const tunes = { query: report.query.tune, source: report.source.tune };
  const side = priorArtSearch?.searchedWith ?? "query";
  await addRecordings([
    { query: query!, source: source!, tune: report.query.tune, hit: report.source },
    ...(prior?.shown.works ?? []).map((hit, i) => ({
      query: works[side],
      source: prior!.sources[i]!,
      tune: tunes[side],
      hit,
    })),
  ]);
  return report;
}
