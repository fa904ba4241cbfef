// The report of `scan`.

import { uncheckedIn } from "../../../base/account.ts";
import { DEFAULT_TOP } from "../../../base/run.ts";
import type { Scan, ScanOptions } from "../../../commands/scan.ts";
import { nearestShown } from "../../../commands/scan-hits.ts";
import { provenanceOf } from "../../../sources/account.ts";
import { leadingHit } from "../../batch.ts";
import { backgroundsOf } from "../../scan-words.ts";
import { plural } from "../../text.ts";
import type { ScanReport, ShownScan } from "../model.ts";
import { packHit } from "../pack.ts";
import { shownHeadline, shownTracks } from "../shown-scans.ts";
import { countHolders } from "./chord-holders.ts";
import { shownQuery } from "./matches.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { addRecordings } from "./recordings.ts";
import { withPart, worksOf } from "./works.ts";

async function shownScans(
  all: readonly Scan[],
  queries: readonly string[],
  options: ScanOptions,
): Promise<ShownScan[]> {
  const scans = all.map((scan) => {
    const nearest = scan.nearest.filter(({ work }) => !scan.hits.some((hit) => hit.work === work));
    return {
      ...scan,
      nearest: nearest.slice(0, nearestShown(!!leadingHit(scan.hits), all.length)),
    };
  });
  const queryOf = await worksOf(
    queries,
    scans.map(({ query }) => query),
    options,
  );
  const found = scans.flatMap(({ hits, nearest }) => [...hits, ...nearest].map(({ work }) => work));
  const sourceOf = await worksOf(options.in, found, options);
  const shown = scans.map((each) => {
    const query = withPart(queryOf(each.query), options.part);
    const { nearest, content, level, selected, searched, tuneless, bySoundAlone } = each;
    return {
      query: shownQuery(query, [...each.hits, ...nearest], each.ignored, options),
      content,
      level,
      selected,
      searched,
      tuneless,
      bySoundAlone,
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
  const unchecked = uncheckedIn(scans);
  const tracks = shownTracks(shown, unchecked);
  // Each result names its own query, and the page the SOURCEs that they came from.
  const first = scans[0]!.provenance;
  const { inputs } = await provenanceOf({}, { query: queries }, options);
  const settings = { ...first.settings, background: backgroundsOf(scans) };
  const provenance = { ...first, settings, inputs: [...inputs, ...first.inputs.slice(1)] };
  return {
    kind: "scan",
    title: `Scan of ${tracks.length > 1 ? plural(tracks.length, "track") : shown[0]!.query.tune.name}`,
    ...accountedFor(shownHeadline(shown, tracks), { unchecked, provenance }, options),
    top: options.top ?? DEFAULT_TOP,
    scans: shown,
  };
}
