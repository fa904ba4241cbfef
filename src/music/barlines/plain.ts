/** A quick test that spares most files the full search: it passes unless the accents cast doubt. */
import type { Accents } from "./accents.ts";

/** In bars: each stretch this long must agree, or an odd bar may lie in it. */
const STRETCH = 16;
/** How many times another frame of the bar may outweigh the downbeat: overall, and in a stretch. */
const [OVERALL, IN_STRETCH] = [1.1, 1.5];
/** In frames: what the bars of other meters divide by, and how far one frame must stand out. */
const OTHER_BARS = [3, 5, 7];
const STANDS_OUT = 1.25;

function folded(accents: Float32Array, from: number, to: number, bar: number): number[] {
  const sums = new Array<number>(bar).fill(0);
  for (let frame = from, place = 0; frame < to; frame++) {
    sums[place]! += accents[frame]!;
    if (++place === bar) place = 0;
  }
  return sums;
}

/** Whether the weight falls on the first of every `bar` frames, all through the piece. */
export function plainlyBarred({ byStep }: Accents, bar: number): boolean {
  const { length } = byStep;
  const leads = (from: number, to: number, factor: number) => {
    const sums = folded(byStep, from, to, bar);
    return Math.max(...sums) <= factor * sums[0]!;
  };
  if (!leads(0, length, OVERALL)) return false;
  for (let from = 0, to = 0; from < length; from = to) {
    // A short remainder joins the last stretch.
    to = length - from < 1.5 * STRETCH * bar ? length : from + STRETCH * bar;
    if (!leads(from, to, IN_STRETCH)) return false;
  }
  return true;
}

/** Whether the weight recurs in threes, fives or sevens of frames that `bar` does not account for. */
export const hintsAtOtherBar = ({ byStep }: Accents, bar: number): boolean =>
  OTHER_BARS.some((other) => {
    if (bar % other === 0) return false;
    const sums = folded(byStep, 0, byStep.length, other);
    return other * Math.max(...sums) > STANDS_OUT * sums.reduce((sum, each) => sum + each);
  });
