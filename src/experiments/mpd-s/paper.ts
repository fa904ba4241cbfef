// The accuracies that the MPD-S paper prints, as shares.
import type { Backbone } from "../../neural/siamese/presets.ts";

/** Table 3, on 3,299 Lakh files. */
export const PAPER_BACKBONES: Record<Backbone, { name: string; accuracy: number }> = {
  simple: { name: "SimpleCNN", accuracy: 0.987 },
  resnet: { name: "ResNet-50", accuracy: 0.9565 },
  resnext: { name: "ResNeXt-50", accuracy: 0.9395 },
  efficientnet: { name: "EfficientNet", accuracy: 0.3194 },
};

/** Table 4, on the same files. */
export const PAPER_BASELINES = [
  { method: "sum-common", name: "Sum common", accuracy: 0.3991 },
  { method: "ukkonen", name: "Ukkonen", accuracy: 0.4607 },
  { method: "tversky", name: "Tversky-equal", accuracy: 0.4658 },
  { method: "edit", name: "Edit distance", accuracy: 0.7603 },
] as const;

/** Table 5. A source stands beside the row whose pattern its name fits. */
export const PAPER_SETS = [
  { name: "POP909", pattern: /pop.?909/i, accuracy: 0.9479 },
  { name: "MuseData", pattern: /muse.?data/i, accuracy: 0.9968 },
  { name: "MTC-LC", pattern: /mtc.?lc/i, accuracy: 0.9921 },
  { name: "MTC-ANN", pattern: /mtc.?ann/i, accuracy: 0.99 },
  { name: "MTC-FS", pattern: /mtc.?fs/i, accuracy: 0.9905 },
] as const;

/** Half of the paper's 3,538 test images. */
export const PAPER_POOL = 1769;
