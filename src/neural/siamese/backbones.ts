// The four networks that MPD-S compares, each from an image to a smaller one of features.
//
// The `paper` forms are as published. The others keep their family's blocks, with fewer channels and
// repeats. Our own shrink the image less, since they are handed a smaller one.
import { convolution, maxPool, meanPool } from "../convolution.ts";
import {
  batchNorm,
  branches,
  type Design,
  identity,
  linear,
  relu,
  sequence,
  sigmoid,
  silu,
} from "../layers.ts";
import { type Backbone, isPaperForm, type OwnForm, type PaperForm } from "./presets.ts";

type Form = PaperForm | OwnForm;

type ConvolutionOptions = Parameters<typeof convolution>[1];

const unit = (channels: number, options: ConvolutionOptions, activation = relu) =>
  sequence({ conv: convolution(channels, options), norm: batchNorm(), activation });

const numbered = (prefix: string, designs: readonly Design[]) =>
  Object.fromEntries(designs.map((design, i) => [`${prefix}${i + 1}`, design]));

/** A stage's blocks. Only the first has the stride. */
const stage = (repeats: number, stride: number, block: (stride: number) => Design): Design[] =>
  Array.from({ length: repeats }, (_, i) => block(i ? 1 : stride));

/** Channels, stride and kernel size of each convolution. */
const SIMPLE: Record<Form, readonly (readonly [number, number, number])[]> = {
  paper: [
    [16, 2, 3],
    [64, 2, 3],
    [128, 2, 3],
    [128, 1, 3],
    [256, 1, 3],
  ],
  "paper-narrow": [
    [4, 2, 3],
    [8, 2, 3],
    [16, 2, 3],
    [16, 1, 3],
    [8, 1, 3],
  ],
  narrow: [
    [32, 1, 1],
    [96, 2, 3],
    [128, 1, 1],
  ],
  tiny: [[32, 2, 3]],
};

function simple(form: Form): Design {
  const padding = isPaperForm(form) ? 0 : undefined;
  const units = SIMPLE[form].map(([channels, stride, size]) =>
    unit(channels, { stride, padding, size }),
  );
  return sequence(numbered("layer", units));
}

/** He et al.'s bottleneck block; with groups, that of ResNeXt (Xie et al.). */
export const bottleneck =
  (inner: number, outer: number, stride: number, groups: number): Design =>
  (input, name) => {
    const main = sequence({
      reduce: unit(inner, { size: 1 }),
      spatial: unit(inner, { stride, groups }),
      expand: unit(outer, { size: 1 }, identity),
    });
    const keepsShape = stride === 1 && input[2] === outer;
    const shortcut = keepsShape ? identity : unit(outer, { size: 1, stride }, identity);
    return sequence({ sum: branches(main, shortcut, (a, b) => a.add(b)), relu })(input, name);
  };

/** Repeats, inner channels and stride of each stage. */
const RESIDUAL: Record<Form, readonly (readonly [number, number, number])[]> = {
  paper: [
    [3, 64, 1],
    [4, 128, 2],
    [6, 256, 2],
    [3, 512, 2],
  ],
  "paper-narrow": [
    [1, 4, 2],
    [1, 8, 2],
    [1, 32, 2],
  ],
  narrow: [
    [1, 24, 2],
    [1, 24, 1],
  ],
  tiny: [[1, 8, 2]],
};

function residual(form: Form, grouped: boolean): Design {
  const full = form === "paper";
  const groups = grouped ? (full ? 32 : 2) : 1;
  const blocks = RESIDUAL[form].flatMap(([repeats, inner, stride]) =>
    stage(repeats, stride, (own) => bottleneck(inner * (grouped ? 2 : 1), 4 * inner, own, groups)),
  );
  return sequence({
    stem: full ? unit(64, { size: 7, stride: 2 }) : stem(form, relu),
    ...(isPaperForm(form) && { maxPool }),
    ...numbered("block", blocks),
    ...(isPaperForm(form) && { meanPool }),
  });
}

/** The centred roll's pixels already hold a block of the image each. */
const stem = (form: Form, activation: Design) =>
  form === "paper-narrow"
    ? unit(4, { stride: 2 }, activation)
    : unit(form === "tiny" ? 16 : 32, { size: 1 }, activation);

/** Tan and Le's inverted block, with squeeze and excitation. */
export const mobileBlock =
  (expansion: number, outer: number, size: number, stride: number): Design =>
  (input, name) => {
    const inputs = input[2]!;
    const inner = inputs * expansion;
    const gate = sequence({
      meanPool,
      squeeze: linear(Math.max(inputs >> 2, 1), { bias: true }),
      silu,
      excite: linear(inner, { bias: true }),
      sigmoid,
    });
    const main = sequence({
      ...(expansion > 1 && { expand: unit(inner, { size: 1 }, silu) }),
      depthwise: unit(inner, { size, stride, groups: inner }, silu),
      gated: branches(identity, gate, (x, weights) => x.mul(weights)),
      project: unit(outer, { size: 1 }, identity),
    });
    const keepsShape = stride === 1 && inputs === outer;
    return (keepsShape ? branches(main, identity, (a, b) => a.add(b)) : main)(input, name);
  };

/** Repeats, expansion, channels, kernel size and stride of each stage. */
const EFFICIENT: Record<Form, readonly (readonly [number, number, number, number, number])[]> = {
  paper: [
    [1, 1, 16, 3, 1],
    [2, 6, 24, 3, 2],
    [2, 6, 40, 5, 2],
    [3, 6, 80, 3, 2],
    [3, 6, 112, 5, 1],
    [4, 6, 192, 5, 2],
    [1, 6, 320, 3, 1],
  ],
  "paper-narrow": [
    [1, 1, 8, 3, 2],
    [1, 2, 12, 3, 2],
    [1, 2, 16, 3, 2],
    [1, 4, 32, 3, 2],
  ],
  narrow: [
    [1, 2, 48, 3, 2],
    [1, 2, 48, 3, 1],
  ],
  tiny: [[1, 2, 32, 3, 2]],
};

function efficient(form: Form): Design {
  const blocks = EFFICIENT[form].flatMap(([repeats, expansion, channels, size, stride]) =>
    stage(repeats, stride, (own) => mobileBlock(expansion, channels, size, own)),
  );
  return sequence({
    stem: form === "paper" ? unit(32, { stride: 2 }, silu) : stem(form, silu),
    ...numbered("block", blocks),
    ...(isPaperForm(form) && {
      top: unit(form === "paper" ? 1280 : 128, { size: 1 }, silu),
      meanPool,
    }),
  });
}

export const backbones: Record<Backbone, (form: Form) => Design> = {
  simple,
  resnet: (form) => residual(form, false),
  resnext: (form) => residual(form, true),
  efficientnet: efficient,
};
