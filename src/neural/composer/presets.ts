import type { TrainingSettings } from "../train.ts";
import type { Shape } from "./shape.ts";
import type { Regularisation } from "./transformer.ts";

/** What is done against copying while training. */
export interface Mitigations {
  /** The share of each target that is spread over the whole vocabulary. The paper's is 0.1. */
  readonly labelSmoothing: number;
  /** Moves each excerpt by −5 to +5 semitones. */
  readonly transpose: boolean;
  /** Divides each bar's loss by r, the number of times that its song plays it. */
  readonly weightRepeats: boolean;
}

export interface ComposerSettings extends Shape, Regularisation, Mitigations, TrainingSettings {
  readonly preset: string;
  /** Excerpts in a step. */
  readonly batch: number;
  /** Excerpts in a validation. */
  readonly validationSize: number;
  /** A hash of the training and validation songs. */
  readonly songs: string;
}

type Preset = Omit<ComposerSettings, keyof Mitigations | "preset" | "seed" | "songs">;

const common = { dropout: 0.1, weightDecay: 0, warmUp: 100, clip: 1, validateEvery: 200 };

export const PRESETS = {
  tiny: {
    ...common,
    ...{ layers: 1, heads: 2, width: 32, context: 256, bars: 2 },
    ...{ batch: 4, steps: 300, learningRate: 0.01, warmUp: 20, cosine: true, validationSize: 32 },
  },
  small: {
    ...common,
    ...{ layers: 2, heads: 4, width: 128, context: 512, bars: 4 },
    ...{ batch: 4, steps: 6000, learningRate: 0.002, cosine: true, validationSize: 160 },
  },
  paper: {
    ...common,
    ...{ layers: 6, heads: 8, width: 256, context: 2048, bars: 16 },
    ...{ batch: 16, steps: 6000, learningRate: 0.001, validationSize: 256 },
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
