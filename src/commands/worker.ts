// Serves shards to `scan --queue` and `audit --queue`.

import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../base/errors.ts";
import type { RunOptions, Skipped } from "../base/run.ts";
import {
  type Answer,
  connect,
  copiesKey,
  KEPT_MS,
  keysOf,
  PULSE_MS,
  pulseKey,
  queuesOf,
  type Request,
} from "../search/queue/connection.ts";
import { copyOf, digestOf } from "../search/queue/copies.ts";
import { causeOf } from "../search/queue/faults.ts";
import { filesMarked, filesOfShard } from "../search/queue/shard-overlap.ts";
import type { Search } from "../search/search.ts";
import { askShards, withShards } from "../search/shards.ts";
import { withCatalogues } from "../sources/catalogues.ts";
import { hashOf } from "../sources/hashes.ts";
import { listSources } from "../sources/listing.ts";
import type { AuditJob } from "./audit/search.ts";
import { searchTraining } from "./audit/search.ts";

type Question =
  | { readonly scan: Search }
  | { readonly audit: AuditJob }
  | { readonly marks: true }
  | { readonly digest: true };

export interface WorkerOptions extends Pick<RunOptions, "threads" | "onNotice"> {
  /** The URL of a Redis or Valkey server. */
  readonly queue: string;
  /** The shards to serve. Those who ask name each as it is named here, or by its real path. */
  readonly in: readonly string[];
}

export interface RunningWorker {
  /** Finishes the jobs in hand, and stops. */
  close(): Promise<void>;
}

/** A job whose worker has been silent for this long goes to another, up to so many times. */
const RETRY = {
  lockDuration: 8000,
  lockRenewTime: PULSE_MS,
  stalledInterval: PULSE_MS,
  maxStalledCount: 3,
};

/** The shard is opened for each request, so that answers follow its updates. */
async function resultOf(shard: string, request: Request<Question>, common: RunOptions) {
  if ("marks" in request) return filesOfShard(shard);
  if ("digest" in request) return digestOf(shard);
  const without = await filesMarked(shard, request.repeated);
  const options = { ...common, barlines: request.barlines, without };
  if ("audit" in request) return searchTraining([shard], request.audit, options);
  return withShards([shard], options, (shards) => askShards(shards, request.scan));
}

interface Served {
  readonly shard: string;
  readonly copy: string;
}

async function answer(
  { shard, copy }: Served,
  bytes: Buffer,
  { threads, onNotice }: WorkerOptions,
): Promise<Answer> {
  const [skipped, notices] = [[] as Skipped[], [] as string[]];
  try {
    const request: Request<Question> = deserialize(bytes);
    if (request.version !== manifest.version) {
      return { refusal: `its worker runs reprise ${manifest.version}, not ${request.version}` };
    }
    const isSearch = "scan" in request || "audit" in request;
    if (isSearch) onNotice?.(`Searching ${shard}`);
    const result = await resultOf(shard, request, {
      threads,
      onSkip: (each) => skipped.push(each),
      onNotice: (each) => notices.push(each),
    });
    return { result, skipped, notices, copy, hash: isSearch ? await hashOf(shard) : undefined };
  } catch (error) {
    const { message } = error as Error;
    return { refusal: error instanceof InputError ? message : `its worker failed: ${message}` };
  }
}

/** Several workers may serve one shard. */
export async function worker(options: WorkerOptions): Promise<RunningWorker> {
  const { onNotice } = options;
  for (const shard of options.in) await withCatalogues(listSources([shard]), async () => {});
  const { bullmq, redis, settings, host } = await connect(options.queue);
  let complaint: string | undefined;
  const complain = (error: Error) => {
    const cause = causeOf(error);
    if (cause !== complaint) onNotice?.(`The queue at ${host}: ${cause}`);
    complaint = cause;
  };
  const shards = options.in.map((shard) => ({
    shard,
    copy: copyOf(shard),
    names: queuesOf(shard),
  }));
  const workers = shards.flatMap((served) =>
    [...served.names, served.copy].map((name) => {
      const serve = async ({ data }: { data: string }) => {
        const keys = keysOf(data);
        const request = await redis.getBuffer(keys.request);
        const reply = request && serialize(await answer(served, request, options));
        if (reply) await redis.set(keys.answer, reply, "PX", KEPT_MS);
      };
      return new bullmq.Worker(name, serve, { ...settings, ...RETRY }).on("error", complain);
    }),
  );
  const beat = () =>
    Promise.all([
      ...workers.map(({ name }) =>
        redis.set(pulseKey(name), randomUUID(), "PX", RETRY.lockDuration),
      ),
      ...shards.flatMap(({ copy, names }) =>
        names
          .map(copiesKey)
          .flatMap((key) => [redis.sadd(key, copy), redis.pexpire(key, RETRY.lockDuration)]),
      ),
    ]).catch(complain);
  await beat();
  const timer = setInterval(() => redis.status === "ready" && beat(), PULSE_MS);
  onNotice?.(`Serving ${options.in.join(", ")} through ${host}`);
  return {
    async close() {
      await Promise.all(workers.map((each) => each.close(redis.status !== "ready")));
      clearInterval(timer);
      // Callers need not wait for these copies. One that another worker serves is back in a pulse.
      const gone = shards.map(({ copy }) => pulseKey(copy));
      if (redis.status === "ready") await redis.del(gone).catch(complain);
      redis.disconnect();
    },
  };
}
