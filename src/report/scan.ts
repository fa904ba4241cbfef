import type { Hit, Scan } from "../catalogue/scan.ts";
import { bars, closing, ignoredLines, numbered, oneIn, passageLines, shift } from "./passages.ts";
import { table } from "./table.ts";
import { plural, printable } from "./text.ts";

/** Passages are spelled out for this many hits, and this many of each. `compare` shows them all. */
const HITS_IN_FULL = 3;
const PASSAGES_IN_FULL = 3;

function nameOf({ work, metadata }: Hit): string {
  const known = [metadata?.title, metadata?.artist, metadata?.year].filter(Boolean).join(", ");
  return known ? `${work} (${known})` : work;
}

const figure = (expect: number) =>
  expect < 1e-9
    ? "<1e-9"
    : expect < 0.001
      ? expect.toExponential(0)
      : String(Number(expect.toPrecision(2)));

function ranking(hits: readonly Hit[]): string {
  const rows = hits.map((hit, i) => {
    const [best] = hit.passages;
    const where = best ? [bars(best.query), bars(best.source), shift(best)] : ["", "", ""];
    return [i + 1, hit.level, hit.score.toFixed(2), figure(hit.expect), ...where, nameOf(hit)];
  });
  return table(
    [["", "Level", "Score", "Expect", "Query", "Source", "Shift", "Work"], ...rows],
    "rlrr",
  );
}

function detail(hit: Hit): string {
  const blocks = hit.passages
    .slice(0, PASSAGES_IN_FULL)
    .map((passage) => passageLines(passage, "the query", "this work"));
  const more = hit.passages.length - blocks.length;
  return [
    `${printable(nameOf(hit))}: ${hit.level}`,
    `  Chance gives a hit this good in ${oneIn(hit.expect)} searches of this size.`,
    numbered(blocks, "  "),
    more > 0 ? `  And ${plural(more, "more passage")}; compare lists them.` : "",
  ]
    .filter(Boolean)
    .join("\n");
}

function scanText({ query, hits, searched, ignored }: Scan): string {
  const found = hits.filter(({ level }) => level !== "chance");
  const works = plural(searched, "work");
  const heading = found.length
    ? `${plural(found.length, "hit")} among ${works} searched.`
    : `nothing beyond chance among ${works} searched. This clears nothing outside them.`;
  return [
    `${printable(query)}: ${heading}`,
    hits.length ? ranking(hits) : "",
    ...found.slice(0, HITS_IN_FULL).map(detail),
    ignoredLines(ignored, "the query").join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const scansText = (scans: readonly Scan[]): string =>
  [...scans.map(scanText), closing(scans[0]!.background)].join("\n\n");
