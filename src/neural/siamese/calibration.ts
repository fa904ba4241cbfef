// How high unrelated melodies score. The best of many window pairs is higher than the best of few,
// so the centre and the spread of the evidence are fitted to the number of pairs.
import { dot, mean } from "../../base/arithmetic.ts";
import { type Random, randomIndex } from "../../base/random.ts";
import {
  type ChanceModel,
  reachedBy,
  type Sample,
  withTail,
} from "../../match/score/chance-curve.ts";
import type { Melody } from "./corpus.ts";
import type { Embedder } from "./embedder.ts";
import { type Embedded, embedMelody, keepBest, type WindowMatch } from "./songs.ts";
import { barIndex } from "./windows.ts";

/** The shares of unrelated pairs at which the curve is measured. */
const SHARES = [0.9, 0.5, 0.2, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001];
/** A point of the curve needs this many pairs above it. */
const LEAST_ABOVE = 3;
const SIZE_BANDS = 8;

export const traitsOf = (a: Embedded, b: Embedded): number[] => [
  1,
  Math.log(a.moves.length * b.moves.length),
];

/** Intercept and slope by least squares. The slope is 0 where x does not vary. */
function line(xs: readonly number[], ys: readonly number[]): number[] {
  const [middleX, middleY] = [mean(xs), mean(ys)];
  const offsets = xs.map((x) => x - middleX);
  const slope = dot(offsets, ys) / (dot(offsets, offsets) + 1e-3);
  return [middleY - slope * middleX, slope];
}

export function fitChance(samples: readonly Sample[]): ChanceModel {
  const bySize = samples.toSorted((a, b) => a.traits[1]! - b.traits[1]!);
  const each = Math.ceil(samples.length / SIZE_BANDS);
  const bands = Array.from({ length: Math.floor(samples.length / each) }, (_, i) => {
    const band = bySize.slice(i * each, (i + 1) * each);
    const evidence = band.map((sample) => sample.statistic);
    const centre = reachedBy(evidence, 0.3);
    const spread = Math.max(reachedBy(evidence, 0.003) - centre, 1);
    return { size: mean(band.map(({ traits }) => traits[1]!)), centre, spread };
  });
  const sizes = bands.map(({ size }) => size);
  const fitted = {
    centre: line(
      sizes,
      bands.map(({ centre }) => centre),
    ),
    logSpread: line(
      sizes,
      bands.map(({ spread }) => Math.log(spread)),
    ),
  };
  const shares = SHARES.filter((share, i) => i < 2 || share * samples.length >= LEAST_ABOVE);
  return withTail(fitted, samples, shares);
}

function clip(melody: Melody, random: Random): Melody {
  const bars = [4, 8, 8, 16][randomIndex(random, 4)]!;
  const first = barIndex(melody[randomIndex(random, Math.ceil(melody.length * 0.75))]![0]);
  return melody.filter(([at]) => barIndex(at) >= first && barIndex(at) < first + bars);
}

/** Every pair of different songs, each whole and as an excerpt. */
export async function unrelatedSamples(
  embedder: Embedder,
  melodies: readonly Melody[],
  random: Random,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  const earlier: Embedded[] = [];
  for (const melody of melodies) {
    const forms = [
      await embedMelody(embedder, melody),
      await embedMelody(embedder, clip(melody, random)),
    ];
    for (const ours of forms) {
      for (const theirs of earlier) {
        const matches: WindowMatch[] = [];
        await embedder.eachQueryAwaited(
          ours.embeddings,
          theirs.embeddings,
          keepBest(ours, theirs, matches),
        );
        const statistic = Math.max(...matches.map(({ evidence }) => evidence));
        samples.push({ statistic, traits: traitsOf(ours, theirs) });
      }
    }
    earlier.push(...forms);
  }
  return samples;
}
