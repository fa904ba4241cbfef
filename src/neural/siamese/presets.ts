import type { TrainingSettings } from "../train.ts";

export const BACKBONES = ["simple", "resnet", "resnext", "efficientnet"] as const;
export type Backbone = (typeof BACKBONES)[number];

/** `full` is the paper's design and way of training. The others are ours, in two sizes. */
export type Form = "full" | "narrow" | "tiny";

export interface Architecture {
  readonly backbone: Backbone;
  readonly form: Form;
}

export interface SiameseSettings extends Architecture, TrainingSettings {
  /** Originals in a batch. */
  readonly pairs: number;
  /** A hash of the windows that it learns from. */
  readonly songs: string;
}

type Recipe = Omit<SiameseSettings, "backbone" | "seed" | "songs">;

export const PRESETS = {
  tiny: {
    form: "tiny",
    pairs: 16,
    steps: 40,
    validateEvery: 20,
    learningRate: 3e-3,
    weightDecay: 0,
  },
  small: {
    form: "narrow",
    pairs: 64,
    steps: 5000,
    validateEvery: 250,
    learningRate: 3e-3,
    weightDecay: 0,
    warmUp: 30,
    cosine: true,
  },
  paper: {
    form: "full",
    pairs: 16,
    steps: 20_000,
    validateEvery: 1000,
    learningRate: 3e-4,
    weightDecay: 6e-5,
  },
} as const satisfies Record<string, Recipe>;

export type Preset = keyof typeof PRESETS;
