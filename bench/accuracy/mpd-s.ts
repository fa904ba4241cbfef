// MPD-S's test, for the network that ships and for the default method.
import { basename, join } from "node:path";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import {
  methodContender,
  networkContender,
  overlapContender,
} from "../../src/experiments/mpd-s/contenders.ts";
import { type Accuracy, type Pools, poolsOf, trial } from "../../src/experiments/mpd-s/trial.ts";
import { reprise } from "../../src/match/reprise.ts";
import { startRuntime } from "../../src/neural/runtime.ts";
import { readMelodies } from "../../src/neural/siamese/corpus.ts";
import { embedderOf } from "../../src/neural/siamese/embedder.ts";
import { readSiameseModel, shippedModelPath } from "../../src/neural/siamese/model.ts";
import { filesIn, pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";
import { folkFiles } from "./melodies.ts";

async function* pools(data: string): AsyncGenerator<[string, Pools]> {
  const some = (paths: string[], count: number) => shuffled(paths, seededRandom(5)).slice(0, count);
  const stem = (path: string) => basename(path).replace(/\.\w+$/, "");
  const annotated = new Set(filesIn(join(data, "mtc-ann/midi"), /\.mid$/).map(stem));
  const folk = folkFiles(data, "measure").paths;
  // The network's design was chosen on the other half of web-midi.
  const web = filesIn(join(data, "web-midi"), /\.midi?$/i).filter((_, i) => i % 2 === 0);
  for (const [name, paths] of Object.entries({
    POP909: pop909(data).heldOut,
    "MTC-ANN": folk.filter((path) => annotated.has(stem(path))),
    "MTC-FS-INST": some(folk, 2500),
    "web-midi": some(web, 800),
  })) {
    yield [name, poolsOf(await readMelodies(paths, { threads: 1 }), 1)];
  }
}

const percent = ({ top1 }: Accuracy) => (100 * top1).toFixed(2);

export const shipped: Section = async (data) => {
  await startRuntime({ device: "cpu", threads: 1 });
  const network = networkContender(await embedderOf(readSiameseModel(shippedModelPath())));
  const rows: Row[] = [];
  for await (const [name, { twinFree, unfiltered }] of pools(data)) {
    for (const [label, pool, conditions] of [
      ["no twins", twinFree, ["headline", "newKey", "halves", "heavy"]],
      ["unfiltered", unfiltered, ["headline"]],
    ] as const) {
      const [ours, overlap] = [await network(pool), await overlapContender(pool)];
      for (const condition of conditions) {
        rows.push({
          work: `${name}, pool of ${pool.length} (${label}), ${condition}: top-1, %`,
          measured: percent(await trial(ours, pool, condition)),
          baseline: `image overlap ${percent(await trial(overlap, pool, condition))}`,
        });
      }
    }
  }
  return rows;
};

/** Every pair is aligned, so this takes minutes. COPIES in the environment takes a sample. */
export const defaultMethod: Section = async (data) => {
  const copies = process.env.COPIES ? Number(process.env.COPIES) : undefined;
  const rows: Row[] = [];
  for await (const [name, { twinFree, unfiltered }] of pools(data)) {
    for (const pool of [twinFree, unfiltered]) {
      const found = await trial(await methodContender(reprise)(pool), pool, "newKey", { copies });
      const label = pool === twinFree ? "no twins" : "unfiltered";
      const each = Object.entries(found.byGenerator).map(
        ([by, top1]) => `${by} ${(100 * top1).toFixed(1)}`,
      );
      rows.push({
        work: `${name}, ${found.copies} transposed copies in a pool of ${pool.length} (${label}): top-1, %`,
        measured: `${percent(found)} (${each.join(", ")})`,
      });
    }
  }
  return rows;
};
