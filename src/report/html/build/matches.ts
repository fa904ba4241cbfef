// The report of `compare`.

import { identityOf } from "../../../base/work-id.ts";
import type { CompareOptions, Comparison, MatchOptions } from "../../../commands/compare.ts";
import { type Hit, scan } from "../../../commands/scan.ts";
import type { Ignored } from "../../../match/ignore.ts";
import type { Selection } from "../../../match/query.ts";
import { areVersions } from "../../../match/same-song/relation.ts";
import { sketchOf } from "../../../match/same-song/sketch.ts";
import type { Verdict } from "../../../match/verdict.ts";
import { provenanceOf } from "../../../sources/account.ts";
import type { Work } from "../../../sources/works.ts";
import { NO_MELODY } from "../../beside.ts";
import { NOT_COMPARED, pairFinding } from "../../words.ts";
import type { ComparisonReport, ShownQuery } from "../model.ts";
import { namedOf, packHit, packSelection, packSpan, packTune } from "../pack.ts";
import { countHolders } from "./chord-holders.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { addRecordings } from "./recordings.ts";
import { withPart, worksOf } from "./works.ts";

export interface ComparisonReportOptions extends CompareOptions, ReportOptions {
  /** SOURCEs to search for other works that have the shared passages. */
  readonly priorArt?: readonly string[];
}

/** Besides the whole query, this many of its passages are each searched for alone. */
const PASSAGES_SEARCHED = 3;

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

/** The other works that have any of a comparison's passages, each with all that it has. */
async function findPriorArt(
  result: Comparison,
  [query, source]: Work[],
  options: ComparisonReportOptions,
) {
  const { priorArt = [], barlines, column, threads, part, onProgress, pipes } = options;
  const common = { in: priorArt, barlines, column, threads, part, onProgress, pipes };
  const spans = result.passages.slice(0, PASSAGES_SEARCHED).map(({ query }) => query);
  const found = new Map<string, Hit>();
  let searched = 0;
  const alone = spans.map(
    ({ fromBar, toBar, fromSeconds, toSeconds }): Selection =>
      fromBar === null ? { time: [fromSeconds, toSeconds] } : { bars: [fromBar, toBar!] },
  );
  for (const stretch of [...alone, { bars: options.bars, time: options.time }]) {
    const [search] = await scan([result.query], { ...common, ...stretch });
    searched = search!.searched;
    for (const hit of search!.hits) {
      const first = found.get(hit.work);
      found.set(
        hit.work,
        first ? { ...first, passages: [...first.passages, ...hit.passages] } : hit,
      );
    }
  }
  const workOf = await worksOf(priorArt, [...found.keys()], options);
  const sketches = [query!, source!].map(({ song }) => sketchOf(song));
  const isCopy = ({ work }: Hit) =>
    sketches.some((sketch) => areVersions(sketchOf(workOf(work).song), sketch));
  const hits = [...found.values()].filter(
    ({ work }) => identityOf(workOf(work)) !== identityOf(source!),
  );
  const copies = hits.filter(isCopy).map(({ work }) => namedOf(workOf(work)));
  return { searched, workOf, copies, hits: hits.filter((hit) => !isCopy(hit)) };
}

/** The evidence for a comparison. It takes the options that `compare` was given. */
export async function comparisonReport(
  result: Comparison,
  options: ComparisonReportOptions = {},
): Promise<ComparisonReport> {
  const pair = [result.query, result.source];
  const [query, source] = await Promise.all(
    [options.part, options.sourcePart].map(async (part, i) => {
      const workOf = await worksOf([pair[i]!], [pair[i]!], options);
      return withPart(workOf(pair[i]!), part);
    }),
  );
  const wanted = options.priorArt?.length && result.passages.length;
  const prior = wanted ? await findPriorArt(result, [query!, source!], options) : undefined;
  const [a, b] = [namedOf(query!).name, namedOf(source!).name];
  const { level } = result;
  const [ours, theirs] = a === b ? ["A", "B"] : [`“${a}”`, `“${b}”`];
  const uncompared = result.chordsAlone ? NO_MELODY : NOT_COMPARED;
  const finding = level
    ? pairFinding({ ...result, level }, ours, theirs, result.selected)
    : uncompared;
  const { inputs } = await provenanceOf({}, { priorArt: options.priorArt }, options);
  const provenance = { ...result.provenance, inputs: [...result.provenance.inputs, ...inputs] };
  const report: ComparisonReport = {
    kind: "compare",
    title: `Comparison of ${a} with ${b}`,
    ...accountedFor(finding, { ...result, provenance }, options),
    query: shownQuery(query!, [result, ...(prior?.hits ?? [])], result.ignored, options),
    source: {
      ...packHit(query!, source!, { ...result, level: result.level ?? "chance" }),
      ...packSelection(source!.song, result.selected?.source),
    },
    expectIsBound: result.expectIsBound,
    identity: result.identity,
    chordsAlone: result.chordsAlone,
    isCompared: result.level !== null,
    progressions: structuredClone(result.progressions),
    priorArt: prior && {
      searched: prior.searched,
      copies: prior.copies,
      hits: prior.hits.map((hit) => packHit(query!, prior.workOf(hit.work), hit)),
    },
  };
  if (options.priorArt?.length) {
    const shown = [
      ...report.source.passages.slice(0, PASSAGES_SEARCHED),
      ...(report.progressions ?? []),
    ];
    await countHolders(shown, options.priorArt, options);
  }
  await addRecordings([
    { query: query!, source: source!, tune: report.query.tune, hit: report.source },
  ]);
  return report;
}
