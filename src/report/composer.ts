// `train composer` and `generate` as text.
import type { Generation } from "../commands/generate.ts";
import type { ComposerTraining } from "../neural/composer/train.ts";
import { table } from "./table.ts";
import { count, plural } from "./text.ts";
import { trainingLines } from "./training.ts";

export function composerText(summary: ComposerTraining): string {
  const { songs, excerpts } = summary;
  const rows = (["training", "validation", "test"] as const).map((set) => [
    set,
    count(songs[set]),
    count(excerpts[set]),
  ]);
  return `${table([["", "Songs", "Excerpts"], ...rows], "lrr")}\n\n${trainingLines(summary).join("\n")}`;
}

/** More files than this are only counted. */
const MOST_LISTED = 20;

function guardText({ guard, pieces }: Generation): string {
  if (!guard) return "Nothing was checked for copying: --avoid SOURCE does that.";
  const total = (of: (piece: (typeof pieces)[number]) => number) =>
    pieces.reduce((sum, piece) => sum + of(piece), 0);
  const silent = total(({ silentBars }) => silentBars.length);
  return [
    `No new bar of ${plural(guard.minNotes, "note")} or more has J ≥ ${guard.threshold}, in any key, with a bar of the ${plural(guard.works, "work")} to avoid.`,
    `The guard turned back ${plural(
      total((piece) => piece.redrawnBars),
      "bar",
    )} and ${plural(
      total((piece) => piece.redrawnPhrases),
      "phrase",
    )}.`,
    silent ? `It found nothing original for ${plural(silent, "bar")}, and left rests there.` : "",
    total((piece) => piece.promptBars) ? "The prompt is kept as it is, and was not checked." : "",
  ]
    .filter(Boolean)
    .join("\n");
}

export function generationText(result: Generation): string {
  const { pieces, model, temperature, topK, seed } = result;
  const sampling = temperature
    ? `temperature ${temperature}${topK ? `, top ${topK}` : ""}, seed ${seed}`
    : "greedy";
  const rows = pieces
    .slice(0, MOST_LISTED)
    .map(({ file, promptBars, bars, notes }) => [file, promptBars, bars, count(notes)]);
  const more =
    pieces.length > rows.length ? `\nand ${count(pieces.length - rows.length)} more` : "";
  return [
    `Wrote ${plural(pieces.length, "piece")} (${model.preset} model, ${sampling}).`,
    table([["File", "Prompt bars", "New bars", "New notes"], ...rows], "lrrr") + more,
    guardText(result),
  ].join("\n\n");
}
