// Changes a signal's rate with a windowed sinc.
import { filtersWith } from "./filters.ts";
import { type Sink, sliding } from "./windows.ts";

const PHASES = 128;
/** Periods of the lower rate that the filter spans. */
const PERIODS = 24;
/** As a share of the highest frequency that the lower rate holds. */
const CUTOFF = 0.9;
const HOP = 16_384;

export function resampling(from: number, to: number, sink: Sink): Sink {
  if (from === to) return sink;
  const step = from / to;
  const taps = 8 * Math.ceil((PERIODS * Math.max(step, 1)) / 8);
  const lead = taps / 2 - 1;
  const { kernel, weights, window, out } = filtersWith({
    weights: (PHASES + 1) * taps,
    window: HOP + taps,
    out: Math.ceil(HOP / step) + 1,
  });
  const band = CUTOFF * Math.min(1 / step, 1);
  for (let i = 0; i < weights.length; i++) {
    const x = Math.PI * ((i % taps) - lead - Math.floor(i / taps) / PHASES);
    const blackman = 0.42 + 0.5 * Math.cos((2 * x) / taps) + 0.08 * Math.cos((4 * x) / taps);
    weights[i] = blackman * (x ? Math.sin(band * x) / x : band);
  }
  let [taken, given] = [0, 0];
  const windows = sliding(window, lead, HOP, (samples) => {
    const count = Math.ceil((taken + samples) / step) - given;
    const first = Math.max(given * step - taken, 0);
    const [x, w] = [window.byteOffset, weights.byteOffset];
    kernel.interpolate(x, first, step, count, w, PHASES, taps, out.byteOffset);
    sink.push(out.subarray(0, count));
    taken += samples;
    given += count;
  });
  return {
    push: windows.push,
    end() {
      windows.end();
      sink.end();
    },
  };
}
