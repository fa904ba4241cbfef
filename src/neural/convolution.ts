// Layers over images of [height, width, channels].
//
// jax-js 0.1.25 has its own convolution, but on a CPU it is some twenty times slower than one matrix
// product for each tap of the kernel, and its grouped and strided depthwise forms have wrong
// gradients. So it serves only for plain convolutions on a GPU.
import { type Design, operation, productWeights } from "./layers.ts";
import { Runs, rowProduct } from "./rows.ts";
import { jax, np, type Tensor } from "./runtime.ts";
import { sizeOf } from "./tensor.ts";

interface Kernel {
  readonly size: number;
  readonly stride: number;
  /** Zeros added on every side. */
  readonly padding: number;
}

const outputLength = (length: number, { size, stride, padding }: Kernel): number =>
  Math.floor((length + 2 * padding - size) / stride) + 1;

/** What each tap of the kernel sees at every output position: size² of [B, h, w, C], row by row. */
function taps(x: Tensor, kernel: Kernel): Tensor[] {
  const { size, stride, padding } = kernel;
  const [batch, height, width, channels] = x.shape as [number, number, number, number];
  const [h, w] = [outputLength(height, kernel), outputLength(width, kernel)];
  // Slices have no step, so the image is padded or cut to whole cells of stride × stride pixels.
  const reach = Math.floor((size - 1) / stride);
  const [rows, columns] = [(h + reach) * stride, (w + reach) * stride];
  const after = (wanted: number, length: number) => Math.max(wanted - length - padding, 0);
  const padded = np.pad(x, {
    1: [padding, after(rows, height)],
    2: [padding, after(columns, width)],
  });
  const cells = padded
    .slice([], [0, rows], [0, columns])
    .reshape([batch, h + reach, stride, w + reach, stride, channels]);
  const seen = Array.from({ length: size * size }, (_, tap) => {
    const [i, j] = [Math.floor(tap / size), tap % size];
    const [top, left] = [Math.floor(i / stride), Math.floor(j / stride)];
    return cells.ref.slice([], [top, top + h], i % stride, [left, left + w], j % stride);
  });
  cells.dispose();
  return seen;
}

/** A product uses SIMD only on plain rows. An operation that changes nothing turns a view into them. */
const writtenOut = (view: Tensor): Tensor => np.maximum(view, -3e38);

/** One tap's share of the output. `weight` is [inputs in a group, outputs]. */
function tapProduct(seen: Tensor, weight: Tensor, groups: number): Tensor {
  const [inputs, outputs] = weight.shape as [number, number];
  if (groups === 1) return rowProduct(seen, weight);
  const runs = new Runs(seen.size / (groups * inputs), weight.size);
  if (inputs === 1 && groups === outputs) return runs.cut(seen, groups).mul(runs.share(weight));
  const groupsFirst = (x: Tensor) => np.swapaxes(x, -3, -2);
  const byGroup = np.matmul(
    groupsFirst(runs.cut(seen, groups, inputs)),
    runs.share(groupsFirst(weight.reshape([inputs, groups, outputs / groups]))),
  );
  return groupsFirst(byGroup).reshape([-1, outputs]);
}

function libraryConvolution(x: Tensor, weight: Tensor, { size, stride, padding }: Kernel): Tensor {
  const filters = weight.reshape([size, size, ...weight.shape.slice(1)]).transpose([3, 2, 0, 1]);
  const sides: [number, number] = [padding, padding];
  const convolve = (images: Tensor, own: Tensor) =>
    jax.lax.convGeneralDilated(images, own, [stride, stride], [sides, sides]);
  const images = x.transpose([0, 3, 1, 2]);
  const runs = new Runs(images.shape[0]!, filters.size, images.size / images.shape[1]!);
  const y = runs.axes.length
    ? jax.vmap(convolve)(runs.cut(images, ...images.shape.slice(1)), runs.share(filters))
    : convolve(images, filters);
  return y.reshape([-1, ...y.shape.slice(-3)]).transpose([0, 2, 3, 1]);
}

/** A convolution without bias. Unless `padding` is given, stride 1 keeps the image's size. */
export const convolution =
  (channels: number, options: Partial<Kernel> & { groups?: number } = {}): Design =>
  ([height, width, inputs], name) => {
    const { size = 3, stride = 1, padding = size >> 1, groups = 1 } = options;
    const kernel = { size, stride, padding };
    const output = [outputLength(height!, kernel), outputLength(width!, kernel), channels];
    const fanIn = (size * size * inputs!) / groups;
    const shape = [size * size, inputs! / groups, channels];
    return {
      output,
      parameters: [productWeights(`${name}.weight`, shape, fanIn)],
      multiplies: sizeOf(output) * fanIn,
      values: sizeOf(output) * size * size,
      apply(x, { weights, statistics }) {
        const weight = weights[`${name}.weight`]!;
        if (groups === 1 && size > 1 && jax.defaultDevice() === "webgpu") {
          return libraryConvolution(x, weight.ref, kernel);
        }
        // Training writes each tap out anyway, for the gradient.
        const seenByTaps = () => (statistics ? taps(x, kernel) : taps(x, kernel).map(writtenOut));
        return (size === 1 && stride === 1 ? [x] : seenByTaps())
          .map((seen, tap) => tapProduct(seen, weight.ref.slice(tap), groups))
          .reduce((sum, product) => sum.add(product))
          .reshape([-1, ...output]);
      },
    };
  };

const POOL: Kernel = { size: 3, stride: 2, padding: 1 };

/** The largest of each 3 × 3 pixels, at stride 2. It pads with zeros, so it must follow a ReLU. */
export const maxPool = operation(
  (x) => taps(x, POOL).reduce((most, seen) => np.maximum(most, seen)),
  ([height, width, channels]) => [
    outputLength(height!, POOL),
    outputLength(width!, POOL),
    channels!,
  ],
);

/** The mean of each channel, as an image of one pixel. */
export const meanPool = operation(
  (x) => x.mean([1, 2], { keepdims: true }),
  (input) => [1, 1, input[2]!],
);
