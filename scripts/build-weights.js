// Embeds the weights that Basic Pitch's contour output needs, from Spotify's own package. That
// package brings TensorFlow.js, which is why it is no dependency of the product.
import { readFileSync, writeFileSync } from "node:fs";

const folder = "node_modules/@spotify/basic-pitch";
const WANTED = {
  real: "cq_t2010v2_1/conv1d/ExpandDims_1",
  imaginary: "cq_t2010v2_1/conv1d_1/ExpandDims_1",
  lowpass: "cq_t2010v2_1/conv1d_2/ExpandDims_1",
  binScales: "cq_t2010v2_1/Sqrt",
  scale: "batch_normalization/FusedBatchNormV3/Scaled",
  offset: "batch_normalization/FusedBatchNormV3/Offset",
  hidden: "conv2d_1/Conv2D_weights",
  hiddenBias: "conv2d_1/Conv2D_bn_offset",
  output: "contours-reduced/Conv2D/ReadVariableOp",
  outputBias: "contours-reduced/BiasAdd/ReadVariableOp",
};

const [{ paths, weights }] = JSON.parse(
  readFileSync(`${folder}/model/model.json`, "utf8"),
).weightsManifest;
const bytes = readFileSync(`${folder}/model/${paths[0]}`);
const tensors = new Map();
let at = 0;
for (const { name, shape } of weights) {
  const end = at + shape.reduce((size, length) => size * length, 4);
  tensors.set(name.replace("StatefulPartitionedCall/model_1/", ""), bytes.subarray(at, end));
  at = end;
}
const embedded = Object.entries(WANTED).map(([key, name]) => [
  key,
  tensors.get(name).toString("base64"),
]);
const notice = `Basic Pitch, Copyright 2022 Spotify AB. Only some of its weights are used.\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
// The notice is a value, so that no bundler can drop it.
writeFileSync(
  "src/audio/basic-pitch.weights.ts",
  `export default ${JSON.stringify({ notice, ...Object.fromEntries(embedded) })};\n`,
);
