// The composer on the runtime: a decoder-only Transformer with relative attention (Shaw et al. 2018;
// Huang et al. 2019), normalised before each branch. B is the batch, T tokens, H heads.
import { Runs, rowProduct } from "../rows.ts";
import { jax, np, type Tensor, type Tensors } from "../runtime.ts";
import { NORM_EPSILON, type Shape } from "./shape.ts";
import { VOCABULARY } from "./tokens.ts";

export interface Regularisation {
  readonly dropout: number;
  readonly labelSmoothing: number;
}

const MASKED = -1e9;
/** Queries attend in blocks of so many, which spares most of the scores that would be masked. */
const BLOCK = 512;

/** Scores by distance, [B, H, Q, K] with the furthest first, moved to the keys at those distances. */
function skew(byDistance: Tensor): Tensor {
  const [batch, heads, queries, keys] = byDistance.shape as [number, number, number, number];
  return np
    .pad(byDistance, { 3: [1, 0] })
    .reshape([batch, heads, -1])
    .slice([], [], [queries, queries * (keys + 1)])
    .reshape(byDistance.shape);
}

/** The queries are those of the last keys. Each is [B, H, its count, size], as are the distances. */
function attend(queries: Tensor, keys: Tensor, values: Tensor, distances: Tensor): Tensor {
  const [count, length] = [queries.shape[2]!, keys.shape[2]!];
  const against = (rows: Tensor, others: Tensor) => np.matmul(rows, others.transpose([0, 1, 3, 2]));
  const scores = against(queries.ref, keys).add(skew(against(queries, distances)));
  const places = np.arange(length);
  const past = places.ref
    .slice([length - count, length])
    .reshape([count, 1])
    .greaterEqual(places);
  return np.matmul(jax.nn.softmax(np.where(past, scores, MASKED)), values);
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
  const keys = split.ref.slice([], [], 1).transpose([0, 2, 1, 3]);
  const values = split.slice([], [], 2).transpose([0, 2, 1, 3]);
  // Both operands of a product must have one rank, or jax-js 0.1.25 swaps the leading axes.
  const distances = relative.reshape([1, context, heads, size]).transpose([0, 2, 1, 3]);
  const rows = (x: Tensor, from: number, to: number) => x.ref.slice([], [], [from, to]);
  const blocks: Tensor[] = [];
  for (let from = 0; from < length; from += BLOCK) {
    const to = Math.min(from + BLOCK, length);
    blocks.push(
      attend(
        rows(queries, from, to),
        rows(keys, 0, to),
        rows(values, 0, to),
        rows(distances, context - to, context),
      ),
    );
  }
  jax.tree.dispose([queries, keys, values, distances]);
  return np.concatenate(blocks, 2).transpose([0, 2, 1, 3]).reshape([batch, length, width]);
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
  const { shape: size } = tokens;
  const runs = new Runs(tokens.size, shape.width);
  const weight = (name: string) => weights[name]!.ref;
  const product = (x: Tensor, name: string) => rowProduct(x, weight(name)).reshape([...size, -1]);
  const normalisedProduct = (x: Tensor, name: string) => {
    const centred = x.ref.sub(x.mean(-1, { keepdims: true }));
    const variance = np.square(centred.ref).mean(-1, { keepdims: true });
    const unit = centred.div(np.sqrt(variance.add(NORM_EPSILON)));
    const own = (part: string) => runs.share(weight(`${name}.${part}`));
    return product(runs.cut(unit, shape.width).mul(own("scale")).add(own("shift")), `${name}.in`);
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
