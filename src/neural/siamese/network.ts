// The Siamese network: one encoder for both images, and a score from the L1 distance of its outputs.
import {
  batchNorm,
  type Design,
  flatten,
  type Layer,
  linear,
  operation,
  type Parameter,
  productWeights,
  relu,
  sequence,
} from "../layers.ts";
import { np, type Tensor, type Tensors } from "../runtime.ts";
import { backbones } from "./backbones.ts";
import { VIEW_SHAPES, type View } from "./image.ts";
import type { Architecture, Form } from "./presets.ts";

export interface SiameseNetwork {
  readonly view: View;
  readonly encoder: Layer;
  /** The encoder's and the score's. */
  readonly parameters: readonly Parameter[];
  /** The score of embeddings a and b is sigmoid(bias + Σ slope × |a − b|). */
  score(weights: Tensors): { slopes: Tensor; bias: Tensor };
}

/** Without it, a window of few notes would lie near the origin, and so near every other. */
const unitPower = operation((x) =>
  x.ref.div(np.sqrt(np.square(x).mean(1, { keepdims: true }).add(1e-6))),
);

/** Lays the features of bars 5 to 8 over those of bars 1 to 4, so their order matters little. */
const foldHalves = operation(
  (x) => x.reshape([...x.shape.slice(0, 2), 2, -1]).sum(2),
  ([height, width, channels]) => [height!, (width! / 2) * channels!],
);

const ownHead = (width: number) =>
  sequence({ foldHalves, flatten, linear: linear(width), norm: batchNorm(), unitPower });

const HEADS: Record<Form, Design> = {
  full: sequence({
    flatten,
    linear1: linear(4096),
    norm1: batchNorm(),
    relu,
    linear2: linear(512),
    norm2: batchNorm(),
  }),
  narrow: ownHead(256),
  tiny: ownHead(64),
};

/** The logit of unrelated windows starts about this far below that of equal ones. */
const FIRST_RANGE = 24;
const FIRST_BIAS = 0.75 * FIRST_RANGE;

/**
 * A score in which all features count alike. The paper's gives equal images a logit of 0, so it can
 * tell a copy only by slopes that rise with distance, and then a stranger outranks the original.
 */
export const plainDistance = (width: number) => ({
  slopes: np.full([width], -FIRST_RANGE / width),
  bias: np.full([1], FIRST_BIAS),
});

export function buildNetwork({ backbone, form }: Architecture): SiameseNetwork {
  const view = form === "full" ? "paper" : "centred";
  const design = sequence({ backbone: backbones[backbone](form), head: HEADS[form] });
  const encoder = design(VIEW_SHAPES[view], "");
  const width = encoder.output[0]!;
  if (form === "full") {
    return {
      view,
      encoder,
      parameters: [...encoder.parameters, productWeights("score.weight", [width], width)],
      score: (weights) => ({ slopes: weights["score.weight"]!.ref, bias: np.zeros([1]) }),
    };
  }
  // No slope can be positive, so nothing scores higher than a window does with itself.
  return {
    view,
    encoder,
    parameters: [
      ...encoder.parameters,
      { name: "score.logWeight", shape: [width], start: Math.log(FIRST_RANGE / width) },
      { name: "score.bias", shape: [1], start: FIRST_BIAS },
    ],
    score: (weights) => ({
      slopes: np.exp(weights["score.logWeight"]!.ref).neg(),
      bias: weights["score.bias"]!.ref,
    }),
  };
}
