import type { TrainingSettings } from "../train.ts";

export const BACKBONES = ["simple", "resnet", "resnext", "efficientnet"] as const;
export type Backbone = (typeof BACKBONES)[number];

/** The paper's design and way of training: at its own size, and with fewer channels. */
export type PaperForm = "paper" | "paper-narrow";
/** Ours, in two sizes. */
export type OwnForm = "narrow" | "tiny";
/** `full` is only read. It is the `paper` preset of model format 1, which embeds each image on its own. */
export type Form = PaperForm | OwnForm | "full";

export const isPaperForm = (form: Form): form is PaperForm => form.startsWith("paper");

export interface Architecture {
  readonly backbone: Backbone;
  readonly form: Form;
}

export interface SiameseSettings extends Architecture, TrainingSettings {
  /** Originals in a batch. */
  readonly pairs: number;
  /** The most fixed copies in all, split 8:1:1. Without it, every step makes new ones. */
  readonly copies?: number;
  /** A hash of the windows that it learns from. */
  readonly songs: string;
}

type Recipe = Omit<SiameseSettings, "backbone" | "seed" | "songs">;

const PAPER = { pairs: 16, copies: 17_695, learningRate: 3e-4, weightDecay: 6e-5 };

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
  "paper-narrow": { ...PAPER, form: "paper-narrow", steps: 600, validateEvery: 100 },
  paper: { ...PAPER, form: "paper", steps: 20_000, validateEvery: 200 },
} as const satisfies Record<string, Recipe>;

export type Preset = keyof typeof PRESETS;
