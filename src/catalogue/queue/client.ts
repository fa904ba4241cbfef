// Asks the workers that serve some shards. Each must answer, or the run fails.
import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../../package.json" with { type: "json" };
import { InputError } from "../../music/errors.ts";
import type { QueueOptions, RunOptions } from "../run.ts";
import {
  type Answer,
  connect,
  decode,
  encode,
  PREFIX,
  pulseKey,
  type Question,
  queuesOf,
  within,
} from "./connection.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;
const POLL_MS = { first: 5, most: 250 };
/** Answers that nobody collected are dropped after this many seconds. */
const KEPT = { age: 3600 };

export type Ask = <Result>(question: Question) => Promise<Result>;

/** Gives `use` a way to ask each of the shards, in their order. */
export async function withQueue<T>(
  shards: readonly string[],
  options: RunOptions & QueueOptions,
  use: (asks: Ask[]) => Promise<T>,
): Promise<T> {
  const seconds = options.queueTimeout ?? DEFAULT_TIMEOUT_SECONDS;
  const { bullmq, redis, host } = await connect(options.queue!);
  const soon = <R>(command: Promise<R>) =>
    within(
      1000 * seconds,
      command,
      () => new InputError(`the queue at ${host} has stopped answering`),
    );
  const ended = new AbortController();
  const underWay = new Set<Promise<unknown>>();
  const told = new Set<string>();
  const isNews = (text: string) => !told.has(text) && told.add(text);

  async function servedQueue(shard: string): Promise<string> {
    const names = queuesOf(shard);
    const pulses = await soon(redis.mget(names.map(pulseKey)));
    return names.find((_, i) => pulses[i]) ?? names.at(-1)!;
  }

  async function answerOf(shard: string, name: string, question: Question): Promise<Answer> {
    const queue = new bullmq.Queue<string, string>(name, { connection: redis, prefix: PREFIX });
    // A lost connection shows as a command that takes too long.
    queue.on("error", () => {});
    const request = encode({ ...question, version: manifest.version, barlines: options.barlines });
    const job = await soon(
      queue.add("search", request, { removeOnComplete: KEPT, removeOnFail: KEPT }),
    );
    try {
      let [pulse, heard] = [await soon(redis.get(pulseKey(name))), performance.now()];
      for (let wait = POLL_MS.first; ; wait = Math.min(1.5 * wait, POLL_MS.most)) {
        await sleep(wait, undefined, { signal: ended.signal });
        const state = await soon(job.getState());
        if (state === "unknown") throw new InputError(`${shard}: the queue has lost its job`);
        if (state === "completed" || state === "failed") {
          const { returnvalue, failedReason } = (await soon(queue.getJob(job.id!)))!;
          return state === "failed"
            ? { refusal: `its worker failed: ${failedReason}` }
            : decode(returnvalue);
        }
        const latest = await soon(redis.get(pulseKey(name)));
        if (latest && latest !== pulse) [pulse, heard] = [latest, performance.now()];
        if (performance.now() - heard > 1000 * seconds) {
          throw new InputError(
            `${shard}: no worker for this shard has answered in ${seconds} s. Start one with: reprise worker --queue URL --in ${shard}`,
          );
        }
      }
    } finally {
      // A job that a worker still holds cannot be removed, and is dropped once it has ended.
      if (redis.status === "ready") await soon(job.remove()).catch(() => {});
    }
  }

  const askerOf =
    ([name, shard]: [string, string]): Ask =>
    async (question) => {
      const asking = answerOf(shard, name, question);
      underWay.add(asking);
      const answer = await asking;
      if ("refusal" in answer) throw new InputError(`${shard}: ${answer.refusal}`);
      for (const skipped of answer.skipped) if (isNews(skipped.work)) options.onSkip?.(skipped);
      for (const notice of answer.notices) if (isNews(notice)) options.onNotice?.(notice);
      return answer.result as never;
    };

  try {
    const served = new Map<string, string>();
    for (const shard of shards) served.set(await servedQueue(shard), shard);
    return await use([...served].map(askerOf));
  } finally {
    ended.abort();
    await Promise.allSettled(underWay);
    redis.disconnect();
  }
}
