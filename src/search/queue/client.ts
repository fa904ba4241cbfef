// Asks the workers that serve some shards. Each must answer, or the run fails.

import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import manifest from "../../../package.json" with { type: "json" };
import type { Hash } from "../../base/account.ts";
import { InputError } from "../../base/errors.ts";
import { QUEUE_TIMEOUT_SECONDS, type QueueOptions, type RunOptions } from "../../base/run.ts";
import {
  type Answer,
  connect,
  copiesKey,
  KEPT_MS,
  keysOf,
  probe,
  pulseKey,
  type Question,
  queuesOf,
  type Request,
  within,
} from "./connection.ts";
import { explained } from "./faults.ts";
import type { ShardFiles } from "./shard-overlap.ts";

const POLL_MS = { first: 5, most: 250 };

export type Ask = <Result>(question: Question) => Promise<Result>;

/** The marks in both of two ascending lists. */
function inBoth(a: Float64Array, b: Float64Array): number[] {
  const both: number[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) both.push(a[i]!);
    if (a[i]! <= b[j]!) i++;
    else j++;
  }
  return both;
}

/** Askers that have each shard leave out what an earlier one holds. One with nothing else is dropped. */
async function distinct(askers: ((repeated: readonly number[]) => Ask)[]): Promise<Ask[]> {
  if (askers.length === 1) return [askers[0]!([])];
  const marks = await Promise.all(askers.map((asker) => asker([])<ShardFiles>({ marks: true })));
  return marks.flatMap(({ marks: own, whole }, i) => {
    const repeated = new Set(marks.slice(0, i).flatMap((earlier) => inBoth(own, earlier.marks)));
    return whole && repeated.size && repeated.size === own.length ? [] : askers[i]!([...repeated]);
  });
}

/** Gives `use` a way to ask each of the shards, in their order. */
export async function withQueue<T>(
  shards: readonly string[],
  options: RunOptions & QueueOptions & { readonly hashes?: Map<string, Hash> },
  use: (asks: Ask[]) => Promise<T>,
): Promise<T> {
  const seconds = options.queueTimeout ?? QUEUE_TIMEOUT_SECONDS;
  const { bullmq, redis, settings, host } = await connect(options.queue!);
  const soon = <R>(command: Promise<R>) =>
    within(
      1000 * seconds,
      command,
      () => new InputError(`the queue at ${host} has stopped answering`),
    );
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  const underWay = new Set<Promise<unknown>>();
  const told = new Set<string>();
  const isNews = (text: string) => !told.has(text) && told.add(text);

  async function servedQueue(shard: string): Promise<string> {
    const names = queuesOf(shard);
    const pulses = await soon(redis.mget(names.map(pulseKey)));
    return names.find((_, i) => pulses[i]) ?? names.at(-1)!;
  }

  /** With `whileServed`, there is no answer once the queue's workers are known to have gone. */
  async function answerOf(shard: string, name: string, request: Request, whileServed: boolean) {
    const queue = new bullmq.Queue<string>(name, settings);
    // A lost connection shows as a command that takes too long.
    queue.on("error", () => {});
    const ticket = randomUUID();
    const keys = keysOf(ticket);
    try {
      await soon(redis.set(keys.request, serialize(request), "PX", KEPT_MS));
      const job = await soon(
        queue.add("search", ticket, { removeOnComplete: true, removeOnFail: true }),
      );
      let [pulse, heard] = [await soon(redis.get(pulseKey(name))), performance.now()];
      for (let wait = POLL_MS.first; ; wait = Math.min(1.5 * wait, POLL_MS.most)) {
        await sleep(wait, undefined, { signal: ended.signal });
        const state = await soon(job.getState());
        const answer = await soon(redis.getBuffer(keys.answer));
        if (answer) return deserialize(answer) as Answer;
        if (state === "unknown") {
          await soon(probe(redis));
          throw new InputError(
            `${shard}: its job has ended each worker that took it, or the queue has lost it, as one that evicts keys may (maxmemory-policy)`,
          );
        }
        await soon(redis.pexpire(keys.request, KEPT_MS));
        const latest = await soon(redis.get(pulseKey(name)));
        if (!latest && whileServed) return undefined;
        if (latest && latest !== pulse) [pulse, heard] = [latest, performance.now()];
        if (performance.now() - heard > 1000 * seconds) {
          await soon(probe(redis));
          throw new InputError(
            `${shard}: no worker for this shard has answered in ${seconds} s. Start one with: reprise worker --queue URL --in ${shard}`,
          );
        }
      }
    } finally {
      // A worker drops a ticket that has no request.
      if (redis.status === "ready")
        await soon(redis.del(keys.request, keys.answer)).catch(() => {});
    }
  }

  async function ask(shard: string, name: string, question: Question, whileServed = false) {
    const request = { repeated: [], ...question, version: manifest.version };
    const asking = answerOf(shard, name, { ...request, barlines: options.barlines }, whileServed);
    underWay.add(asking);
    const answer = await asking;
    if (answer && "refusal" in answer) throw new InputError(`${shard}: ${answer.refusal}`);
    return answer;
  }

  /** What each copy of a shard said that it holds. */
  const digests = new Map<string, Promise<unknown>>();

  /** Throws unless all the copies that serve a shard are equal. */
  async function checkCopies(shard: string, name: string, answered: string): Promise<void> {
    const copies = new Set([answered, ...(await soon(redis.smembers(copiesKey(name))))]);
    const pulses = await soon(redis.mget([...copies].map(pulseKey)));
    const served = [...copies].filter((_, i) => pulses[i]);
    if (served.length < 2) return;
    for (const copy of served.filter((each) => !digests.has(each))) {
      const digest = ask(shard, copy, { digest: true }, true).then((answer) => answer?.result);
      digests.set(copy, digest);
    }
    const held = await Promise.all(served.map((copy) => digests.get(copy)));
    if (new Set(held.filter(Boolean)).size < 2) return;
    throw new InputError(
      `${shard}: its workers serve different content under this name; make their copies equal, or name them differently`,
    );
  }

  const askerOf =
    ([name, shard]: [string, string]) =>
    (repeated: readonly number[]): Ask =>
    async (question) => {
      const answer = (await ask(shard, name, { ...question, repeated }))!;
      await checkCopies(shard, name, answer.copy);
      if (answer.hash) options.hashes?.set(shard, answer.hash);
      for (const skipped of answer.skipped) if (isNews(skipped.work)) options.onSkip?.(skipped);
      for (const notice of answer.notices) if (isNews(notice)) options.onNotice?.(notice);
      return answer.result as never;
    };

  try {
    const served = new Map<string, string>();
    for (const shard of shards) served.set(await servedQueue(shard), shard);
    return await use(await distinct([...served].map(askerOf)));
  } catch (error) {
    throw explained(host, error);
  } finally {
    ended.abort();
    await Promise.allSettled(underWay);
    redis.disconnect();
  }
}
