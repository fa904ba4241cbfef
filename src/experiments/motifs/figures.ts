// A row's measurements as figures with intervals, and the chart against repeat count.
import { seededRandom } from "../../base/random.ts";
import { meanQuality, type QualityFigures } from "../../neural/composer/quality.ts";
import type { Chart } from "../../neural/plot.ts";
import { setsFrom, someBars } from "../../originality/bars.ts";
import { isTellingCopy } from "../../originality/copies.ts";
import { type Estimate, estimateMean } from "../../originality/estimate.ts";
import { figuresOf, type ScoredBar } from "../../originality/figures.ts";
import { type Musicality, musicalityOf } from "../../originality/musicality.ts";
import {
  type BarPerplexity,
  type Memory,
  memoryOf,
  perplexityRatio,
  phrasePerplexityRatio,
} from "../../originality/perplexity.ts";
import { phraseMorr } from "../../originality/phrases.ts";
import { songsHolding } from "../../search/versions/index.ts";
import type { Measurements, Perplexities, RowMeasurer } from "./measure.ts";
import type { WorkRepeats } from "./repeats.ts";

type Figure = Estimate | null;

type Originality = Record<"mean" | "lowest10" | "morr", Figure>;

export interface RowFigures extends Originality, QualityFigures {
  /** On training songs. */
  readonly pplr: Figure;
  readonly pplrUnseen: Figure;
  readonly anyKey: Originality;
  /** The share of bars that have six notes or more and J ≥ 0.8 with a training bar, in any key. */
  readonly copied: Figure;
  /** The same, where only one training song has that bar. */
  readonly copiedFromOne: Figure;
  /** F1_note minus the baseline's, on the same prompts. */
  readonly f1Change: Figure;
  /** PPLr and MORr by the melody's recurring phrases, of any length, in place of bars. */
  readonly phrases: Record<"pplr" | "pplrUnseen" | "morr", Figure>;
  readonly memory: Memory;
  /** Of the continuations, which have up to seven bars. */
  readonly musicality?: Musicality;
  readonly drawn: Measurements["drawn"];
}

function originalityOf(bars: readonly ScoredBar[], motifShare: number): Originality {
  if (!bars.length) return { mean: null, lowest10: null, morr: null };
  const { figures } = figuresOf(bars, motifShare, seededRandom(1));
  const figure = (name: keyof Originality) => {
    const interval = figures.intervals[name];
    return interval && { value: figures[name]!, interval };
  };
  return { mean: figure("mean"), lowest10: figure("lowest10"), morr: figure("morr") };
}

function musicalityIn(continuations: Measurements["continuations"]) {
  const pieces = continuations.map(({ song, bars }) => ({
    song,
    ...someBars(
      { ...setsFrom(bars), numbers: Int32Array.from(bars.keys()) },
      (i) => bars[i]!.length > 0,
    ),
  }));
  return musicalityOf(pieces);
}

/** `repeats` has every song of the split, by its id. */
export function rowFigures(
  { motifShare, shapes, ids }: RowMeasurer,
  repeats: ReadonlyMap<string | number, WorkRepeats>,
  { sameKey, anyKey, quality, continuations, drawn }: Measurements,
  perplexities?: Perplexities,
  baseline?: Measurements,
): RowFigures {
  const copied = anyKey.filter(isTellingCopy).map(({ source }) => source!.shape);
  const holders = songsHolding(shapes, copied);
  const share = (holds: (bar: ScoredBar) => boolean) =>
    estimateMean(
      anyKey.map((bar) => ({ song: bar.piece, held: +holds(bar) })),
      ({ held }) => held,
    );
  const changes = baseline?.quality.map(({ song, f1Note }, i) => ({
    song,
    by: quality[i]!.f1Note - f1Note,
  }));
  const withPhrases = (bars: readonly BarPerplexity[] = []) =>
    bars.map((bar) => ({ ...bar, phraseRepeats: repeats.get(bar.song)?.phrases.get(bar.bar) }));
  const [training, unseen] = [
    withPhrases(perplexities?.training),
    withPhrases(perplexities?.unseen),
  ];
  return {
    ...originalityOf(sameKey, motifShare),
    ...meanQuality(quality),
    pplr: perplexityRatio(training),
    pplrUnseen: perplexityRatio(unseen),
    anyKey: originalityOf(anyKey, motifShare),
    copied: share(isTellingCopy),
    copiedFromOne: share((bar) => isTellingCopy(bar) && holders.get(bar.source!.shape) === 1),
    f1Change: estimateMean(changes ?? [], ({ by }) => by),
    phrases: {
      pplr: phrasePerplexityRatio(training),
      pplrUnseen: phrasePerplexityRatio(unseen),
      morr: phraseMorr(
        sameKey,
        ids.map((id) => repeats.get(id)!),
      ),
    },
    memory: memoryOf(training, unseen),
    musicality: musicalityIn(continuations),
    drawn,
  };
}

/** Bars that are repeated this often or more share the last point. */
const MOST_REPEATS = 8;

function meansByRepeats(pairs: readonly (readonly [repeats: number, value: number])[]) {
  return Array.from({ length: MOST_REPEATS }, (_, i) => {
    const own = pairs.filter(([repeats]) => Math.min(repeats, MOST_REPEATS) === i + 1);
    return [i + 1, own.reduce((sum, [, value]) => sum + value, 0) / own.length] as const;
  });
}

/** Perplexity and copying against repeat count. */
export function repeatCharts(
  rows: readonly { name: string; measurements: Measurements; perplexities?: Perplexities }[],
): Chart[] {
  const perplexity = (songs: keyof Perplexities): Chart => ({
    title: `Perplexity of ${songs} songs' bars`,
    xLabel: `r of the bar (${MOST_REPEATS}: or more)`,
    yLabel: "Mean token perplexity",
    curves: rows.flatMap(({ name, perplexities }) => {
      const pairs = perplexities?.[songs].map((bar) => [bar.repeats, bar.perplexity] as const);
      return pairs ? [{ name, points: meansByRepeats(pairs) }] : [];
    }),
  });
  const copying: Chart = {
    title: "Copying, in any key",
    xLabel: `r of the nearest training bar (${MOST_REPEATS}: or more)`,
    yLabel: "Mean J with that bar",
    // The models come first, so that they keep their colours from the other charts.
    curves: rows
      .toSorted((a, b) => +!a.perplexities - +!b.perplexities)
      .map(({ name, measurements }) => ({
        name,
        points: meansByRepeats(
          measurements.anyKey.map((bar) => [bar.source?.repeats ?? 0, 1 - bar.originality]),
        ),
      })),
  };
  return [perplexity("training"), perplexity("unseen"), copying];
}
