// The reports of `compare` and `scan`.

import { DEFAULT_TOP } from "../../../base/run.ts";
import { identityOf } from "../../../base/work-id.ts";
import type { CompareOptions, MatchOptions } from "../../../commands/compare.ts";
import type { ScanOptions } from "../../../commands/scan.ts";
import { type Hit, type Scan, scan } from "../../../commands/scan.ts";
import type { Comparison } from "../../../match/compare.ts";
import type { Ignored } from "../../../match/ignore.ts";
import type { Selection } from "../../../match/query.ts";
import { areVersions } from "../../../match/same-song/relation.ts";
import { sketchOf } from "../../../match/same-song/sketch.ts";
import type { Verdict } from "../../../match/verdict.ts";
import { songNumbers } from "../../../search/versions/index.ts";
import type { Work } from "../../../sources/works.ts";
import { NO_MELODY } from "../../beside.ts";
import { count, plural } from "../../text.ts";
import { pairFinding, scanFinding, selection } from "../../words.ts";
import type { ComparisonReport, ScanReport, ShownQuery } from "../model.ts";
import { namedOf, packHit, packSelection, packSpan, packTune } from "../pack.ts";
import { countHolders } from "./chord-holders.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { addRecordings } from "./recordings.ts";
import { withPart, worksOf } from "./works.ts";

export interface ComparisonReportOptions extends CompareOptions, ReportOptions {
  /** SOURCEs to search for other works that have the shared passages. */
  readonly priorArt?: readonly string[];
}

/** Besides the whole query, this many of its passages are each searched for alone. */
const PASSAGES_SEARCHED = 3;

function shownQuery(
  work: Work,
  hits: readonly Verdict[],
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

const matchSettings = (result: Comparison | Scan, options: MatchOptions) => ({
  Method: result.method,
  Background: result.background,
  "Bars of A": options.bars,
  "Seconds of A": options.time,
  "Part of A": options.part,
});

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
  const settings = {
    "Bars of B": options.sourceBars,
    "Seconds of B": options.sourceTime,
    "Part of B": options.sourcePart,
  };
  const report: ComparisonReport = {
    kind: "compare",
    title: `Comparison of ${a} with ${b}`,
    finding: result.chordsAlone
      ? NO_MELODY
      : a === b
        ? pairFinding(result, "A", "B", result.selected)
        : pairFinding(result, `“${a}”`, `“${b}”`, result.selected),
    notices: options.notices ?? [],
    query: shownQuery(query!, [result, ...(prior?.hits ?? [])], result.ignored, options),
    source: {
      ...packHit(query!, source!, result),
      ...packSelection(source!.song, result.selected?.source),
    },
    identity: result.identity,
    chordsAlone: result.chordsAlone,
    progressions: structuredClone(result.progressions),
    priorArt: prior && {
      searched: prior.searched,
      copies: prior.copies,
      hits: prior.hits.map((hit) => packHit(query!, prior.workOf(hit.work), hit)),
    },
    provenance: await provenanceOf(
      { ...matchSettings(result, options), ...settings },
      {
        A: [result.query],
        B: [result.source],
        Ignored: options.ignore,
        Model: options.model,
        "Prior art": options.priorArt,
      },
      options,
    ),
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

function headline(scans: readonly Scan[], nameOf: (id: string) => string): string {
  const hasHit = ({ hits }: Scan) => hits.some(({ level }) => level !== "chance");
  if (scans.length > 1) {
    const found = scans.filter(hasHit).length;
    return `${count(found)} of ${plural(scans.length, "song")} ${found === 1 ? "has" : "have"} a hit beyond chance.`;
  }
  const { query, hits, selected } = scans[0]!;
  const best = hits.find(({ level }) => level !== "chance");
  return best
    ? pairFinding(
        best,
        `“${nameOf(query)}”`,
        `“${nameOf(best.work)}”`,
        selected && { query: selected },
      )
    : `Nothing searched resembles ${selection(selected, `“${nameOf(query)}”`)} more than chance explains.`;
}

/** A number for each hit that its versions share. Those of the query have 0. */
function songsOf(query: Work, hits: readonly Hit[], sourceOf: (id: string) => Work): number[] {
  const works = [query, ...hits.map(({ work }) => sourceOf(work))];
  const numbers = songNumbers(works.map(({ song }) => sketchOf(song)));
  return hits.map(({ level }, h) => (level === "same" ? 0 : numbers[h + 1]!));
}

/** The evidence for a scan. It takes the arguments that `scan` was given. */
export async function scanReport(
  scans: readonly Scan[],
  queries: readonly string[],
  options: ScanOptions & ReportOptions,
): Promise<ScanReport> {
  const queryOf = await worksOf(
    queries,
    scans.map(({ query }) => query),
    options,
  );
  const found = scans.flatMap(({ hits, nearest }) => [...hits, ...nearest].map(({ work }) => work));
  const sourceOf = await worksOf(options.in, found, options);
  const nameOf = (id: string) => namedOf(id === scans[0]!.query ? queryOf(id) : sourceOf(id)).name;
  const report: ScanReport = {
    kind: "scan",
    title: `Scan of ${scans.length > 1 ? plural(scans.length, "song") : nameOf(scans[0]!.query)}`,
    finding: headline(scans, nameOf),
    notices: options.notices ?? [],
    scans: scans.map((each) => {
      const query = withPart(queryOf(each.query), options.part);
      const nearest = each.nearest.filter(
        ({ work }) => !each.hits.some((hit) => hit.work === work),
      );
      const songs = songsOf(query, each.hits, sourceOf);
      return {
        query: shownQuery(query, [...each.hits, ...nearest], each.ignored, options),
        finding: scanFinding(each, options.top ?? DEFAULT_TOP),
        searched: each.searched,
        hits: each.hits.map((hit, h) => ({
          ...packHit(query, sourceOf(hit.work), hit),
          song: songs[h],
        })),
        nearest: nearest.map((hit) => packHit(query, sourceOf(hit.work), hit)),
      };
    }),
    provenance: await provenanceOf(
      {
        ...matchSettings(scans[0]!, options),
        "Most hits": options.top ?? DEFAULT_TOP,
        "Chance hits kept": options.all,
        Exhaustive: options.exhaustive,
        "Dated before": options.before,
      },
      { Query: queries, Searched: options.in, Ignored: options.ignore, Model: options.model },
      options,
    ),
  };
  const leading = report.scans.flatMap(({ hits }) =>
    hits.flatMap(({ level, passages }) => (level === "chance" ? [] : passages.slice(0, 1))),
  );
  await countHolders(leading, options.in, options);
  await addRecordings(
    report.scans.flatMap(({ query: { tune }, hits, nearest }) =>
      [...hits, ...nearest].map((hit) => ({
        query: queryOf(tune.work),
        source: sourceOf(hit.tune.work),
        tune,
        hit,
      })),
    ),
  );
  return report;
}
