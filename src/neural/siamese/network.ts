// The Siamese network: one encoder for both images, and a score from the distance of its outputs.
import {
  batchNorm,
  flatten,
  type Layer,
  linear,
  operation,
  type Parameter,
  relu,
  sequence,
} from "../layers.ts";
import { np, type Tensor, type Tensors } from "../runtime.ts";
import { backbones } from "./backbones.ts";
import { VIEW_SHAPES, type View } from "./image.ts";
import { type Architecture, type Backbone, isPaperForm, type PaperForm } from "./presets.ts";

interface Encoding {
  readonly view: View;
  readonly encoder: Layer;
  /** The encoder's and the score's. */
  readonly parameters: readonly Parameter[];
}

/** The logit of embeddings a and b is bias + Σ slope × |a − b|, so a pair costs very little. */
export interface DistanceNetwork extends Encoding {
  score(weights: Tensors): { slopes: Tensor; bias: Tensor };
}

/** The paper's: every pair's |a − b| passes through the fully connected `head`, which gives its logit. */
export interface PairNetwork extends Encoding {
  readonly head: Layer;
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

const OWN_WIDTHS = { narrow: 256, tiny: 64 };

/** It has no bias, for which the batch norms' shifts stand in. */
const fullyConnected = (first: number, second: number) => ({
  linear1: linear(first),
  norm1: batchNorm(),
  relu,
  linear2: linear(second),
  norm2: batchNorm(),
});
const PAPER_LAYERS = { paper: fullyConnected(4096, 512), "paper-narrow": fullyConnected(128, 64) };

/** The logit of unrelated windows starts about this far below that of equal ones. */
const FIRST_RANGE = 24;
const FIRST_BIAS = 0.75 * FIRST_RANGE;

function pairNetwork(backbone: Backbone, form: PaperForm): PairNetwork {
  const encoder = sequence({ backbone: backbones[backbone](form), flatten })(VIEW_SHAPES.paper, "");
  const head = sequence({ ...PAPER_LAYERS[form], relu2: relu, score: linear(1) })(
    encoder.output,
    "head",
  );
  return { view: "paper", encoder, head, parameters: [...encoder.parameters, ...head.parameters] };
}

/** It was always scored by plain distance, in which all features count alike. */
function fullOfFormat1(backbone: Backbone): DistanceNetwork {
  const head = sequence({ flatten, ...PAPER_LAYERS.paper });
  const encoder = sequence({ backbone: backbones[backbone]("paper"), head })(VIEW_SHAPES.paper, "");
  const width = encoder.output[0]!;
  const score = () => ({
    slopes: np.full([width], -FIRST_RANGE / width),
    bias: np.full([1], FIRST_BIAS),
  });
  return { view: "paper", encoder, parameters: encoder.parameters, score };
}

export function buildNetwork({ backbone, form }: Architecture): DistanceNetwork | PairNetwork {
  if (form === "full") return fullOfFormat1(backbone);
  if (isPaperForm(form)) return pairNetwork(backbone, form);
  const width = OWN_WIDTHS[form];
  const design = sequence({ backbone: backbones[backbone](form), head: ownHead(width) });
  const encoder = design(VIEW_SHAPES.centred, "");
  // No slope can be positive, so nothing scores higher than a window does with itself.
  return {
    view: "centred",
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
