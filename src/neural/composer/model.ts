import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Model, readModel } from "../checkpoint.ts";
import type { ComposerSettings } from "./presets.ts";
import { parametersOf, type Shape } from "./shape.ts";

export type ComposerModel = Model<ComposerSettings>;

/** As much of a model as running it needs. */
export type Trained = Pick<Model<Shape>, "settings" | "weights">;

/** A model that `train composer` wrote. Without a path, the small one that ships in the package. */
export const readComposer = (
  path = join(
    dirname(createRequire(import.meta.url).resolve("#manifest")),
    "models/composer.safetensors",
  ),
): ComposerModel => readModel<ComposerSettings>(path, "composer", parametersOf);
