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
import { JobThread } from "../threads/job-thread.ts";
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
  readonly threads?: number;
}

async function answer({ shard, copy, threads }: Served, bytes: Uint8Array): Promise<Answer> {
  const [skipped, notices] = [[] as Skipped[], [] as string[]];
  try {
    const request: Request<Question> = deserialize(bytes);
    if (request.version !== manifest.version) {
      return { refusal: `its worker runs reprise ${manifest.version}, not ${request.version}` };
    }
    const result = await resultOf(shard, request, {
      threads,
      onSkip: (each) => skipped.push(each),
      onNotice: (each) => notices.push(each),
    });
    return {
      result,
      skipped,
      notices,
      copy,
      hash: isSearch(bytes) ? await hashOf(shard) : undefined,
    };
  } catch (error) {
    return refusalFor(error as Error);
  }
}

const refusalFor = (error: Error): Answer => ({
  refusal: error instanceof InputError ? error.message : `its worker failed: ${error.message}`,
});

/** The task of the thread that answers for a shard. A search would keep the main one from renewing its lock. */
export const answerRequest = (served: Served) => async (request: Uint8Array) =>
  serialize(await answer(served, request));

function isSearch(request: Uint8Array): boolean {
  try {
    return ["scan", "audit"].some((kind) => kind in deserialize(request));
  } catch {
    return false;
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
  const jobThreads: { close(): Promise<void> }[] = [];
  const workers = shards.flatMap((served) =>
    [...served.names, served.copy].map((name) => {
      const { shard, copy } = served;
      const thread = new JobThread(answerRequest, { shard, copy, threads: options.threads });
      jobThreads.push(thread);
      const serve = async ({ data }: { data: string }) => {
        const keys = keysOf(data);
        const request = await redis.getBuffer(keys.request);
        if (!request) return;
        if (isSearch(request)) onNotice?.(`Searching ${shard}`);
        const reply = await thread.run(request).catch((error) => serialize(refusalFor(error)));
        await redis.set(keys.answer, Buffer.from(reply), "PX", KEPT_MS);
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
      await Promise.all(jobThreads.map((thread) => thread.close()));
      clearInterval(timer);
      // Callers need not wait for these copies. One that another worker serves is back in a pulse.
      const gone = shards.map(({ copy }) => pulseKey(copy));
      if (redis.status === "ready") await redis.del(gone).catch(complain);
      redis.disconnect();
    },
  };
}
