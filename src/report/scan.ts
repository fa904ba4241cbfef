import { uncheckedIn } from "../base/account.ts";
import type { Hit, Scan } from "../commands/scan.ts";
import { uncheckedLines } from "./account.ts";
import { shareText } from "./beside.ts";
import { phraseLines } from "./harmony.ts";
import { workText } from "./metadata.ts";
import { type Paint, paintLevel, plain } from "./paint.ts";
import { closing, ignoredLines, numbered, passageLines } from "./passages.ts";
import { soundFinding } from "./sound.ts";
import { table } from "./table.ts";
import { plural, printable } from "./text.ts";
import {
  bars,
  exactness,
  expectText,
  NEAREST,
  otherSound,
  sameMelody,
  scanFinding,
  searchOdds,
  selection,
  shift,
} from "./words.ts";

/** Passages are spelled out for this many hits, and this many of each. `compare` shows them all. */
const HITS_IN_FULL = 3;
const PASSAGES_IN_FULL = 3;

function ranking(hits: readonly Hit[], paint: Paint): string {
  const rows = hits.map((hit, i) => {
    const [best] = hit.passages;
    const where = best
      ? [
          bars(best.query),
          bars(best.source),
          `${best.kind === "sound" ? "as sound, " : ""}${shift(best)}`,
        ]
      : ["", "", ""];
    const exact = best && exactness(best) ? `${best.copiedNotes ?? best.exactRun} notes` : "";
    return [
      i + 1,
      hit.level,
      expectText(hit.expect),
      ...where,
      exact,
      workText(hit.work, hit.metadata),
    ];
  });
  const head = ["", "Level", "Expect", "In A", "In the work", "A has it", "Note for note", "Work"];
  // Colour goes on after the columns are measured.
  return table([head, ...rows], "rlr")
    .split("\n")
    .map((line, i) => {
      const level = hits[i - 1]?.level;
      return level ? line.replace(level, paintLevel(paint, level)) : paint("dim", line);
    })
    .join("\n");
}

function detail(hit: Hit, paint: Paint): string {
  const blocks = hit.passages
    .slice(0, PASSAGES_IN_FULL)
    .map((passage, i) => passageLines(passage, paint, i === 0));
  const more = hit.passages.length - blocks.length;
  return [
    `B  ${paint("bold", printable(workText(hit.work, hit.metadata, true)))}: ${paintLevel(paint, hit.level)}`,
    ...[
      soundFinding(hit, "A", "B") ??
        (hit.level === "same" && hit.sharesSound === false
          ? `They have ${sameMelody(hit)}.`
          : otherSound(hit)),
    ]
      .flat()
      .map((line) => `   ${line}`),
    `   ${searchOdds(hit.expect)} Score ${hit.score.toFixed(2)}.`,
    numbered(blocks, "   "),
    ...[...shareText(hit), ...phraseLines(hit.words.slice(0, PASSAGES_IN_FULL))].map(
      (line) => `   ${line}`,
    ),
    more > 0 ? `   And ${plural(more, "more passage")}; compare lists them.` : "",
  ]
    .filter(Boolean)
    .join("\n");
}

const beyondChance = ({ hits }: Scan) => hits.filter(({ level }) => level !== "chance");

function scanText(scan: Scan, paint: Paint, top: number): string {
  const { query, hits, ignored, selected } = scan;
  const nearest = scan.nearest.filter(({ work }) => !hits.some((hit) => hit.work === work));
  const narrowed = selected ? `Searched for: ${printable(selection(selected, "A"))}.\n` : "";
  return [
    `A  ${paint("bold", printable(query))}\n${narrowed}${scanFinding(scan, top, "--top")}`,
    hits.length ? ranking(hits, paint) : "",
    ...beyondChance(scan)
      .slice(0, HITS_IN_FULL)
      .map((hit) => detail(hit, paint)),
    nearest.length ? `${NEAREST}\n${ranking(nearest, paint)}` : "",
    ignoredLines(ignored).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function scansText(scans: readonly Scan[], paint: Paint = plain, top = Infinity): string {
  const sketched = scans.flatMap(beyondChance).some(({ passages }) => passages[0]?.pairs.length);
  const end = closing(scans[0]!.background, sketched, paint);
  const unchecked = uncheckedLines(uncheckedIn(scans), paint).join("\n");
  return [unchecked, ...scans.map((scan) => scanText(scan, paint, top)), end]
    .filter(Boolean)
    .join("\n\n");
}
