// The Siamese network's training step, embedding rate and scoring rate. THREADS sets the threads.
import { seededRandom } from "../../src/base/random.ts";
import { initialWeights } from "../../src/neural/layers.ts";
import { startRuntime } from "../../src/neural/runtime.ts";
import { loadSplit } from "../../src/neural/siamese/corpus.ts";
import { embedderOf } from "../../src/neural/siamese/embedder.ts";
import { readSiameseModel, shippedModelPath } from "../../src/neural/siamese/model.ts";
import { buildNetwork } from "../../src/neural/siamese/network.ts";
import { BACKBONES, PRESETS } from "../../src/neural/siamese/presets.ts";
import { siameseTask } from "../../src/neural/siamese/task.ts";
import { studyWindows } from "../../src/neural/siamese/windows.ts";
import { Learner } from "../../src/neural/step.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

/** Seconds for one run, on the clock and of the processor, after one to warm up. */
async function timed(runs: number, work: (run: number) => unknown) {
  await work(1);
  const [start, before] = [performance.now(), process.cpuUsage()];
  for (let run = 0; run < runs; run++) await work(run + 2);
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - start) / 1000 / runs, cpu: (user + system) / 1e6 / runs };
}

function plainDistances(queries: Uint8Array, sources: Uint8Array, width: number): number {
  let least = Infinity;
  for (let a = 0; a < queries.length; a += width) {
    for (let b = 0; b < sources.length; b += width) {
      let sum = 0;
      for (let k = 0; k < width; k++) sum += Math.abs(queries[a + k]! - sources[b + k]!);
      least = Math.min(least, sum);
    }
  }
  return least;
}

const siamese: Section = async (data) => {
  const threads = process.env.THREADS ? Number(process.env.THREADS) : undefined;
  const device = await startRuntime({ device: "cpu", threads });
  const split = await loadSplit(pop909(data).heldOut, 1, { threads: 1 });
  const random = seededRandom(1);
  const rows: Row[] = [];
  for (const backbone of BACKBONES) {
    const settings = { ...PRESETS.small, backbone, seed: 1, songs: split.hash };
    const task = siameseTask(settings, split);
    const learner = new Learner(task, settings, initialWeights(task.parameters, random));
    const { wall, cpu } = await timed(30, (step) => learner.step(task.batches(random), step));
    // Two operations a multiply-add, and going back costs twice what going forward does.
    const giga = (6 * 2 * settings.pairs * buildNetwork(settings).encoder.multiplies) / 1e9;
    rows.push({
      work: `A small training step of ${backbone}, ${device.name}`,
      measured: `${(1000 * wall).toFixed(0)} ms, ${(giga / wall).toFixed(1)} GFLOP/s (${(giga / cpu).toFixed(1)} for each second of processor time)`,
    });
    learner.dispose();
  }
  const embedder = await embedderOf(readSiameseModel(shippedModelPath()));
  const windows = split.training.flatMap((song) => studyWindows(song)).slice(0, 1024);
  const embedding = await timed(3, () => embedder.embed(windows));
  const bytes = await embedder.embed(windows);
  const millions = async (work: () => unknown) =>
    `${(windows.length ** 2 / (await timed(2, work)).cpu / 1e6).toFixed(1)} million a second`;
  return [
    ...rows,
    {
      work: `Embedding windows with the shipped network, ${device.name}`,
      measured: `${(windows.length / embedding.wall).toFixed(0)} a second (${(windows.length / embedding.cpu).toFixed(0)} for each second of processor time)`,
    },
    {
      work: "Scoring pairs of embeddings, one thread",
      measured: await millions(() => embedder.eachQuery(bytes, bytes, () => {})),
      baseline: `plain loops, unweighted: ${await millions(() => plainDistances(bytes, bytes, bytes.length / windows.length))}`,
    },
  ];
};
export default siamese;
