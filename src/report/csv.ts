// Results as tables for a spreadsheet.

import { type Unchecked, uncheckedIn } from "../base/account.ts";
import type { AnyAudit } from "../commands/audit/result.ts";
import type { Duplicates } from "../commands/dedupe/index.ts";
import type { Found } from "../commands/find/index.ts";
import type { Motifs } from "../commands/motifs.ts";
import type { PriorArt } from "../commands/prior-art.ts";
import type { Hit, Scan } from "../commands/scan.ts";
import type { Comparison } from "../match/compare.ts";
import { howChecked } from "./account.ts";
import { otherText, workText } from "./metadata.ts";
import { printable } from "./text.ts";
import { capital } from "./words.ts";

type Cell = string | number | boolean | null | undefined;

/**
 * A spreadsheet runs a cell that begins with one of these as a formula. Where it splits lines at
 * semicolons, as much of Europe's do, a cell also begins after each of those.
 */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = printable(value).replace(FORMULA, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function table(head: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const text = [head, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  // Without the mark, Excel takes anything but ASCII for the local code page.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

/** Adds the columns `unchecked` and `side`, and a row for each input that was not checked in full. */
function accountedTable(
  head: readonly string[],
  rows: readonly (readonly Cell[])[],
  unchecked: readonly Unchecked[],
): string {
  const gaps = unchecked.map(({ work, side, reason, partial }) => {
    const column = side === "query" && head.includes("query") ? "query" : "work";
    const named = head.map((name) => (name === column ? work : undefined));
    return [...named, `${howChecked({ partial })}: ${reason}`, side];
  });
  return table([...head, "unchecked", "side"], [...rows.map((row) => [...row, "", ""]), ...gaps]);
}

/** A page keeps this much of a hit too. */
type Tabled = Omit<Hit, "passages"> & {
  readonly passages: readonly Omit<Hit["passages"][number], "pairs">[];
};

interface Match {
  readonly query: string;
  readonly content?: string;
  readonly hit?: Tabled;
  readonly passage?: Tabled["passages"][number];
}

const MATCH: Record<string, (match: Match) => Cell> = {
  query: ({ query }) => query,
  work: ({ hit }) => hit?.work,
  title: ({ hit }) => hit?.metadata?.title,
  artist: ({ hit }) => hit?.metadata?.artist,
  year: ({ hit }) => hit?.metadata?.year,
  level: ({ hit }) => hit?.level,
  score: ({ hit }) => hit?.score,
  expect: ({ hit }) => hit?.expect,
  passage: ({ hit, passage }) => passage && hit!.passages.indexOf(passage) + 1,
  queryFromBar: ({ passage }) => passage?.query.fromBar,
  queryToBar: ({ passage }) => passage?.query.toBar,
  queryPart: ({ passage }) => passage?.query.part,
  sourceFromBar: ({ passage }) => passage?.source.fromBar,
  sourceToBar: ({ passage }) => passage?.source.toBar,
  sourcePart: ({ passage }) => passage?.source.part,
  semitones: ({ passage }) => passage?.semitones,
  stretch: ({ passage }) => passage?.stretch,
  notes: ({ passage }) => passage?.notes,
  equalPitches: ({ passage }) => passage?.equalPitches,
  equalRhythms: ({ passage }) => passage?.equalRhythms,
  ignored: ({ passage }) => passage?.ignored,
  others: ({ passage }) => passage?.others,
  queryFromSeconds: ({ passage }) => passage?.query.fromSeconds,
  queryToSeconds: ({ passage }) => passage?.query.toSeconds,
  sourceFromSeconds: ({ passage }) => passage?.source.fromSeconds,
  sourceToSeconds: ({ passage }) => passage?.source.toSeconds,
  otherMetadata: ({ hit }) => otherText(hit?.metadata),
  identity: ({ passage }) => passage?.identity,
  queryShare: ({ hit }) => hit?.share.query,
  sourceShare: ({ hit }) => hit?.share.source,
  copiedNotes: ({ passage }) => passage?.copiedNotes,
  queryTimes: ({ passage }) => passage && passage.query.repeats.length + 1,
  sourceTimes: ({ passage }) => passage && passage.source.repeats.length + 1,
  alsoIn: ({ passage }) =>
    passage?.alsoIn
      ?.map(({ work, year }) => workText(work, { year: year ?? undefined }))
      .join(" | "),
  kind: ({ passage }) => passage?.kind,
  tempo: ({ passage }) => passage?.tempo,
  earlierFile: ({ hit }) => hit?.earlierFile,
  decision: ({ hit }) => hit?.decision,
  note: ({ hit }) => hit?.note,
  queryContent: ({ content }) => content,
  workContent: ({ hit }) => hit?.content,
};

const matchTable = (matches: readonly Match[], unchecked: readonly Unchecked[]) =>
  accountedTable(
    Object.keys(MATCH),
    matches.map((match) => Object.values(MATCH).map((read) => read(match))),
    unchecked,
  );

const matchesOf = (query: string, hit: Tabled, content?: string): Match[] =>
  (hit.passages.length ? hit.passages : [undefined]).map((passage) => ({
    query,
    content,
    hit,
    passage,
  }));

/** One row for each passage, or one for the pair if it has none. `alsoIn` has a passage's prior art, that of its phrases too. */
export function comparisonCsv(result: Comparison & Partial<PriorArt>): string {
  const passages = result.passages.map((passage, i) => {
    const own = result.priorArtSearch?.stretches.filter(({ passage }) => passage === i);
    const ids = new Set(own?.flatMap(({ holders }) => holders.map(({ work }) => work)));
    return { ...passage, alsoIn: result.priorArt?.filter(({ work }) => ids.has(work)) };
  });
  const { query, source: work, level } = result;
  return matchTable(
    level ? matchesOf(query, { ...result, level, work, passages }) : [],
    result.unchecked,
  );
}

/** One row for each passage of each hit. A query without hits keeps a row, to show it was checked. */
export function scanCsv(
  scans: readonly (Pick<Scan, "query" | "content" | "unchecked"> & {
    readonly hits: readonly Tabled[];
  })[],
): string {
  const unchecked = uncheckedIn(scans);
  const named = new Set(unchecked.flatMap(({ work, side }) => (side === "query" ? work : [])));
  const matches = scans.flatMap(({ query, content, hits }) => {
    if (hits.length) return hits.flatMap((hit) => matchesOf(query, hit, content));
    return named.has(query) ? [] : { query, content };
  });
  return matchTable(matches, unchecked);
}

/** One row for each work that has the figure. */
export function findCsv({ hits, unchecked }: Found): string {
  const names = ["song", "fromBar", "toBar", "fromSeconds", "role", "semitones", "times"] as const;
  return accountedTable(
    ["work", "title", "artist", "year", ...names, "otherMetadata"],
    hits.map(({ work, metadata, ...hit }) => [
      work,
      metadata?.title,
      metadata?.artist,
      metadata?.year,
      ...names.map((name) => hit[name]),
      otherText(metadata),
    ]),
    unchecked,
  );
}

const BAR = ["work", "bar", "notes", "sameKey", "anyKey", "source", "sourceBar", "shift"] as const;
const COPY = ["work", "source", "kind", "level", "expect", "notes", "semitones"] as const;
const PLACE = ["fromBar", "toBar", "fromSeconds", "toSeconds", "part"] as const;

/** One row for each copied passage or, of an audit that was run with `perBar`, for each generated bar. */
export function auditCsv(given: AnyAudit | readonly AnyAudit[]): string {
  const results = [given].flat();
  const isOfBars = results.some(({ perBar }) => perBar);
  const head = isOfBars
    ? BAR
    : [...COPY, ...PLACE, ...PLACE.map((name) => `source${capital(name)}`), "share"];
  const rowsOf = ({ perBar = [], copiedPieces }: AnyAudit): Cell[][] =>
    isOfBars
      ? perBar.map((row) => BAR.map((name) => row[name]))
      : copiedPieces.flatMap(({ passages, share }) =>
          passages.map((copy) => [
            ...COPY.map((name) => copy[name]),
            ...[copy.place, copy.sourcePlace].flatMap((at) => PLACE.map((name) => at[name])),
            share,
          ]),
        );
  const set = ({ generated }: AnyAudit) => (generated === undefined ? [] : [generated]);
  return accountedTable(
    [...set(results[0]!).map(() => "set"), ...head],
    results.flatMap((result) => rowsOf(result).map((row) => [...set(result), ...row])),
    uncheckedIn(results),
  );
}

/** One row for each bar that has notes. */
export function motifsCsv(results: readonly Motifs[]): string {
  const rows = results.flatMap(({ work, bars, repeats, clusters, phrases }) => {
    const clusterOf = new Map(clusters.flatMap((each, i) => each.bars.map((bar) => [bar, i + 1])));
    const phrasesIn = (bar: number) =>
      phrases.flatMap(({ occurrences }, i) =>
        occurrences.some(({ fromBar, toBar }) => fromBar <= bar && bar <= toBar) ? i + 1 : [],
      );
    return bars.map((bar, i) => [
      work,
      bar,
      repeats[i],
      clusterOf.get(bar),
      phrasesIn(bar).join(" "),
    ]);
  });
  return table(["work", "bar", "repeats", "cluster", "phrases"], rows);
}

/** One row for each work that has another version. Between two sets, none is the one to keep. */
export const dedupeCsv = ({ members, leaks, unchecked }: Duplicates): string =>
  accountedTable(
    ["group", "work", leaks ? "leaked" : "keep", "set"],
    members.map(({ group, work, set }, i) => {
      const mark = leaks ? set === "source" : members[i - 1]?.group !== group;
      return [group, work, mark, set];
    }),
    unchecked,
  );
