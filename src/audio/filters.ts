import { arraysIn, kernelFactory } from "../base/wasm.ts";
import wasm from "./filters.wasm.ts";

type Pointer = number;
export type Filter = (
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
  addScaled(x: Pointer, count: number, weight: number, out: Pointer): void;
  rectify(x: Pointer, count: number): void;
  differences(x: Pointer, taps: number, lags: number, out: Pointer): void;
}

const instantiate = kernelFactory<Kernel>(wasm);

/** The kernel, and zeroed arrays of these lengths in its memory. */
export function filtersWith<Name extends string>(lengths: Record<Name, number>) {
  const kernel = instantiate();
  return { kernel, ...arraysIn(kernel.memory, lengths) };
}
