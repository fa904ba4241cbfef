/** A quick test that spares most files the full search. */
import type { Accents } from "./accents.ts";

/** In bars: each stretch this long must agree, or an odd bar may lie in it. */
const STRETCH = 16;
/** The downbeat must outweigh the bar's other frames by this factor over the whole piece. */
const CLEAR = 1.15;
/** In one stretch, another frame may outweigh it by this much. */
const DOUBTFUL = 1.25;

/** Whether the weight falls on the first of every `bar` frames, all through the piece. */
export function plainlyBarred({ byStep }: Accents, bar: number): boolean {
  const whole = new Float64Array(bar);
  const stretch = new Float64Array(bar);
  const leads = (sums: Float64Array, factor: number) =>
    sums.every((sum, place) => !place || sums[0]! >= factor * sum);
  for (let from = 0; from < byStep.length; ) {
    // A short remainder joins the last stretch.
    const to = byStep.length - from < 1.5 * STRETCH * bar ? byStep.length : from + STRETCH * bar;
    stretch.fill(0);
    for (let frame = from; frame < to; frame++) stretch[(frame - from) % bar]! += byStep[frame]!;
    if (!leads(stretch, 1 / DOUBTFUL)) return false;
    for (let place = 0; place < bar; place++) whole[place]! += stretch[place]!;
    from = to;
  }
  return leads(whole, CLEAR);
}
