import { decode, type SoundFile } from "./decode.ts";

export interface Seconds {
  readonly from: number;
  readonly to: number;
}

/** Some stretches of a file's sound. It is decoded only as far as the last. */
export async function excerptsOf(
  file: SoundFile,
  spans: readonly Seconds[],
  rate: number,
): Promise<Float32Array[]> {
  const starts = spans.map(({ from }) => Math.round(from * rate));
  const excerpts = spans.map(({ from, to }) => new Float32Array(Math.round((to - from) * rate)));
  const end = rate * Math.max(...spans.map(({ to }) => to));
  let at = 0;
  function push(samples: Float32Array): void {
    for (const [i, excerpt] of excerpts.entries()) {
      const offset = starts[i]! - at;
      if (offset >= samples.length || offset + excerpt.length <= 0) continue;
      excerpt.set(
        samples.subarray(Math.max(offset, 0), offset + excerpt.length),
        Math.max(-offset, 0),
      );
    }
    at += samples.length;
  }
  await decode(file, rate, { push, end() {} }, () => at >= end);
  return excerpts;
}
