// The composer on the runtime: a decoder-only Transformer with relative attention (Shaw et al. 2018;
// Huang et al. 2019), normalised before each branch. B is the batch, T tokens, H heads.
import { jax, np, type Tensor, type Tensors } from "../runtime.ts";
import { NORM_EPSILON, type Shape } from "./shape.ts";
import { VOCABULARY } from "./tokens.ts";

export interface Regularisation {
  readonly dropout: number;
  readonly labelSmoothing: number;
}

const MASKED = -1e9;

/** Scores by distance, [B, H, T, T] with the furthest first, moved to the keys at those distances. */
function skew(byDistance: Tensor): Tensor {
  const [batch, heads, length] = byDistance.shape as [number, number, number];
  return np
    .pad(byDistance, { 3: [1, 0] })
    .reshape([batch, heads, length + 1, length])
    .slice([], [], [1, length + 1]);
}

/** `projected` is [B, T, 3 × width]: queries, keys, values. `relative` is [context, width]. */
export function relativeAttention(projected: Tensor, relative: Tensor, heads: number): Tensor {
  const [batch, length] = projected.shape as [number, number];
  const [context, width] = relative.shape as [number, number];
  const size = width / heads;
  const split = projected.reshape([batch, length, 3, heads, size]);
  const queries = split.ref
    .slice([], [], 0)
    .transpose([0, 2, 1, 3])
    .mul(size ** -0.5);
  const keys = split.ref.slice([], [], 1).transpose([0, 2, 3, 1]);
  const values = split.slice([], [], 2).transpose([0, 2, 1, 3]);
  // Both operands of a product must have one rank, or jax-js 0.1.25 swaps the leading axes.
  const distances = relative
    .slice([context - length, context])
    .reshape([1, length, heads, size])
    .transpose([0, 2, 3, 1]);
  const scores = np.matmul(queries.ref, keys).add(skew(np.matmul(queries, distances)));
  const places = np.arange(length);
  const past = places.ref.reshape([length, 1]).greaterEqual(places);
  return np
    .matmul(jax.nn.softmax(np.where(past, scores, MASKED)), values)
    .transpose([0, 2, 1, 3])
    .reshape([batch, length, width]);
}

/** Drops values by a hash of each excerpt's seed, the site and the value's index in the excerpt. */
function dropOut(x: Tensor, seeds: Tensor, site: number, rate: number): Tensor {
  const [batch, length, width] = x.shape as [number, number, number];
  const unsigned = (value: number) => np.array(Uint32Array.of(value), { dtype: np.uint32 });
  const fold = (bits: Tensor, by: number) =>
    np.bitwiseXor(bits.ref, np.rightShift(bits, unsigned(by)));
  const first = seeds.astype(np.uint32).add(unsigned(site << 24));
  const places = np.arange(length * width).astype(np.uint32);
  let bits = first.reshape([batch, 1]).add(places);
  bits = fold(bits, 16).mul(unsigned(0x85ebca6b));
  bits = fold(bits, 13).mul(unsigned(0xc2b2ae35));
  const kept = np.rightShift(bits, unsigned(16)).greaterEqual(unsigned(rate * 2 ** 16));
  return np.where(kept.reshape(x.shape), x.mul(1 / (1 - rate)), 0);
}

/** The logits of the token after each, [B, T, vocabulary]. */
export function logitsOf(
  shape: Shape,
  weights: Tensors,
  tokens: Tensor,
  drop: (x: Tensor, site: number) => Tensor = (x) => x,
): Tensor {
  const weight = (name: string) => weights[name]!.ref;
  const product = (x: Tensor, name: string) => {
    const [batch, length, inputs] = x.shape as [number, number, number];
    return np.matmul(x.reshape([-1, inputs]), weight(name)).reshape([batch, length, -1]);
  };
  const normalisedProduct = (x: Tensor, name: string) => {
    const centred = x.ref.sub(x.mean(-1, { keepdims: true }));
    const variance = np.square(centred.ref).mean(-1, { keepdims: true });
    const unit = centred.div(np.sqrt(variance.add(NORM_EPSILON)));
    return product(unit.mul(weight(`${name}.scale`)).add(weight(`${name}.shift`)), `${name}.in`);
  };
  let x = drop(product(jax.nn.oneHot(tokens, VOCABULARY), "embedding"), 0);
  for (let layer = 0; layer < shape.layers; layer++) {
    const projected = normalisedProduct(x.ref, `${layer}.attention`);
    const mixed = relativeAttention(projected, weight(`${layer}.attention.relative`), shape.heads);
    x = x.add(drop(product(mixed, `${layer}.attention.out`), 2 * layer + 1));
    const hidden = jax.nn.relu(normalisedProduct(x.ref, `${layer}.hidden`));
    x = x.add(drop(product(hidden, `${layer}.hidden.out`), 2 * layer + 2));
  }
  return normalisedProduct(x, "output");
}

/** The cross-entropy of each target, [B, T]. It consumes the batch's tokens and targets. */
export function tokenLosses(
  settings: Shape & Regularisation,
  weights: Tensors,
  { tokens, targets, seeds }: Tensors,
): Tensor {
  const { dropout, labelSmoothing } = settings;
  const drop = (x: Tensor, site: number) => (dropout ? dropOut(x, seeds!.ref, site, dropout) : x);
  const wanted = jax.nn
    .oneHot(targets!, VOCABULARY)
    .mul(1 - labelSmoothing)
    .add(labelSmoothing / VOCABULARY);
  return jax.nn
    .logSoftmax(logitsOf(settings, weights, tokens!, drop))
    .mul(wanted)
    .sum(-1)
    .neg();
}
