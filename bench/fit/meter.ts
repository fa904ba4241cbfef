/**
 * Fits the linear weights that choose the length of a bar. Run after downbeat-network.ts:
 * tsx bench/fit/meter.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { FRAME, framesOf } from "../../src/music/barlines/frames.ts";
import { BARS, meterMeasures } from "../../src/music/barlines/meter.ts";
import { downbeatOdds } from "../../src/music/barlines/odds.ts";
import { annotated, asWritten, type Barred, leadSheets, sampleOf } from "../support/barred.ts";
import { pop909 } from "../support/data.ts";
import { type Choice, fitChoices } from "./choice.ts";

/** None for a piece whose bars are mostly not of one of the lengths on offer. */
function choicesOf({ piece, downbeats }: Barred): Choice[] {
  const lengths = downbeats.map((time, i) => Math.round((time - downbeats[i - 1]!) / FRAME));
  const truth = BARS.find(
    (bar) => lengths.filter((each) => each === bar).length > 0.8 * lengths.length,
  );
  if (!truth) return [];
  const frames = framesOf(piece.parts, (downbeats[downbeats.length >> 1]! % 0.5) - 0.5);
  const options = meterMeasures(frames, downbeatOdds(frames)).map((measures, i) => ({
    measures: [],
    terms: [[i, 1] as const, ...measures.map((value, k) => [BARS.length + k, value] as const)],
    gain: +(BARS[i] === truth),
  }));
  return [{ options, gainOfNone: 0, weight: 1 }];
}

const data = process.argv[2]!;
const bands = await asWritten(sampleOf(data, "web-midi", /\.mid$/i, 8, 0));
const choices = [
  ...(await annotated(pop909(data).train.filter((_, i) => i % 2))),
  ...(await asWritten(leadSheets(data).train)),
  ...(await asWritten(sampleOf(data, "mtc-fs-inst", /\.krn$/, 30, 0))),
  ...bands.filter(({ piece }) => piece.meters.length),
].flatMap(choicesOf);
const ridge = choices[0]!.options[0]!.terms.slice(1).map(() => 0.3);
const { terms } = fitChoices(choices, [...BARS.map(() => 0.1), ...ridge], 0);
writeFileSync(
  new URL("../../src/music/barlines/meter.table.json", import.meta.url),
  `${JSON.stringify({ bars: terms.slice(0, BARS.length), shared: terms.slice(BARS.length) })}\n`,
);
console.log(`Fitted on ${choices.length} pieces.`);
