import { kernelFactory } from "../../base/wasm.ts";
import wasm from "../recording.wasm.ts";

/** See kernels/match/recording.ts. */
interface Kernel {
  sweep(
    gains: number,
    frames: number,
    rows: number,
    steps: number,
    slopeCost: number,
    columns: number,
    bests: number,
  ): number;
  configure(
    frames: number,
    tempos: number,
    bytesPerTempo: number,
    tempoChange: number,
    entryCosts: number,
    scratch: number,
  ): void;
  advance(
    before: number,
    after: number,
    sums: number,
    onsets: number,
    lengths: number,
    weight: number,
    bonus: number,
    entry: number,
    flatten: number,
    sharpen: number,
  ): number;
}

export const instantiate = kernelFactory<Kernel>(wasm);
