// The report of `scan`.

import { uncheckedIn } from "../../../base/account.ts";
import { DEFAULT_TOP } from "../../../base/run.ts";
import type { QueryHits, Scan, ScanOptions } from "../../../commands/scan.ts";
import { provenanceOf } from "../../../sources/account.ts";
import { count, plural } from "../../text.ts";
import { pairFinding, scanFinding, selection } from "../../words.ts";
import type { ScanReport, ShownScan } from "../model.ts";
import { packHit } from "../pack.ts";
import { countHolders } from "./chord-holders.ts";
import { shownQuery } from "./matches.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { addRecordings } from "./recordings.ts";
import { withPart, worksOf } from "./works.ts";

function headline(scans: readonly Scan[], [shown]: readonly ShownScan[]): string {
  const hasHit = ({ hits }: Scan) => hits.some(({ level }) => level !== "chance");
  if (scans.length > 1) {
    const found = scans.filter(hasHit).length;
    return `${count(found)} of ${plural(scans.length, "song")} ${found === 1 ? "has" : "have"} a hit beyond chance.`;
  }
  const { selected } = scans[0]!;
  const name = `“${shown!.query.tune.name}”`;
  const best = shown!.hits.find(({ level }) => level !== "chance");
  return best
    ? pairFinding(best, name, `“${best.tune.name}”`, selected && { query: selected })
    : `Nothing searched resembles ${selection(selected, name)} more than chance explains.`;
}

export async function shownScans(
  scans: readonly QueryHits[],
  queries: readonly string[],
  options: ScanOptions,
): Promise<ShownScan[]> {
  const queryOf = await worksOf(
    queries,
    scans.map(({ query }) => query),
    options,
  );
  const found = scans.flatMap(({ hits, nearest }) => [...hits, ...nearest].map(({ work }) => work));
  const sourceOf = await worksOf(options.in, found, options);
  const shown = scans.map((each) => {
    const query = withPart(queryOf(each.query), options.part);
    const nearest = each.nearest.filter(({ work }) => !each.hits.some((hit) => hit.work === work));
    return {
      query: shownQuery(query, [...each.hits, ...nearest], each.ignored, options),
      finding: scanFinding(each, options.top ?? DEFAULT_TOP),
      searched: each.searched,
      hits: each.hits.map((hit) => packHit(query, sourceOf(hit.work), hit)),
      nearest: nearest.map((hit) => packHit(query, sourceOf(hit.work), hit)),
    };
  });
  const leading = shown.flatMap(({ hits }) =>
    hits.flatMap(({ level, passages }) => (level === "chance" ? [] : passages.slice(0, 1))),
  );
  await countHolders(leading, options, options);
  await addRecordings(
    shown.flatMap(({ query: { tune }, hits, nearest }) =>
      [...hits, ...nearest].map((hit) => ({
        query: queryOf(tune.work),
        source: sourceOf(hit.tune.work),
        tune,
        hit,
      })),
    ),
  );
  return shown;
}

/** The evidence for a scan. It takes the arguments that `scan` was given. */
export async function scanReport(
  scans: readonly Scan[],
  queries: readonly string[],
  options: ScanOptions & ReportOptions,
): Promise<ScanReport> {
  const shown = await shownScans(scans, queries, options);
  // Each result names its own query, and the page the SOURCEs that they came from.
  const first = scans[0]!.provenance;
  const { inputs } = await provenanceOf({}, { query: queries }, options);
  const provenance = { ...first, inputs: [...inputs, ...first.inputs.slice(1)] };
  return {
    kind: "scan",
    title: `Scan of ${scans.length > 1 ? plural(scans.length, "song") : shown[0]!.query.tune.name}`,
    ...accountedFor(headline(scans, shown), { unchecked: uncheckedIn(scans), provenance }, options),
    scans: shown,
  };
}
