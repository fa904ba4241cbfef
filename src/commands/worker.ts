// Serves shards to `scan --queue` and `audit --queue`.

import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../base/errors.ts";
import type { RunOptions, Skipped } from "../base/run.ts";
import {
  type Answer,
  connect,
  KEPT_MS,
  keysOf,
  PREFIX,
  PULSE_MS,
  pulseKey,
  queuesOf,
  type Request,
} from "../search/queue/connection.ts";
import { filesMarked, filesOfShard } from "../search/queue/shard-overlap.ts";
import type { Search } from "../search/search.ts";
import { askShards, withShards } from "../search/shards.ts";
import { withCatalogues } from "../sources/catalogues.ts";
import { listSources } from "../sources/listing.ts";
import type { AuditJob } from "./audit/search.ts";
import { searchTraining } from "./audit/search.ts";

type Question = { readonly scan: Search } | { readonly audit: AuditJob } | { readonly marks: true };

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
  const without = await filesMarked(shard, request.repeated);
  const options = { ...common, barlines: request.barlines, without };
  if ("audit" in request) return searchTraining([shard], request.audit, options);
  return withShards([shard], { ...options, method: request.scan.method }, (shards) =>
    askShards(shards, request.scan),
  );
}

async function answer(
  shard: string,
  bytes: Buffer,
  { threads, onNotice }: WorkerOptions,
): Promise<Answer> {
  const [skipped, notices] = [[] as Skipped[], [] as string[]];
  try {
    const request: Request<Question> = deserialize(bytes);
    if (request.version !== manifest.version) {
      return { refusal: `its worker runs reprise ${manifest.version}, not ${request.version}` };
    }
    if (!("marks" in request)) onNotice?.(`Searching ${shard}`);
    const result = await resultOf(shard, request, {
      threads,
      onSkip: (each) => skipped.push(each),
      onNotice: (each) => notices.push(each),
    });
    return { result, skipped, notices };
  } catch (error) {
    const { message } = error as Error;
    return { refusal: error instanceof InputError ? message : `its worker failed: ${message}` };
  }
}

/** Several workers may serve one shard. */
export async function worker(options: WorkerOptions): Promise<RunningWorker> {
  const { onNotice } = options;
  for (const shard of options.in) await withCatalogues(listSources([shard]), async () => {});
  const { bullmq, redis, host } = await connect(options.queue);
  let complaint: string | undefined;
  const complain = ({ message }: Error) => {
    if (message !== complaint) onNotice?.(`The queue at ${host}: ${message}`);
    complaint = message;
  };
  const workers = options.in.flatMap((shard) =>
    queuesOf(shard).map((name) => {
      const serve = async ({ data }: { data: string }) => {
        const keys = keysOf(data);
        const request = await redis.getBuffer(keys.request);
        const reply = request && serialize(await answer(shard, request, options));
        if (reply) await redis.set(keys.answer, reply, "PX", KEPT_MS);
      };
      return new bullmq.Worker(name, serve, { connection: redis, prefix: PREFIX, ...RETRY }).on(
        "error",
        complain,
      );
    }),
  );
  const beat = () =>
    Promise.all(
      workers.map(({ name }) => redis.set(pulseKey(name), randomUUID(), "PX", RETRY.lockDuration)),
    ).catch(complain);
  await beat();
  const timer = setInterval(() => redis.status === "ready" && beat(), PULSE_MS);
  onNotice?.(`Serving ${options.in.join(", ")} through ${host}`);
  return {
    async close() {
      await Promise.all(workers.map((each) => each.close(redis.status !== "ready")));
      clearInterval(timer);
      redis.disconnect();
    },
  };
}
