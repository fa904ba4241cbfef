// Makes the Siamese model that ships: npx tsx bench/fit/siamese.ts DATA_FOLDER [ALREADY_TRAINED]
// It is `train siamese --preset small` on POP909's fitting songs and the lead sheets. The chance
// figures are then fitted again on folk tunes, where unrelated songs are most alike, so that they
// err on the safe side for other music.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { trainSiamese } from "../../src/api/siamese.ts";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { runOptions } from "../../src/cli/flags.ts";
import { startRuntime } from "../../src/neural/runtime.ts";
import { fitChance, unrelatedSamples } from "../../src/neural/siamese/calibration.ts";
import { readMelodies } from "../../src/neural/siamese/corpus.ts";
import { embedderOf } from "../../src/neural/siamese/embedder.ts";
import {
  readSiameseModel,
  shippedModelPath,
  writeSiameseModel,
} from "../../src/neural/siamese/model.ts";
import { folkFiles, rootOf } from "../accuracy/melodies.ts";
import { pop909 } from "../support/data.ts";

const [data, trained] = process.argv.slice(2) as [string, string?];
const sheets = join(data, "formats/lead-sheets");
const out = trained ?? join(tmpdir(), "reprise-siamese.safetensors");
if (!trained) await trainSiamese([...pop909(data).train, sheets], { ...runOptions({}), out });

const random = seededRandom(3);
const { paths, familyOf } = folkFiles(data, "fit");
// Only a labelled tune is known to have no relative among the others.
const ofFamily = paths.filter((path) => rootOf(familyOf(path)) !== familyOf(path));
const oneOfEach = [...new Map(ofFamily.map((path) => [rootOf(familyOf(path)), path])).values()];

await startRuntime({ device: "cpu", threads: 1 });
const model = readSiameseModel(out);
const embedder = await embedderOf(model);
const tunes = await readMelodies(shuffled(oneOfEach, random).slice(0, 450), { threads: 1 });
const samples = await unrelatedSamples(embedder, tunes, random);
const background =
  "siamese-1 (trained on POP909 and public-domain lead sheets; chance fitted on folk tunes)";
const calibration = { chance: fitChance(samples), background };
writeSiameseModel(shippedModelPath(), { ...model, calibration });
console.log(`${samples.length} unrelated pairs`, calibration.chance);
