type Numbers = Float32Array | Float64Array;

/** Kingma and Ba's optimiser: each call moves `weights` against a gradient. */
export function adam(weights: Numbers): (gradient: Numbers, rate: number) => void {
  const mean = new Float64Array(weights.length);
  const square = new Float64Array(weights.length);
  let steps = 0;
  return (gradient, rate) => {
    steps++;
    const unbiased = (rate * Math.sqrt(1 - 0.99 ** steps)) / (1 - 0.9 ** steps);
    for (let i = 0; i < weights.length; i++) {
      mean[i]! += 0.1 * (gradient[i]! - mean[i]!);
      square[i]! += 0.01 * (gradient[i]! ** 2 - square[i]!);
      weights[i]! -= (unbiased * mean[i]!) / (Math.sqrt(square[i]!) + 1e-8);
    }
  };
}
