// A scan for the terminal: one query's hits, or a batch's tracks.
import { uncheckedIn } from "../base/account.ts";
import type { Hit, Scan } from "../commands/scan.ts";
import { LEVELS } from "../match/score/significance.ts";
import { howChecked, qualified, uncheckedLines } from "./account.ts";
import {
  batchFinding,
  leadingHit,
  limitOf,
  remarksOn,
  STATE_NAMES,
  sharedIn,
  type Track,
  tracksOf,
} from "./batch.ts";
import { shareText } from "./beside.ts";
import { phraseLines } from "./harmony.ts";
import { workText } from "./metadata.ts";
import { type Paint, paintLevel, plain } from "./paint.ts";
import { closing, ignoredLines, numbered, passageLines } from "./passages.ts";
import { backgroundsOf, NEAREST, scanFinding, scanHeadline } from "./scan-words.ts";
import { table } from "./table.ts";
import { plural, printable } from "./text.ts";
import {
  bars,
  capital,
  fileName,
  otherSound,
  pairFinding,
  searchOdds,
  selection,
  shift,
  shortOdds,
} from "./words.ts";

export interface ScanTextOptions {
  readonly top?: number;
  /** Every track's hits, and more of each hit. */
  readonly details?: boolean;
  /** Hits at chance were asked for, and a batch's rows do not show those. */
  readonly all?: boolean;
}

/** So many hits are spelled out, with so many passages each. `compare` shows them all. */
const IN_FULL = { brief: { hits: 3, passages: 1 }, details: { hits: Infinity, passages: 3 } };

const blocks = (all: readonly (string | false)[]) => all.filter(Boolean).join("\n\n");
const bracketed = (remarks: readonly string[]) =>
  remarks.length ? ` [${remarks.join("; ")}]` : "";

/** Each row begins with its level. Colour goes on after the columns are measured. */
function levelTable(head: string[], rows: string[][], paint: Paint): string {
  const [heading, ...lines] = table([head, ...rows]).split("\n");
  const painted = lines.map((line, i) => {
    const level = LEVELS.find((each) => each === rows[i]![0]);
    return level ? paintLevel(paint, level) + line.slice(level.length) : line;
  });
  return [paint("dim", heading!), ...painted].join("\n");
}

function ranking(hits: readonly Hit[], paint: Paint): string {
  const rows = hits.map((hit) => {
    const [best] = hit.passages;
    const where = best
      ? [
          bars(best.query),
          bars(best.source),
          `${best.kind === "sound" ? "as sound, " : ""}${shift(best)}`,
        ]
      : ["", "", ""];
    return [
      hit.level,
      shortOdds(hit),
      ...(hit.identical ? ["all", "all", "unchanged"] : where),
      workText(hit.work, hit.metadata) + bracketed(remarksOn(hit)),
    ];
  });
  return levelTable(["Level", "By chance", "In A", "In the work", "A has it", "Work"], rows, paint);
}

function detail(hit: Hit, paint: Paint, { details }: ScanTextOptions): string {
  const { passages } = IN_FULL[details ? "details" : "brief"];
  const shown = hit.passages
    .slice(0, passages)
    .map((each, i) => passageLines(each, paint, i === 0));
  const more = hit.passages.length - shown.length;
  const work = paint("bold", printable(workText(hit.work, hit.metadata, true)));
  const indented = (lines: readonly string[]) => lines.map((line) => `   ${line}`);
  // A passage of melody says for itself what is alike.
  const isSaid = hit.level !== "same" && hit.passages[0]?.kind !== "sound";
  return [
    `B  ${work}: ${paintLevel(paint, hit.level)}${details ? `, score ${hit.score.toFixed(2)}` : ""}`,
    ...indented([...(isSaid ? [] : [pairFinding(hit, "A", "B")]), ...otherSound(hit)]),
    numbered(shown, "   "),
    ...indented([...shareText(hit), ...phraseLines(hit.words.slice(0, passages))]),
    more > 0 ? `   And ${plural(more, "more passage")}; compare lists them.` : "",
  ]
    .filter(Boolean)
    .join("\n");
}

const beyondChance = ({ hits }: Scan) => hits.filter(({ level }) => level !== "chance");

/** A decision needs no evidence again, and identical works have none to show. */
const toSpellOut = (scan: Scan, { details }: ScanTextOptions) =>
  beyondChance(scan)
    .filter(({ decision, identical }) => !identical && (details || decision !== "cleared"))
    .slice(0, IN_FULL[details ? "details" : "brief"].hits);

function scanText(scan: Scan, gaps: string[], paint: Paint, options: ScanTextOptions): string {
  const { query, level, hits, ignored, selected } = scan;
  const best = leadingHit(hits);
  const nearest = best
    ? []
    : scan.nearest.filter(({ work }) => !hits.some((hit) => hit.work === work));
  const name = best && `“${best.metadata?.title ?? fileName(best.work)}”`;
  const headline = printable(scanHeadline(scan, "A", best, name));
  const isFound = level && level !== "chance";
  return blocks([
    [
      `A  ${paint("bold", printable(query))}`,
      selected && `Searched for: ${printable(selection(selected, "A"))}.`,
      // Where there is no hit, the count of works says so.
      isFound
        ? `${paintLevel(paint, level, capital(level))}. ${headline}`
        : (best || !level) && headline,
      isFound && !best!.identical && searchOdds(best!),
      scanFinding(scan, hits, options.top ?? Infinity, "--top"),
      ...gaps,
    ]
      .filter(Boolean)
      .join("\n"),
    hits.length > 0 && ranking(hits, paint),
    ...toSpellOut(scan, options).map((hit) => detail(hit, paint, options)),
    nearest.length > 0 && `${NEAREST}\n${ranking(nearest, paint)}`,
    ignoredLines(ignored).join("\n"),
  ]);
}

function trackRow(track: Track<Hit>): string[] {
  const { query, state, hit, more, gap } = track;
  if (!hit) return [STATE_NAMES[state], query, "", "", "", "", limitOf(track)];
  const why = gap ? [howChecked(gap).toLowerCase()] : [];
  const others = more ? ` and ${plural(more, "more hit")}` : "";
  const best = workText(fileName(hit.work), hit.metadata) + bracketed([...remarksOn(hit), ...why]);
  return [STATE_NAMES[state], query, shortOdds(hit), ...sharedIn(hit), best + others];
}

const BATCH_HEAD = [
  "Level",
  "Track",
  "By chance",
  "Shares",
  "In the track",
  "In the hit",
  "Best hit",
];

export function scansText(
  scans: readonly Scan[],
  paint: Paint = plain,
  options: ScanTextOptions = {},
): string {
  const unchecked = uncheckedIn(scans);
  const tracks = tracksOf(scans, unchecked);
  const isBatch = tracks.length > 1;
  const isSummary = isBatch && !options.details && !options.all;
  const inFull = isSummary ? [] : tracks.flatMap(({ scan }) => scans[scan!] ?? []);
  const sketched = inFull
    .flatMap((scan) => toSpellOut(scan, options))
    .some(({ passages }) => passages[0]?.pairs.length);
  const searched = scans.reduce((most, scan) => Math.max(most, scan.searched), 0);
  const sources = unchecked.filter(({ side }) => side !== "query");
  const summary = () => [
    [
      paint("bold", qualified(batchFinding(tracks), unchecked)),
      ...uncheckedLines(sources).slice(1),
      `${capital(plural(searched, "work"))} searched. This clears nothing outside them.`,
    ].join("\n"),
    levelTable(BATCH_HEAD, tracks.map(trackRow), paint),
    isSummary && paint("dim", "--details gives each track's hits, and --html plays them."),
  ];
  return blocks([
    ...(isBatch ? summary() : []),
    ...inFull.map((scan) =>
      scanText(scan, isBatch ? [] : uncheckedLines(unchecked, paint), paint, options),
    ),
    closing(backgroundsOf(scans), sketched, paint),
  ]);
}
