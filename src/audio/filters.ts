import { kernelFactory, reserve } from "../base/wasm.ts";
import wasm from "./filters.wasm.ts";

type Pointer = number;
type Filter = (
  x: Pointer,
  step: number,
  count: number,
  weights: Pointer,
  taps: number,
  out: Pointer,
) => void;

interface Kernel {
  filter: Filter;
  filterBank: Filter;
  interpolate(
    x: Pointer,
    first: number,
    step: number,
    count: number,
    weights: Pointer,
    phases: number,
    taps: number,
    out: Pointer,
  ): void;
  rectify(x: Pointer, count: number): void;
  differences(x: Pointer, taps: number, lags: number, out: Pointer): void;
}

const instantiate = kernelFactory<Kernel>(wasm);

/** The kernel, and zeroed arrays of these lengths in its memory. An array's `byteOffset` points to it. */
export function filtersWith<Name extends string>(lengths: Record<Name, number>) {
  const kernel = instantiate();
  const bytesOf = (length: number) => 16 * Math.ceil(length / 4);
  const entries = Object.entries<number>(lengths);
  reserve(
    kernel.memory,
    entries.reduce((sum, [, length]) => sum + bytesOf(length), 0),
  );
  let end = 0;
  const arrays = entries.map(([name, length]) => {
    end += bytesOf(length);
    return [name, new Float32Array(kernel.memory.buffer, end - bytesOf(length), length)];
  });
  return { kernel, ...(Object.fromEntries(arrays) as Record<Name, Float32Array>) };
}
