// A Siamese model's file.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { ChanceModel } from "../../match/score/chance-curve.ts";
import { type Model, readModel } from "../checkpoint.ts";
import { writeTensorFile } from "../safetensors.ts";
import { buildNetwork } from "./network.ts";
import type { SiameseSettings } from "./presets.ts";

export interface SiameseModel extends Model<SiameseSettings> {
  /** How unrelated songs score with it, and which those were. Added when its training has ended. */
  readonly calibration?: { readonly chance: ChanceModel; readonly background: string };
}

export const shippedModelPath = (): string =>
  join(dirname(createRequire(import.meta.url).resolve("#manifest")), "models/siamese.safetensors");

export const readSiameseModel = (path: string): SiameseModel =>
  readModel<SiameseSettings>(path, "siamese", (settings) => buildNetwork(settings).parameters);

export function writeSiameseModel(path: string, model: SiameseModel): void {
  const { weights, sha256: _, ...about } = model;
  writeTensorFile(path, { kind: "siamese model", about, tensors: weights });
}
