import { type Aspect, surprisesOf, symbolsOf } from "./background.ts";
import type { QuantisedLine } from "./quantise.ts";
import { stockWeights } from "./stock.ts";

/** How much each note tells, given the notes before it. */
export interface Rarity {
  /** Nats of surprise in the note's interval, and in its timing. Both include `weight`. */
  readonly pitch: number[];
  readonly rhythm: number[];
  /** Nats of surprise in the note's pitch class, judged by the notes around it. */
  readonly pitchClass: number[];
  /** 1 for free melody, near 0 for a note that only carries on a stock figure. */
  readonly weight: number[];
}

/** The mean surprise, in nats, that few melodies of the background pass. */
const MOST_USUAL = { pitch: 2.4, rhythm: 1.4 };

/** In a line that is all wide leaps or odd rhythms, one more is no surprise. */
function usual(surprises: number[], most: number): number[] {
  const mean = surprises.reduce((sum, nats) => sum + nats, 0) / (surprises.length + 4);
  return mean > most ? surprises.map((nats) => (nats * most) / mean) : surprises;
}

export function rarityOf(quantised: QuantisedLine): Rarity {
  const weight = stockWeights(quantised);
  const symbols = symbolsOf(quantised);
  const weighed = (aspect: Aspect) =>
    surprisesOf(symbols, aspect).map((nats, i) => weight[i]! * nats);
  return {
    pitch: usual(weighed("pitch"), MOST_USUAL.pitch),
    rhythm: usual(weighed("rhythm"), MOST_USUAL.rhythm),
    pitchClass: classSurprises(quantised),
    weight,
  };
}

/** Notes on either side that stand for the local key and range. */
const AROUND = 24;
const LOGS = Array.from({ length: 2 * AROUND + 8 }, (_, n) => Math.log(n));

function classSurprises({ length, pitch }: QuantisedLine): number[] {
  const counts: number[] = new Array(12).fill(0);
  const surprises: number[] = [];
  for (let i = -AROUND; i < length; i++) {
    if (i + AROUND < length) counts[pitch[i + AROUND]! % 12]!++;
    if (i > AROUND) counts[pitch[i - AROUND - 1]! % 12]!--;
    if (i < 0) continue;
    const around = Math.min(i + AROUND, length - 1) - Math.max(i - AROUND, 0) + 1;
    surprises.push(LOGS[around + 6]! - LOGS[counts[pitch[i]! % 12]! + 1]!);
  }
  return surprises;
}
