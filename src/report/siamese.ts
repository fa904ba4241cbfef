import type { ContenderRow, MpdsTables, Row } from "../experiments/mpd-s/reproduce.ts";
import type { Accuracy } from "../experiments/mpd-s/trial.ts";
import { GENERATORS } from "../neural/siamese/copies.ts";
import type { TrainingSummary } from "../neural/train.ts";
import { table } from "./table.ts";
import { count, printable } from "./text.ts";
import { trainingLines } from "./training.ts";

const percent = (share?: number): string => (share === undefined ? "" : (100 * share).toFixed(2));

/** In a smaller pool, an untrained network ranks many originals first. */
const LEAST_POOL = 10;

export function siameseText(summary: TrainingSummary & { test?: Accuracy }): string {
  const { test } = summary;
  const tested =
    test &&
    (test.pool < LEAST_POOL
      ? `The test songs give a pool of only ${count(test.pool)}, which is too few to measure accuracy on.`
      : `On the test songs, ${percent(test.top1)}% of copies rank their own original first in a pool of ${count(test.pool)}.`);
  return [...trainingLines(summary), ...(tested ? [tested] : [])].join("\n");
}

const SIZES: Record<MpdsTables["preset"], string> = {
  tiny: "The tiny preset only shows that the steps work; its figures say nothing of the paper's.",
  small: "These are narrow forms of the paper's networks, trained by a contrastive loss.",
  "paper-narrow": "These have the paper's images, score, loss and optimiser, with fewer channels.",
  paper: "These are the networks at the paper's size.",
};

const HEADINGS = ["Paper", "Ours", "Ours, no twins"];
const figures = ({ paper, unfiltered, twinFree }: Row) =>
  [paper, unfiltered.top1, twinFree.top1].map(percent);

function conditionTable(rows: readonly ContenderRow[]): string {
  const headings = ["", ...GENERATORS, "10%", "25%", "50%", "New key", "Halves"];
  const cells = rows.map(({ name, twinFree, conditions: c }) => [
    name,
    ...GENERATORS.map((generator) => percent(twinFree.byGenerator[generator])),
    ...[c.light, c.headline, c.heavy, c.newKey, c.halves].map(percent),
  ]);
  return table([headings, ...cells], "lrrrrrrrrr");
}

function overfittingTable(rows: MpdsTables["table3"]): string {
  const cells = rows.flatMap(({ name, overfitting: fit }) => {
    if (!fit) return [];
    const losses = [fit.seenLoss, fit.loss, fit.worstLoss].map((loss) => loss.toFixed(4));
    return [[name, percent(fit.seenAccuracy), percent(fit.accuracy), ...losses]];
  });
  if (!cells.length) return "";
  const headings = ["", "% right, trained on", "held out", "Loss, trained on", "held out", "worst"];
  return [
    "",
    "Pairs judged in the second half of training. A network that overfits does worse on held-out ones.",
    table([headings, ...cells], "lrrrrr"),
  ].join("\n");
}

export function mpdsText({ table3, table4, table5, notRun, songs, ...run }: MpdsTables): string {
  const { unfiltered, twinFree } = table3[0]!;
  const backbones = table3.map((row) => [
    row.name,
    ...figures(row),
    count(row.parameters),
    count(row.steps),
  ]);
  const methods = [table3[0]!, ...table4].map((row) => [row.name, ...figures(row)]);
  const sets = table5.map((row, i) => [
    i ? row.name : `${row.name} (test songs)`,
    ...figures(row),
    `${count(row.unfiltered.pool)} and ${count(row.twinFree.pool)}`,
  ]);
  const missing = notRun.map(({ name, paper }) => [name, percent(paper), "not run"]);
  return [
    [
      `MPD-S with ${count(songs.training)} training, ${count(songs.validation)} validation and ${count(songs.test)} test songs, on ${printable(run.device)}.`,
      SIZES[run.preset],
      "Each figure is the % of copies, a quarter of their notes changed, whose own original ranks first.",
      `Our pool has ${count(unfiltered.pool)} windows, or ${count(twinFree.pool)} without near twins. The paper's has about 1,769, from Lakh.`,
      ...(unfiltered.copies < unfiltered.pool
        ? [`At most ${count(unfiltered.copies)} windows of a pool are copied.`]
        : []),
    ].join("\n"),
    `Table 3: backbones\n${table([["", ...HEADINGS, "Parameters", "Steps"], ...backbones], "lrrrrr")}`,
    `Table 4: other methods\n${table([["", ...HEADINGS], ...methods], "lrrr")}`,
    `Table 5: data sets, with SimpleCNN\n${table([["", ...HEADINGS, "Our pools"], ...sets, ...missing], "lrrrr")}`,
    `Beyond the paper, without twins: by generator, by share of notes changed, in another key, halves exchanged\n${conditionTable([...table3, ...table4])}`,
    `Figure 3, the loss curves: ${printable(run.figure)}${overfittingTable(table3)}`,
  ].join("\n\n");
}
