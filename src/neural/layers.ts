// Layers as descriptions: their shapes, parameters and costs are known without the runtime.
// Channels come last, and shapes leave out the leading batch axis.
import type { Random } from "../base/random.ts";
import { Runs, rowProduct } from "./rows.ts";
import { jax, np, type Tensor, type Tensors } from "./runtime.ts";
import { type HostTensors, sizeOf } from "./tensor.ts";

export interface Parameter {
  readonly name: string;
  readonly shape: readonly number[];
  /** Starts at this value everywhere, or uniformly within ± `spread` of it. */
  readonly start: number;
  readonly spread?: number;
  /** A running statistic: a training pass replaces it, and the optimiser leaves it alone. */
  readonly statistic?: boolean;
}

/** One run of a network. */
export interface Pass {
  /** Read them as `weights[name].ref`. */
  readonly weights: Tensors;
  /** Present while training: layers put their new running statistics here. */
  readonly statistics?: Tensors;
}

export interface Layer {
  readonly output: readonly number[];
  readonly parameters: readonly Parameter[];
  /** Multiply-adds for one example, going forward. */
  readonly multiplies: number;
  /** Values that it writes for one example, going forward. */
  readonly values: number;
  /** Its named steps, if it has several. */
  readonly steps?: Readonly<Record<string, Layer>>;
  apply(x: Tensor, pass: Pass): Tensor;
}

/** Makes a layer for an input shape. Its parameters' names begin with `name`. */
export type Design = (input: readonly number[], name: string) => Layer;

export function initialWeights(parameters: readonly Parameter[], random: Random): HostTensors {
  const weights: HostTensors = {};
  for (const { name, shape, start, spread } of parameters) {
    const data = new Float32Array(sizeOf(shape)).fill(start);
    if (spread) for (let i = 0; i < data.length; i++) data[i]! += (2 * random() - 1) * spread;
    weights[name] = { shape, data };
  }
  return weights;
}

/** How many numbers the optimiser fits. */
export const parameterCount = (parameters: readonly Parameter[]): number =>
  parameters.reduce((sum, { shape, statistic }) => sum + (statistic ? 0 : sizeOf(shape)), 0);

/** Weights of a product over `fanIn` inputs, drawn as PyTorch draws them. */
export const productWeights = (name: string, shape: number[], fanIn: number): Parameter => ({
  name,
  shape,
  start: 0,
  spread: fanIn ** -0.5,
});

/** The parameters and costs of layers taken together. */
const totals = (layers: readonly Layer[]) => ({
  parameters: layers.flatMap((layer) => layer.parameters),
  multiplies: layers.reduce((sum, layer) => sum + layer.multiplies, 0),
  values: layers.reduce((sum, layer) => sum + layer.values, 0),
});

export const sequence =
  (designs: Readonly<Record<string, Design>>): Design =>
  (input, name) => {
    const steps: Record<string, Layer> = {};
    let output = input;
    for (const [step, design] of Object.entries(designs)) {
      steps[step] = design(output, name ? `${name}.${step}` : step);
      output = steps[step].output;
    }
    const layers = Object.values(steps);
    return {
      ...totals(layers),
      output,
      steps,
      apply: (x, pass) => layers.reduce((y, layer) => layer.apply(y, pass), x),
    };
  };

/** Two layers on the same input, joined element by element. */
export const branches =
  (main: Design, side: Design, join: (main: Tensor, side: Tensor) => Tensor): Design =>
  (input, name) => {
    const [a, b] = [main(input, name), side(input, `${name}.side`)];
    return {
      ...totals([a, b]),
      output: a.output,
      apply: (x, pass) => join(a.apply(x.ref, pass), b.apply(x, pass)),
    };
  };

/** A layer without parameters. */
export const operation =
  (apply: (x: Tensor) => Tensor, shape = (input: readonly number[]) => input): Design =>
  (input) => {
    const output = shape(input);
    return { output, parameters: [], multiplies: 0, values: sizeOf(output), apply };
  };

export const identity = operation((x) => x);
export const relu = operation((x) => jax.nn.relu(x));
export const silu = operation((x) => jax.nn.silu(x));
export const sigmoid = operation((x) => jax.nn.sigmoid(x));
export const flatten = operation(
  (x) => x.reshape([x.shape[0]!, -1]),
  (input) => [sizeOf(input)],
);

/** A matrix product over the last axis. */
export const linear =
  (width: number, { bias = false } = {}): Design =>
  (input, name) => {
    const inputs = input.at(-1)!;
    const output = [...input.slice(0, -1), width];
    const parameters = [productWeights(`${name}.weight`, [inputs, width], inputs)];
    if (bias) parameters.push({ name: `${name}.bias`, shape: [width], start: 0 });
    return {
      output,
      parameters,
      multiplies: sizeOf(output) * inputs,
      values: sizeOf(output),
      apply(x, { weights }) {
        const shape = [...x.shape.slice(0, -1), width];
        const y = rowProduct(x, weights[`${name}.weight`]!.ref);
        return (bias ? y.add(weights[`${name}.bias`]!.ref) : y).reshape(shape);
      },
    };
  };

const NORM_EPSILON = 1e-5;
/** The share of a running statistic that each batch replaces. */
const NORM_MOMENTUM = 0.1;

/** Batch normalisation of each channel. */
export const batchNorm = (): Design => (input, name) => {
  const shape = [input.at(-1)!];
  return {
    output: input,
    parameters: [
      { name: `${name}.scale`, shape, start: 1 },
      { name: `${name}.shift`, shape, start: 0 },
      { name: `${name}.mean`, shape, start: 0, statistic: true },
      // Not 1: a sparse image's variances are far lower, and a short run would never forget it.
      { name: `${name}.variance`, shape, start: 0, statistic: true },
    ],
    multiplies: 0,
    values: 2 * sizeOf(input),
    apply(x, { weights, statistics }) {
      const own = (part: string) => weights[`${name}.${part}`]!.ref;
      const whole = x.shape;
      const count = x.size / shape[0]!;
      const runs = new Runs(count, shape[0]!);
      const rows = runs.cut(x, ...shape);
      const mean = statistics ? runs.sum(rows.ref).div(count) : own("mean");
      const centred = rows.sub(runs.share(mean.ref));
      const variance = statistics ? runs.sum(np.square(centred.ref)).div(count) : own("variance");
      if (statistics) {
        const blend = (part: string, now: Tensor) => {
          const kept = own(part).mul(1 - NORM_MOMENTUM);
          statistics[`${name}.${part}`] = kept.add(now.mul(NORM_MOMENTUM));
        };
        blend("mean", mean.ref);
        blend("variance", variance.ref.mul(count / Math.max(count - 1, 1)));
      }
      mean.dispose();
      const gain = own("scale").div(np.sqrt(variance.add(NORM_EPSILON)));
      return centred
        .mul(runs.share(gain))
        .add(runs.share(own("shift")))
        .reshape(whole);
    },
  };
};
