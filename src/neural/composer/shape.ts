// The Transformer's sizes and parameters, which need no runtime.
import type { Parameter } from "../layers.ts";
import { VOCABULARY } from "./tokens.ts";

export interface Shape {
  readonly layers: number;
  readonly heads: number;
  /** A multiple of 8 × `heads`. */
  readonly width: number;
  /** The most tokens that it reads at once. */
  readonly context: number;
  /** The length of an excerpt, in bars of four beats: 2 to 16. */
  readonly bars: number;
}

/** The hidden layer of each block is this many times the width. */
const EXPANSION = 4;
export const NORM_EPSILON = 1e-5;

export function parametersOf({ layers, width, context }: Shape): Parameter[] {
  const product = (name: string, inputs: number, outputs: number, gain = 1): Parameter => ({
    name,
    shape: [inputs, outputs],
    start: 0,
    spread: gain / Math.sqrt(inputs),
  });
  const norm = (name: string): Parameter[] => [
    { name: `${name}.scale`, shape: [width], start: 1 },
    { name: `${name}.shift`, shape: [width], start: 0 },
  ];
  // The branches' outputs start small, so that their sum does not drown the embedding.
  const branchGain = 1 / Math.sqrt(2 * layers);
  const block = (layer: number): Parameter[] => [
    ...norm(`${layer}.attention`),
    product(`${layer}.attention.in`, width, 3 * width),
    // Row r is the key that is added at a distance of context − 1 − r tokens.
    { name: `${layer}.attention.relative`, shape: [context, width], start: 0, spread: 0.2 },
    product(`${layer}.attention.out`, width, width, branchGain),
    ...norm(`${layer}.hidden`),
    product(`${layer}.hidden.in`, width, EXPANSION * width),
    product(`${layer}.hidden.out`, EXPANSION * width, width, branchGain),
  ];
  return [
    { name: "embedding", shape: [VOCABULARY, width], start: 0, spread: 0.5 },
    ...Array.from({ length: layers }, (_, layer) => block(layer)).flat(),
    ...norm("output"),
    product("output.in", width, VOCABULARY),
  ];
}

/** Multiply-adds that reading so many tokens needs, with none for padding or masked pairs. */
export const multipliesFor = ({ layers, width }: Shape, tokens: number): number =>
  tokens * width * (layers * ((4 + 2 * EXPANSION) * width + (3 * (tokens + 1)) / 2) + VOCABULARY);
