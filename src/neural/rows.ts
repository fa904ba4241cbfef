// On a GPU, jax-js gives each sum to one thread, so a sum over a batch's rows leaves the card idle.
// There the rows are cut into runs, which are summed side by side and then together. A weight that is
// handed to each run has its gradient summed in the same two stages.
import { jax, np, type Tensor } from "./runtime.ts";

/** So many sums at once keep a large GPU busy. */
const BUSY_SUMS = 2 ** 21;
/** A product with so many inputs is a fully connected layer's, which has few rows and long sums. */
const MANY_INPUTS = 2 ** 12;

export class Runs {
  /** The leading axis, which a CPU does without. */
  readonly axes: number[] = [];

  /** For `outputs` sums of so many `terms` each. The more sums there are, the fewer runs they need. */
  constructor(rows: number, outputs: number, terms = rows) {
    let count = Math.floor(Math.min(Math.sqrt(terms), BUSY_SUMS / outputs));
    while (count > 1 && rows % count) count--;
    if (count > 1 && jax.defaultDevice() === "webgpu") this.axes.push(count);
  }

  /** As [runs, rows in a run, ...row]. */
  cut(x: Tensor, ...row: number[]): Tensor {
    return x.reshape([...this.axes, -1, ...row]);
  }

  /** A matrix for each run. A vector becomes a matrix of one row. */
  share(weight: Tensor): Tensor {
    if (!this.axes.length) return weight;
    return np.broadcastTo(weight, [...this.axes, ...(weight.ndim > 1 ? [] : [1]), ...weight.shape]);
  }

  /** The sum of all rows that have been `cut`. */
  sum(rows: Tensor): Tensor {
    return this.axes.length ? rows.sum(1).sum(0) : rows.sum(0);
  }
}

/** The product of x's last axis with a matrix, as [rows, outputs]. */
export function rowProduct(x: Tensor, weight: Tensor): Tensor {
  const [inputs, outputs] = weight.shape as [number, number];
  const rows = x.size / inputs;
  const ofInputs = new Runs(inputs, rows * outputs);
  if (inputs >= MANY_INPUTS && ofInputs.axes.length) {
    const cut = x.reshape([rows, ...ofInputs.axes, -1]).transpose([1, 0, 2]);
    return np.matmul(cut, ofInputs.cut(weight, outputs)).sum(0);
  }
  const runs = new Runs(rows, weight.size);
  return np.matmul(runs.cut(x, inputs), runs.share(weight)).reshape([-1, outputs]);
}

export function sumOfSquares(x: Tensor): Tensor {
  const runs = new Runs(x.size, 1);
  return runs.sum(runs.cut(np.square(x)));
}
