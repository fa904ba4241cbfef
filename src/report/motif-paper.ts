// `reproduce motifs` as text.
import type { RowFigures } from "../experiments/motifs/figures.ts";
import type { MotifsRow, MotifsTable } from "../experiments/motifs/index.ts";
import { COLUMNS } from "../experiments/motifs/rows.ts";
import { QUALITY_NAMES } from "../neural/composer/quality.ts";
import type { Estimate } from "../originality/estimate.ts";
import { MUSICALITY, NOISE_WARNING } from "./musicality.ts";
import { table } from "./table.ts";
import { count, printable } from "./text.ts";

type Column = [heading: string, of: (row: RowFigures) => Estimate | null];

const NAMES = {
  mean: "Orig_avg",
  lowest10: "Orig_10%",
  pplr: "PPLr",
  morr: "MORr",
  ...QUALITY_NAMES,
};
const PAPER_COLUMNS = COLUMNS.map((key): Column => [NAMES[key], (row) => row[key]]);

const LOWEST_TENTH: Column = ["Orig_10%", (row) => row.anyKey.lowest10];
const F1_CHANGE: Column = ["F1_note − baseline", (row) => row.f1Change];
const OUR_COLUMNS: Column[] = [
  ["Orig_avg", (row) => row.anyKey.mean],
  LOWEST_TENTH,
  ["MORr", (row) => row.anyKey.morr],
  ["Copied", (row) => row.copied],
  ["From one song", (row) => row.copiedFromOne],
  ["PPLr, unseen", (row) => row.pplrUnseen],
  F1_CHANGE,
];

const PHRASE_COLUMNS: Column[] = [
  ["PPLr", (row) => row.phrases.pplr],
  ["PPLr, unseen", (row) => row.phrases.pplrUnseen],
  ["MORr", (row) => row.phrases.morr],
  ["Memory of phrases", (row) => row.memory.phrases],
  ["of bars", (row) => row.memory.bars],
  ["Difference", (row) => row.memory.difference],
];

/** Three decimals, without a leading zero or the sign of a zero. */
const short = (value: number | null | undefined): string =>
  typeof value === "number"
    ? value
        .toFixed(3)
        .replace(/^-(?=0\.000)/, "")
        .replace(/\b0\./, ".")
    : "";

function range(figure: Estimate | null): string {
  const [low, high] = figure?.interval ?? [];
  return low === high ? "" : `${short(low)}${low! < 0 ? " to " : "–"}${short(high)}`;
}

function rowsTable(rows: readonly MotifsRow[], columns: Column[], withPaper = false): string {
  const lines = rows.flatMap(({ name, ours, paper }) => [
    ours ? [name, "ours", ...columns.map(([, of]) => short(of(ours)?.value))] : [name, "not run"],
    ...(ours ? [["", "95%", ...columns.map(([, of]) => range(of(ours)))]] : []),
    ...(withPaper && paper ? [["", "paper", ...COLUMNS.map((key) => short(paper[key]))]] : []),
  ]);
  return table(
    [["", "", ...columns.map(([heading]) => heading)], ...lines],
    `ll${"r".repeat(columns.length)}`,
  );
}

function ladders({ ladders: { topK, guard }, rows }: MotifsTable): string {
  if (!topK.rows.length) return "";
  if (!rows[0]!.ours?.anyKey.lowest10?.value) {
    return "The test data's lowest tenth is 0 in any key, so there is no level of people's to reach.";
  }
  const end = (name: string, { rows, reached }: typeof topK) => {
    const last = rows.at(-1);
    return reached
      ? `${last!.name} gets there, and changes F1_note by ${short(last!.ours!.f1Change?.value) || "an unknown amount"}.`
      : `${name} did not get there.`;
  };
  return [
    "What it costs to be as original as people (the test data's lowest tenth, in any key)",
    rowsTable([rows[0]!, ...topK.rows, ...guard.rows], [LOWEST_TENTH, F1_CHANGE]),
    `${end("Top-K", topK)} ${end("The guard", guard)}`,
  ].join("\n");
}

function phrases({ rows }: MotifsTable): string {
  const verdicts = rows.flatMap(({ name, ours }) => {
    if (!ours?.memory.difference) return [];
    const [low, high] = ours.memory.difference.interval;
    const how = low > 0 ? "more" : high < 0 ? "less" : "neither measurably more nor less";
    return [`${name}: phrases are memorised ${how} than bars.`];
  });
  return [
    "Motifs of any length: each bar counted by how often its melody's phrase is stated.",
    "Memory is PPLr on unseen songs minus PPLr on training songs.",
    rowsTable(
      rows.filter(({ ours }) => ours),
      PHRASE_COLUMNS,
    ),
    ...verdicts,
  ].join("\n");
}

function musicality({ rows }: MotifsTable): string {
  const measured = rows.flatMap(({ name, ours }) =>
    ours?.musicality ? [{ name, ...ours.musicality }] : [],
  );
  const cells = measured.map((row) => [
    row.name,
    ...Object.values(MUSICALITY).map((of) => short(of(row))),
  ]);
  return [
    "Musicality of the continuations",
    table([["", ...Object.keys(MUSICALITY)], ...cells], "lrrrr"),
    ...measured.filter(({ noise }) => noise).map(({ name }) => `${name}: ${NOISE_WARNING}`),
  ].join("\n");
}

export function motifPaperText(result: MotifsTable): string {
  const { preset, songs, prompts, rows } = result;
  const models = result.models.map((model) => [
    model.name,
    count(model.steps),
    count(model.bestStep),
    model.validationLoss.toFixed(3),
  ]);
  return [
    [
      `Inaba and Inui, "Why Do Music Models Plagiarize?", Table 1. Ours is at the ${preset} preset${preset === "paper" ? "" : ", a smaller model than the paper's"}.`,
      `Songs: ${count(songs.training)} training, ${count(songs.validation)} validation, ${count(songs.test)} test. Prompts: ${count(prompts.originality)} for originality, ${count(prompts.quality)} for quality. Intervals are resampled by song.`,
      "The paper leaves two things open: our top-K rows sample at temperature 1, and MORr's strongly copied bars are the lowest tenth.",
    ].join("\n"),
    rowsTable(rows, PAPER_COLUMNS, true),
    [
      "Beyond the paper: originality in any key. Copied is the share of bars with six notes or more and J ≥ 0.8.",
      "Only the gap between PPLr and PPLr on unseen songs is memory.",
      rowsTable(rows, OUR_COLUMNS),
    ].join("\n"),
    phrases(result),
    musicality(result),
    ladders(result),
    models.length
      ? table([["Model", "Steps", "Best step", "Validation loss"], ...models], "lrrr")
      : "",
    `Perplexity and copying against repeat count: ${printable(result.figure)}`,
    result.finished ? "" : "Stopped before the end. The same command goes on from here.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
