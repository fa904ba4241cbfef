import { jax, np, type Tensor } from "../runtime.ts";

interface Score {
  readonly slopes: Tensor;
  readonly bias: Tensor;
}

/** −log sigmoid(x), in a form that cannot overflow. */
const surprise = (x: Tensor): Tensor =>
  jax.nn.relu(x.ref.neg()).add(np.log(np.exp(np.abs(x).neg()).add(1)));

/**
 * Each pair's logit of the right answer: copy, or unrelated. The rows of `features` are originals,
 * then their copies, then unrelated windows.
 */
export function pairMargins(features: Tensor, head: (distances: Tensor) => Tensor): Tensor {
  const [originals, copies, others] = np.split(features, 3) as [Tensor, Tensor, Tensor];
  // Both kinds of pair go through together, since the head's batch norm would hide what parts them.
  const distances = np.abs(np.concatenate([copies.sub(originals.ref), others.sub(originals)]));
  const [ofCopies, ofOthers] = np.split(head(distances), 2) as [Tensor, Tensor];
  return np.concatenate([ofCopies, ofOthers.neg()]);
}

/** Binary cross-entropy. */
export const pairLoss = (margins: Tensor): Tensor => surprise(margins).mean();

/** The share of the pairs that are judged rightly. */
export const pairAccuracy = (margins: Tensor): Tensor =>
  margins.greater(0).astype(np.float32).mean();

/**
 * Each copy must pick its own original from all those of the batch, which makes every row an example
 * for every other. The rows are originals, then their copies.
 */
export function contrastiveLoss(embeddings: Tensor, { slopes, bias }: Score): Tensor {
  const [originals, copies] = np.split(embeddings.mul(slopes), 2) as [Tensor, Tensor];
  const [count, width] = originals.shape as [number, number];
  const nearness = np
    .abs(copies.reshape([count, 1, width]).sub(originals))
    .sum(2)
    .neg();
  const own = np.eye(count);
  const ranking = jax.nn.logSoftmax(nearness.ref, 1).mul(own.ref).sum().div(-count);
  // Ranks do not depend on the bias, so it alone is fitted to tell copies from strangers.
  const logits = jax.lax.stopGradient(nearness).add(bias);
  const missed = surprise(logits.ref).mul(own.ref).sum().div(count);
  const mistaken = surprise(logits.neg()).mul(own.neg().add(1)).mean();
  return ranking.add(missed.add(mistaken).div(2));
}
