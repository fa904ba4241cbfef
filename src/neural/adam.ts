// Adam (Kingma and Ba), with weight decay added to the gradient as PyTorch's `Adam` adds it.
import { sumOfSquares } from "./rows.ts";
import { jax, np, type Tensor, type Tensors } from "./runtime.ts";

export interface AdamSettings {
  readonly learningRate: number;
  readonly weightDecay: number;
  /** Steps over which the rate rises from zero. */
  readonly warmUp?: number;
  /** The rate falls to zero along half a cosine wave, instead of staying level. */
  readonly cosine?: boolean;
  /** The gradient is shortened to this length. */
  readonly clip?: number;
}

export type AdamState = { weights: Tensors; first: Tensors; second: Tensors };

const BETA = { first: 0.9, second: 0.999 };
const EPSILON = 1e-8;

/** The rate at a step, counted from 1, of so many `steps`. */
function learningRateAt(settings: AdamSettings, step: number, steps: number): number {
  const rise = Math.min(step / (settings.warmUp || 1), 1);
  const fall = settings.cosine ? (1 + Math.cos((Math.PI * (step - 1)) / steps)) / 2 : 1;
  return settings.learningRate * rise * fall;
}

/** Compiles the update. It consumes the state and the gradients; steps count from 1. */
export function adam(settings: AdamSettings, steps: number) {
  const update = jax.jit((state: AdamState, gradients: Tensors, rate: Tensor, unbias: Tensor) => {
    const shorten = settings.clip ? clipFactor(gradients, settings.clip) : np.array(1);
    const next: AdamState = { weights: {}, first: {}, second: {} };
    for (const [name, weight] of Object.entries(state.weights)) {
      const decay = weight.ref.mul(settings.weightDecay);
      const gradient = gradients[name]!.mul(shorten.ref).add(decay);
      const average = (moment: "first" | "second", now: Tensor) => {
        next[moment][name] = state[moment][name]!.mul(BETA[moment]).add(now.mul(1 - BETA[moment]));
        return next[moment][name].ref;
      };
      const first = average("first", gradient.ref);
      const spread = np.sqrt(average("second", np.square(gradient)).mul(unbias.ref));
      next.weights[name] = weight.sub(first.mul(rate.ref).div(spread.add(EPSILON)));
    }
    return next;
  });
  return (state: AdamState, gradients: Tensors, step: number): AdamState => {
    const scalar = (value: number) => np.array(Float32Array.of(value), { shape: [] });
    const rate = learningRateAt(settings, step, steps) / (1 - BETA.first ** step);
    return update(state, gradients, scalar(rate), scalar(1 / (1 - BETA.second ** step)));
  };
}

function clipFactor(gradients: Tensors, clip: number): Tensor {
  const squares = Object.values(gradients).map((gradient) => sumOfSquares(gradient.ref));
  const length = np.sqrt(squares.reduce((sum, square) => sum.add(square)));
  return np.trueDivide(clip, np.maximum(length, clip));
}
