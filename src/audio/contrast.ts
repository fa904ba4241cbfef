// How far each point of a spectrum stands out from those around it. The constants here and in
// peaks.ts were chosen by how many peaks of a repitched sample stayed in place under music as loud.
import { filtersWith } from "./filters.ts";
import { BINS } from "./spectrum.ts";

/** The usual level is the mean over so many frames and bins to each side. */
const USUAL = { frames: 22, bins: 30 };
/** Only what rises this many decibels above it counts, since other music fills the valleys. */
const RISE = 3;
/** A rise's contrast loses a share of the rises beside and before it, and gains of those after it. */
const BESIDE = { bins: 18, share: 0.2 };
const BEFORE = { frames: 5, share: 0.4 };
const AFTER = { frames: 4, share: 0.15 };
const SMOOTHING = 0.3;

/** The frames to each side on which a contrast depends. */
export const CONTRAST_REACH = USUAL.frames + BEFORE.frames + 1;

/** The frames of a block that hold sound. */
export interface Frames {
  readonly first: number;
  readonly end: number;
}

/** Sets `out` to `share` of the mean over `reach` bins to each side. */
function overPitch(
  values: Float32Array,
  { first, end }: Frames,
  reach: number,
  share: number,
  out: Float32Array,
) {
  const weights = new Float64Array(BINS).map(
    (_, bin) => share / (Math.min(bin + reach + 1, BINS) - Math.max(bin - reach, 0)),
  );
  for (let at = first * BINS; at < end * BINS; at += BINS) {
    let [sum, bin] = [0, 0];
    for (let k = 0; k < reach; k++) sum += values[at + k]!;
    for (; bin <= reach; bin++) {
      sum += values[at + bin + reach]!;
      out[at + bin] = weights[bin]! * sum;
    }
    for (; bin < BINS - reach; bin++) {
      sum += values[at + bin + reach]! - values[at + bin - reach - 1]!;
      out[at + bin] = weights[bin]! * sum;
    }
    for (; bin < BINS; bin++) {
      sum -= values[at + bin - reach - 1]!;
      out[at + bin] = weights[bin]! * sum;
    }
  }
}

/** A block of so many frames. `update` works out `usual` and `contrast` from `levels`, all in decibels. */
export function contrastBlock(frames: number) {
  const size = frames * BINS;
  const { kernel, levels, usual, rise, contrast, scratch, sums } = filtersWith({
    levels: size,
    usual: size,
    rise: size,
    contrast: size,
    scratch: size,
    sums: BINS,
  });
  const add = (values: Float32Array, weight: number, out: Float32Array) =>
    kernel.addScaled(values.byteOffset, out.length & ~3, weight, out.byteOffset);

  /** Adds `share` of the mean over the frames from `from` to `to` after each. */
  function addOverTime(
    values: Float32Array,
    { first, end }: Frames,
    from: number,
    to: number,
    share: number,
    out: Float32Array,
  ) {
    const [x, row] = [values.byteOffset, 4 * BINS];
    sums.fill(0);
    for (let frame = first, low = first, high = first; frame < end; frame++) {
      for (; high <= frame + to && high < end; high++)
        kernel.addScaled(x + high * row, BINS, 1, sums.byteOffset);
      for (; low < frame + from && low < high; low++)
        kernel.addScaled(x + low * row, BINS, -1, sums.byteOffset);
      kernel.addScaled(
        sums.byteOffset,
        BINS,
        share / Math.max(high - low, 1),
        out.byteOffset + frame * row,
      );
    }
  }

  function smooth(values: Float32Array, step: number, out: Float32Array) {
    const inner = out.fill(0).subarray(step, -step);
    for (const [k, weight] of [SMOOTHING, 1, SMOOTHING].entries())
      add(values.subarray(k * step), weight / (1 + 2 * SMOOTHING), inner);
  }

  function update(sounding: Frames): void {
    addOverTime(levels, sounding, -USUAL.frames, USUAL.frames, 1, scratch.fill(0));
    overPitch(scratch, sounding, USUAL.bins, 1, usual);
    add(levels, 1, rise.fill(-RISE));
    add(usual, -1, rise);
    kernel.rectify(rise.byteOffset, size);
    overPitch(rise, sounding, BESIDE.bins, -BESIDE.share, contrast.fill(0));
    addOverTime(rise, sounding, -BEFORE.frames, -1, -BEFORE.share, contrast);
    addOverTime(rise, sounding, 1, AFTER.frames, AFTER.share, contrast);
    add(rise, 1, contrast);
    smooth(contrast, 1, scratch);
    smooth(scratch, BINS, contrast);
  }
  return { levels, usual, contrast, update };
}
