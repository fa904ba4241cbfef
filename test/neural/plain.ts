// Layers as plain loops in double precision: the oracle for the runtime's outputs and gradients.
// A value is { shape, data }, with channels last.

const blank = (shape) => ({ shape, data: new Float64Array(shape.reduce((a, b) => a * b)) });

/** Calls `visit(output pixel, input pixel, tap)` for every tap that lies inside the image. */
function slide([batch, height, width], { size, stride, padding }, visit) {
  const [h, w] = [height, width].map((n) => Math.floor((n + 2 * padding - size) / stride) + 1);
  for (let pixel = 0; visit && pixel < batch * h * w; pixel++) {
    for (let tap = 0; tap < size * size; tap++) {
      const row = (Math.floor(pixel / w) % h) * stride + Math.floor(tap / size) - padding;
      const column = (pixel % w) * stride + (tap % size) - padding;
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      visit(pixel, (Math.floor(pixel / (h * w)) * height + row) * width + column, tap);
    }
  }
  return [batch, h, w];
}

export function convolve(x, weight, { size = 3, stride = 1, padding = size >> 1, groups = 1 }) {
  const kernel = { size, stride, padding };
  const [, inputs, outputs] = weight.shape;
  const y = blank([...slide(x.shape, kernel), outputs]);
  const [image, taps, sums] = [Float64Array.from(x.data), Float64Array.from(weight.data), y.data];
  slide(x.shape, kernel, (to, from, tap) => {
    for (let o = 0; o < outputs; o++) {
      const first = (from * groups + Math.floor((o * groups) / outputs)) * inputs;
      let sum = 0;
      for (let i = 0; i < inputs; i++)
        sum += image[first + i] * taps[(tap * inputs + i) * outputs + o];
      sums[to * outputs + o] += sum;
    }
  });
  return y;
}

export function maxPool(x) {
  const kernel = { size: 3, stride: 2, padding: 1 };
  const channels = x.shape[3];
  const y = blank([...slide(x.shape, kernel), channels]);
  y.data.fill(-Infinity);
  slide(x.shape, kernel, (to, from) => {
    for (let c = 0; c < channels; c++) {
      y.data[to * channels + c] = Math.max(y.data[to * channels + c], x.data[from * channels + c]);
    }
  });
  return y;
}

export function map(x, change) {
  const y = blank(x.shape);
  for (let i = 0; i < y.data.length; i++) y.data[i] = change(x.data[i], i);
  return y;
}

export const relu = (x) => map(x, (value) => Math.max(value, 0));
export const sigmoid = (x) => map(x, (value) => 1 / (1 + Math.exp(-value)));
export const silu = (x) => map(x, (value) => value / (1 + Math.exp(-value)));
export const add = (a, b) => map(a, (value, i) => value + b.data[i]);

function channelMeans(x) {
  const channels = x.shape.at(-1);
  const means = new Float64Array(channels);
  for (let i = 0; i < x.data.length; i++)
    means[i % channels] += (x.data[i] * channels) / x.data.length;
  return means;
}

export function normalise(x, scale, shift) {
  const channels = x.shape.at(-1);
  const means = channelMeans(x);
  const centred = map(x, (value, i) => value - means[i % channels]);
  const variances = channelMeans(map(centred, (value) => value * value));
  const gains = variances.map((variance, c) => scale.data[c] / Math.sqrt(variance + 1e-5));
  return map(centred, (value, i) => value * gains[i % channels] + shift.data[i % channels]);
}

export function linear(x, weight, bias) {
  const [inputs, outputs] = weight.shape;
  return map(blank([...x.shape.slice(0, -1), outputs]), (_, at) => {
    const [row, o] = [Math.floor(at / outputs), at % outputs];
    let sum = bias?.data[o] ?? 0;
    for (let i = 0; i < inputs; i++) sum += x.data[row * inputs + i] * weight.data[i * outputs + o];
    return sum;
  });
}

export function meanPool(x) {
  const [batch, height, width, channels] = x.shape;
  const y = blank([batch, 1, 1, channels]);
  x.data.forEach((value, i) => {
    const image = Math.floor(i / (height * width * channels));
    y.data[image * channels + (i % channels)] += value / (height * width);
  });
  return y;
}
