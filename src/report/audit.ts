import type { Audit, BarFigures, ModelMeasures, SetFigures } from "../commands/audit/result.ts";
import type { Figures } from "../originality/figures.ts";
import { modelRows } from "./model-measures.ts";
import { table } from "./table.ts";
import { count, plural } from "./text.ts";
import { AUDIT_KEY } from "./words.ts";

const percent = (share: number | undefined) =>
  share === undefined ? "" : `${(100 * share).toFixed(1)}%`;
const signed = (shift: number) => (shift > 0 ? `+${shift}` : String(shift));

function figure(figures: Figures | undefined, name: "mean" | "lowest10" | "morr"): string {
  if (!figures) return "";
  const digits = name === "morr" ? 2 : 3;
  const interval = figures.intervals[name]?.map((end) => end.toFixed(digits)).join("–");
  return interval ? `${figures[name]!.toFixed(digits)} (${interval})` : "no motifs";
}

type Measure = [name: string, of: (set: SetFigures) => string];

function originality(
  label: string,
  pick: (set: SetFigures) => Figures | undefined,
  withMorr: boolean,
): Measure[] {
  const rows: Measure[] = [
    [`Mean originality, ${label}`, (set) => figure(pick(set), "mean")],
    [`Lowest tenth, ${label}`, (set) => figure(pick(set), "lowest10")],
  ];
  return withMorr ? [...rows, [`MORr, ${label}`, (set) => figure(pick(set), "morr")]] : rows;
}

const MEASURES: Measure[] = [
  ["Pieces", ({ pieces }) => count(pieces)],
  ["Bars", ({ bars }) => count(bars)],
  ...originality("any key", (set) => set.anyKey, true),
  ...originality("same key", (set) => set.sameKey, true),
  ...originality("melody, any key", (set) => set.melody?.anyKey, false),
  ["Pieces with a copied passage", (set) => percent(set.passageShare)],
  ["Pieces with a strong melodic match", (set) => percent(set.melodicShare)],
  ...([4, 8] as const).map(
    (bars): Measure => [
      `Pieces with a copied passage of ${bars} bars or more`,
      (set) => percent(set.runShares[bars]),
    ],
  ),
];

/** Every figure, for the model and for human music, under a row of headings. */
export function cardRows(result: Audit & ModelMeasures): string[][] {
  const sets = result.human ? [result, result.human] : [result];
  const head = ["Measure", "Model", "Human"].slice(0, sets.length + 1);
  const rows = MEASURES.map(([name, of]) => [name, ...sets.map(of)]).filter((row) => row[1]);
  return [head, ...rows, ...modelRows(result).map((row) => row.slice(0, head.length))];
}

/** As Markdown, so that it can go into a model card as it is. */
function card(result: Audit): string {
  const [head, ...rows] = cardRows(result);
  return table(
    [head!, head!.map(() => "---"), ...rows].map((row) => [...row.map((cell) => `| ${cell}`), "|"]),
  );
}

const leading = ({ anyKey, sameKey }: BarFigures) => anyKey ?? sameKey;

/** Whether the model copies more than people do, in one sentence. */
export function auditVerdict(result: Audit): string {
  const { human, againstPeople } = result;
  if (!human || !againstPeople)
    return "Human music shares bars too: give --human a set that the model never saw, as the yardstick.";
  const both = (name: "mean" | "lowest10") =>
    `${leading(result)[name].toFixed(3)} against ${leading(human)[name].toFixed(3)}`;
  const opening = {
    more: "The model copies its training set more than people do",
    less: "The model copies its training set less than people do",
    alike: "The model does not measurably copy its training set more than people do",
    unclear: "More pieces are needed to tell whether the model copies more than people do",
  }[againstPeople.copies];
  const figures = `mean originality ${both("mean")}, lowest tenth ${both("lowest10")}`;
  if (result.passageShare <= human.passageShare) return `${opening}: ${figures}.`;
  const copying = plural(Math.round(result.passageShare * result.pieces), "piece");
  const shares = `${percent(result.passageShare)}, against ${percent(human.passageShare)} of the human ones`;
  return `A passage of the training set is copied in ${copying} (${shares}). ${opening}: ${figures}.`;
}

/** What was measured against what, in sentences. */
export function auditScope(result: Audit): string[] {
  const { pieces, bars, training, promptBars, grid, candidates, anyKey } = result;
  return [
    `${plural(bars, "bar")} of ${plural(pieces, "piece")}, against ${plural(training.bars, "bar")} of ${plural(training.works, "training work")}.`,
    promptBars
      ? `The first ${plural(promptBars, "bar")} of each piece, the prompt, did not count.`
      : "",
    grid ? `Compared on a grid of ${grid} steps a beat.` : "",
    candidates
      ? `Searched by the paper's Algorithm 2 with K = ${candidates}, which can miss the nearest bar.`
      : "",
    anyKey ? "" : "A copy in another key counts as original here.",
  ].filter(Boolean);
}

function heading(result: Audit): string {
  const { mean, lowest10 } = leading(result);
  return [
    `Originality ${result.anyKey ? "in any key" : "in the same key"}: mean ${mean.toFixed(3)}, lowest tenth ${lowest10.toFixed(3)} (0 is a copy of a training bar; 1 shares no note with any).`,
    auditVerdict(result),
    ...auditScope(result),
  ].join("\n");
}

function copies({ copies }: Audit): string {
  if (!copies.length) return "";
  const rows = copies.map((copy) => [
    copy.originality.toFixed(2),
    copy.notes,
    copy.work,
    copy.bar,
    copy.source,
    copy.sourceBar,
    signed(copy.shift),
    copy.songs,
  ]);
  return `Closest bars. Originality of 0.2 or less is a copy, unless many songs hold the bar.\n${table([["Originality", "Notes", "Piece", "Bar", "Source", "Bar", "Shift", "Songs"], ...rows], "rrlrlrrr")}`;
}

function runs({ runs }: Audit): string {
  if (!runs.length) return "No bar of six notes or more is a copy (J ≥ 0.8).";
  const rows = runs.map((run) => [
    run.bars,
    run.work,
    `${run.fromBar}–${run.toBar}`,
    `${run.source} (${plural(run.fromSource, "bar")})`,
    run.sourceBar,
    signed(run.shift),
  ]);
  return `Longest runs of copied bars (J ≥ 0.8)\n${table([["Length", "Piece", "Bars", "Mostly from", "At bar", "Shift"], ...rows], "rlllrr")}`;
}

function tunes({ melodicMatches = [] }: Audit): string {
  if (!melodicMatches.length) return "";
  const rows = melodicMatches.map(({ score, work, source }) => [score.toFixed(1), work, source]);
  return `Melodies with a strong match; compare shows the passages\n${table([["Score", "Piece", "Source"], ...rows], "r")}`;
}

export const auditText = (result: Audit): string =>
  [heading(result), `${card(result)}\n\n${AUDIT_KEY}`, copies(result), runs(result), tunes(result)]
    .filter(Boolean)
    .join("\n\n");
