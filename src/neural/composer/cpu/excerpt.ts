// One excerpt through the network and back: each token's loss, and the gradient of their sum.
import type { Example } from "../examples.ts";
import { VOCABULARY } from "../tokens.ts";
import type { Regularisation } from "../transformer.ts";
import { attend, attendBack, type Operands } from "./attention.ts";
import type { CpuTransformer, Matrices, Projection } from "./network.ts";
import type { Matrix } from "./workspace.ts";

/** Dropout at a numbered site of the network, into `out`. */
type Drop = (out: Matrix, x: Matrix, site: number) => Matrix;

function operandsOf(projected: Matrix, parameters: Matrices, layer: number): Operands {
  const width = projected.columns / 3;
  const third = (i: number) => projected.part(0, projected.rows, i * width, width);
  const relative = parameters[`${layer}.attention.relative`]!;
  return { queries: third(0), keys: third(1), values: third(2), relative };
}

/** Its `output.out` holds the probability of each next token. */
function forward(network: CpuTransformer, tokens: ArrayLike<number>, drop: Drop) {
  const { space, weights, shape } = network;
  const x = network.embed(tokens);
  drop(x, x, 0);
  const join = (branch: Matrix, name: string, site: number) => {
    const { top } = space;
    const change = space.product(branch, weights[`${name}.out`]!);
    space.kernel.accumulate(x.at, drop(change, change, site).at, x.size);
    space.top = top;
  };
  const blocks = Array.from({ length: shape.layers }, (_, layer) => {
    const attention = network.project(x, `${layer}.attention`);
    const mixed = space.matrix(x.rows, x.columns);
    const shares = attend(space, mixed, operandsOf(attention.out, weights, layer), shape.heads);
    join(mixed, attention.name, 2 * layer + 1);
    const hidden = network.expand(x, layer);
    join(hidden.out, hidden.name, 2 * layer + 2);
    return { attention, mixed, shares, hidden };
  });
  const output = network.project(x, "output");
  for (let i = 0; i < x.rows; i++) {
    space.kernel.softmax(output.out.rowAt(i), VOCABULARY, output.out.columns, 1);
  }
  return { blocks, output };
}

/** The cross-entropy, in nats, of each token after the first. */
export function surprisals(network: CpuTransformer, tokens: readonly number[]): Float32Array {
  const { top } = network.space;
  const { out } = forward(network, tokens.slice(0, -1), (_, x) => x).output;
  const chances = network.space.values(out);
  network.space.top = top;
  return Float32Array.from(
    tokens.slice(1),
    (next, i) => -Math.log(chances[i * out.columns + next]!),
  );
}

/** Turns probabilities into the gradient of the logits, in place, and gives the loss. */
function crossEntropy(rows: Float32Array, { targets, shares }: Example, smoothing: number): number {
  const width = rows.length / targets.length;
  const floor = smoothing / VOCABULARY;
  let loss = 0;
  targets.forEach((target, i) => {
    const [start, share] = [i * width, shares[i]!];
    loss -= share * (1 - smoothing) * Math.log(rows[start + target]!);
    for (let at = start; at < start + VOCABULARY; at++) {
      if (floor) loss -= share * floor * Math.log(rows[at]!);
      rows[at] = share * (rows[at]! - floor);
    }
    rows[start + target]! -= share * (1 - smoothing);
  });
  return loss;
}

/** Adds the example's gradient to `gradients`, and gives its loss. */
export function backward(
  network: CpuTransformer,
  example: Example,
  { dropout, labelSmoothing }: Regularisation,
  gradients: Matrices,
): number {
  const { space, weights, shape } = network;
  const { kernel, top } = space;
  const drop: Drop = (out, x, site) => {
    kernel.dropOut(out.at, x.at, x.size, (example.seed + (site << 24)) | 0, dropout);
    return out;
  };
  const { blocks, output } = forward(network, example.tokens, drop);
  const loss = crossEntropy(space.values(output.out), example, labelSmoothing);

  const dX = space.zeros(example.tokens.length, shape.width);
  const productBack = (input: Matrix, name: string, dOut: Matrix) => {
    space.add(gradients[name]!, input.transposed, dOut);
    return space.product(dOut, weights[name]!.transposed);
  };
  const joinBack = (branch: Matrix, name: string, site: number) =>
    productBack(branch, `${name}.out`, drop(space.matrix(dX.rows, dX.columns), dX, site));
  const projectBack = ({ name, normalised, unit, gains }: Projection, dOut: Matrix) => {
    const d = productBack(normalised, `${name}.in`, dOut);
    // biome-ignore format: outputs, inputs, sizes
    kernel.normaliseBack(
      dX.at, gradients[`${name}.scale`]!.at, gradients[`${name}.shift`]!.at,
      d.at, unit.at, gains.at, weights[`${name}.scale`]!.at,
      dX.rows, dX.columns,
    );
  };

  projectBack(output, output.out);
  const spare = space.top;
  for (const [layer, { attention, mixed, shares, hidden }] of [...blocks.entries()].reverse()) {
    const dHidden = joinBack(hidden.out, hidden.name, 2 * layer + 2);
    kernel.gate(dHidden.at, hidden.out.at, dHidden.size);
    projectBack(hidden, dHidden);
    space.top = spare;
    const dMixed = joinBack(mixed, attention.name, 2 * layer + 1);
    const dProjected = space.zeros(dX.rows, attention.out.columns);
    const operands = operandsOf(attention.out, weights, layer);
    attendBack(
      space,
      dMixed,
      operands,
      shares,
      operandsOf(dProjected, gradients, layer),
      shape.heads,
    );
    projectBack(attention, dProjected);
    space.top = spare;
  }
  drop(dX, dX, 0);
  example.tokens.forEach((token, i) => {
    kernel.accumulate(gradients.embedding!.rowAt(token), dX.rowAt(i), dX.columns);
  });
  space.top = top;
  return loss;
}
