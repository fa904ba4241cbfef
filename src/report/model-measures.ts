// The rows that `audit --reference` and `--perplexity` add to a model's card.

import type { ReportedRatio } from "../commands/audit/perplexity.ts";
import type { ReferenceFigures } from "../commands/audit/reference.ts";
import type { ModelMeasures } from "../commands/audit/result.ts";
import { QUALITY_NAMES, type Quality } from "../neural/composer/quality.ts";
import type { Estimate } from "../originality/estimate.ts";
import { plural } from "./text.ts";

const shown = (figure: Estimate | null): string =>
  figure
    ? `${figure.value.toFixed(3)} (${figure.interval.map((end) => end.toFixed(3)).join("–")})`
    : "needs both motifs and lone bars";

/** Each row is the measure, the model's figure and people's. */
export function modelRows({ quality, perplexity }: ModelMeasures): string[][] {
  const ratio = (songs: string, of?: ReportedRatio) =>
    of
      ? [
          [`PPLr, ${plural(of.bars, "bar")} of ${songs} songs`, shown(of.pplr), ""],
          ...(of.phrasePplr ? [[`PPLr by phrase, ${songs} songs`, shown(of.phrasePplr), ""]] : []),
        ]
      : [];
  const qualities = (bars: string, of?: ReferenceFigures["nextBar"]) =>
    Object.entries(of ?? {}).map(([name, figure]) => [
      `${QUALITY_NAMES[name as keyof Quality]}, ${bars}`,
      shown(figure),
      "",
    ]);
  return [
    ...ratio("training", perplexity?.training),
    ...ratio("unseen", perplexity?.unseen),
    ...qualities("first bar after the prompt", quality?.nextBar),
    ...qualities("all bars after the prompt", quality?.allBars),
  ];
}
