// The small composer: a training step, decoding, and what the guard adds to decoding.
import { availableParallelism } from "node:os";
import { seededRandom } from "../../src/base/random.ts";
import { loadGuard } from "../../src/guard/index.ts";
import { type Checks, checksOf, composerOf } from "../../src/neural/composer/compose.ts";
import { inGroups, loadCorpus, type Split } from "../../src/neural/composer/corpus.ts";
import { GradientWorkers } from "../../src/neural/composer/cpu/gradient-workers.ts";
import { toExamples } from "../../src/neural/composer/examples.ts";
import { type ComposerModel, readComposer } from "../../src/neural/composer/model.ts";
import { multipliesFor } from "../../src/neural/composer/shape.ts";
import { composerTask } from "../../src/neural/composer/task.ts";
import { TOKENS_PER_NOTE } from "../../src/neural/composer/tokens.ts";
import { startRuntime } from "../../src/neural/runtime.ts";
import { Learner } from "../../src/neural/step.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const STEPS = 12;

/** Whole steps on real batches. Only the arithmetic that a step needs counts towards its rate. */
async function stepRate(
  { settings, weights }: ComposerModel,
  split: Split,
  workers?: GradientWorkers,
) {
  const task = composerTask(settings, split, workers);
  const learner = new Learner(task, settings, weights);
  const batches = Array.from({ length: STEPS }, (_, step) => task.batches(seededRandom(step)));
  const multiplies = batches
    .flat()
    .flatMap(toExamples)
    .reduce((sum, { tokens }) => sum + multipliesFor(settings, tokens.length), 0);
  let ms = 0;
  // The first round compiles.
  for (let round = 0; round < 2; round++) {
    const start = performance.now();
    for (const [i, batch] of batches.entries()) await learner.step(batch, i + 1);
    ms = performance.now() - start;
  }
  learner.dispose();
  // Two operations a multiply-add, once forward and twice back.
  return `${(ms / STEPS).toFixed(0)} ms, ${((6 * multiplies) / ms / 1e6).toFixed(1)} GFLOP/s`;
}

async function training(model: ComposerModel, songs: string[]): Promise<Row[]> {
  const split = await loadCorpus(songs, {});
  const threads = Math.min(availableParallelism(), 2);
  await startRuntime({ device: "cpu", threads });
  const workers = new GradientWorkers(model.settings);
  const alone = await stepRate(model, split, workers);
  await workers.start(threads);
  const together = await stepRate(model, split, workers).finally(() => workers.stop());
  return [
    { work: "A small training step, 1 thread", measured: alone },
    {
      work: `A small training step, ${threads} threads`,
      measured: together,
      baseline: `jax-js alone: ${await stepRate(model, split)}`,
    },
  ];
}

/** New tokens a second on one thread, for 32 pieces from nothing. */
function decodingRate(model: ComposerModel, batch: number, bars: number, checks?: Checks): number {
  const compose = composerOf(model, { temperature: 1 }, checks);
  const requests = Array.from({ length: 32 }, (_, seed) => ({ prompt: [], bars, seed }));
  const start = performance.now();
  const pieces = inGroups(requests, batch).flatMap(compose);
  const seconds = (performance.now() - start) / 1000;
  return (TOKENS_PER_NOTE * pieces.flatMap(({ bars }) => bars.flat()).length) / seconds;
}

async function decoding(model: ComposerModel, songs: string[]): Promise<Row[]> {
  const real = checksOf(await loadGuard(songs));
  // Every check is made and none is heeded, so that both runs draw the same notes.
  const unheeded: Checks = {
    barCopies: (bar) => real.barCopies(bar) && false,
    phraseCopies: (bars) => real.phraseCopies(bars) && false,
  };
  decodingRate(model, 16, 8, unheeded);
  const [one, many] = [1, 32].map((batch) => decodingRate(model, batch, 4)) as [number, number];
  const [plain, guarded] = [decodingRate(model, 16, 16), decodingRate(model, 16, 16, unheeded)];
  const rate = (value: number) => `${value.toFixed(0)} tokens/s`;
  return [
    {
      work: "Decoding 4 bars, batch 32, 1 thread",
      measured: `${rate(many)}, ${(many / one).toFixed(1)}×`,
      baseline: `batch 1: ${rate(one)}`,
    },
    {
      work: `Decoding 16 bars, guarded against ${songs.length} songs, redraws aside`,
      measured: `${rate(guarded)}, ${(plain / guarded).toFixed(2)}× the time`,
      baseline: `unguarded: ${rate(plain)}`,
    },
  ];
}

const section: Section = async (data) => {
  const { train } = pop909(data);
  const model = readComposer();
  return [...(await training(model, train.slice(0, 100))), ...(await decoding(model, train))];
};
export default section;
