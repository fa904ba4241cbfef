import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, test, vi } from "vitest";
import { packSong } from "../../src/catalogue/record.ts";
import { analyse } from "../../src/music/song.ts";
import { scoreBlock } from "../../src/search/rounds.ts";
import { idleThreads } from "../../src/threads/lifecycle.ts";
import { runOnThreads } from "../../src/threads/pool.ts";
import { reprise } from "../support/cli.ts";
import { borrowing, midi, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { piece } from "../support/tunes.ts";

const song = { ...analyse(piece({ Melody: tune(1) })) };
const setup = { method: "jaccard", stage: "full", queries: [song] };
const spec = { name: "scoreBlock", setup };
const jobs = Array.from({ length: 200 }, (_, n) => ({
  n,
  works: [{ bytes: packSong(analyse(piece({ Melody: tune(n, 4) }))), isKept: false }],
  meetings: [[0, [0]]],
}));
const score = await scoreBlock(setup);
const alone = await Promise.all(jobs.map(score));

/** Runs jobs with a caller that dawdles until another thread has taken one. */
async function shared(spec, given) {
  const [results, own] = [[], []];
  const run = async ({ n }) => {
    if (own.push(n) === n + 1) await new Promise((resolve) => setTimeout(resolve, 250));
    return score(jobs[n]);
  };
  await runOnThreads(spec, run, given, (result) => results.push(result), { threads: 2 });
  return { results, own };
}

test("results come in the jobs' order, whichever thread made them", async () => {
  const { results, own } = await shared(spec, jobs);
  expect(own.length).toBeLessThan(jobs.length);
  expect(new Set(alone.map(([{ score }]) => score)).size).toBeGreaterThan(20);
  expect(results).toEqual(alone);
});

test("the next run takes up the thread that the last one left, with its own setup", async () => {
  await shared(spec, jobs);
  const [listened, resting] = [vi.spyOn(Worker.prototype, "ref"), idleThreads()];
  const other = analyse(piece({ Melody: tune(2) }));
  const { results, own } = await shared({ ...spec, setup: { ...setup, queries: [other] } }, jobs);
  expect([resting, listened.mock.calls.length, idleThreads()]).toEqual([1, 1, 1]);
  // Only the thread was told of the other song.
  expect(own.map((n) => results[n])).toEqual(own.map((n) => alone[n]));
  expect(results).not.toEqual(alone);
  listened.mockRestore();
});

test("a thread that dies fails the run, and its bad input is told as such", async () => {
  const broken = jobs.map((each) => ({ ...each, works: undefined }));
  await expect(shared(spec, broken)).rejects.toThrow(/a thread failed/);
  await expect(shared({ ...spec, setup: { method: "none" } }, jobs)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining('no method "none"'),
  });
});

test("a thread that runs out of memory is told as such", async () => {
  const emit = Worker.prototype.emit;
  const cause = Object.assign(new Error("limit"), { code: "ERR_WORKER_OUT_OF_MEMORY" });
  const spy = vi.spyOn(Worker.prototype, "emit").mockImplementation(function (event, ...rest) {
    return event === "online" ? emit.call(this, "error", cause) : emit.call(this, event, ...rest);
  });
  await expect(shared(spec, jobs)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining("out of memory"),
  });
  spy.mockRestore();
});

test("commands give the same results on one thread and on two", () => {
  const cwd = tempFolder({
    ...tunes("songs", 0, 1200),
    "songs/again.mid": midi(tune(9)),
    "new.mid": midi(borrowing(5000, 7)),
  });
  const results = (threads) =>
    [
      ["index", "songs", "--to", join(cwd, threads)],
      ["scan", "new.mid", "songs/9.mid", "--in", "1", "--all"],
      ["dedupe", "songs"],
    ].map((args) => reprise([...args, "--json", "--threads", threads], { cwd }).lines);
  const onOne = results("1");
  expect(onOne.map(({ length }) => length)).toEqual([1, 2, 1]);
  expect(results("2")).toEqual(onOne);
});
