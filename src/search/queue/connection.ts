// What the two ends of a queue share. BullMQ and its Redis client are loaded only here.

import { existsSync, realpathSync } from "node:fs";
import { normalize } from "node:path";
import type { Redis } from "ioredis";
import type { Hash } from "../../base/account.ts";
import { InputError } from "../../base/errors.ts";
import type { Barlines, Skipped } from "../../base/run.ts";
import { sha256Of } from "../../files/hash.ts";
import { causeOf } from "./faults.ts";

/** What a command asks of a shard. `src/commands/worker.ts` has the kinds. */
export type Question = Readonly<Record<string, unknown>>;

export type Request<Asked = Question> = Asked & {
  readonly version: string;
  readonly barlines?: Barlines;
  /** The marks of the files that an earlier shard holds too. */
  readonly repeated: readonly number[];
};

export type Answer =
  | {
      readonly result: unknown;
      readonly skipped: Skipped[];
      readonly notices: string[];
      /** The copy of the shard that gave it. */
      readonly copy: string;
      /** Of the shard, with the answer to a search. */
      readonly hash?: Hash;
    }
  | { readonly refusal: string };

const PREFIX = "reprise";

/**
 * A job is only a ticket. Its request and its answer lie under keys that expire, because BullMQ
 * keeps a job that nobody takes for ever, and copies every result into a log of 10,000 events.
 */
export const keysOf = (ticket: string) => ({
  request: `${PREFIX}:request:${ticket}`,
  answer: `${PREFIX}:answer:${ticket}`,
});
/** How long those keys outlast a caller that has gone. */
export const KEPT_MS = 60_000;

/** A worker changes its shard's pulse key this often. */
export const PULSE_MS = 1000;
/** It must keep that up, so it pauses after so many files. */
export const FILES_AT_ONCE = 1000;
export const pulseKey = (queue: string): string => `${PREFIX}:${queue}:pulse`;

/** The set of the copies that serve a queue. Each has a queue and a pulse of its own too. */
export const copiesKey = (queue: string): string => `${PREFIX}:${queue}:copies`;

/** The queues by which a shard is known: that of its real path, if it is here, and of its name as typed. */
export function queuesOf(shard: string): string[] {
  const typed = normalize(shard).replace(/(?<=.)[\\/]$/, "");
  const names = new Set(existsSync(shard) ? [realpathSync.native(shard), typed] : [typed]);
  return [...names].map((name) => sha256Of(name).slice(0, 32));
}

export interface Connection {
  readonly bullmq: typeof import("bullmq");
  readonly redis: Redis;
  /** For each of BullMQ's queues and workers. */
  readonly settings: { connection: Redis; prefix: string; skipVersionCheck: boolean };
  /** The server, without the password that its URL may hold. */
  readonly host: string;
}

async function libraries() {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError("--queue needs two more packages: npm install bullmq ioredis");
  }
}

function parsed(typed: string): URL {
  // A `%` that begins no escape can only mean itself.
  const decodes = (text: string) => {
    try {
      return !!decodeURIComponent(text);
    } catch {
      return false;
    }
  };
  const text = typed.replace(/(?<=\/\/).*(?=@)/, (user) =>
    (decodes(user) ? user : user.replaceAll("%", "%25")).replace(/[/?#]/g, encodeURIComponent),
  );
  if (/^rediss?:\/\/./.test(text) && URL.canParse(text)) return new URL(text);
  throw new InputError("--queue takes a URL such as redis://localhost:6379");
}

/** Fails on a server that is full, read-only or part of a cluster, as the queue's own commands would. */
export const probe = (redis: Redis): Promise<unknown> =>
  redis
    .mget(`${PREFIX}:probe`, `${PREFIX}:other`)
    .then(() => redis.set(`${PREFIX}:probe`, "", "PX", PULSE_MS));

/** The first attempt must succeed. A connection that is lost later is made again. */
export async function connect(typed: string): Promise<Connection> {
  const { href, host, password } = parsed(typed);
  const [bullmq, { Redis }] = await libraries();
  // Both libraries' checks need INFO, which hosts often forbid, and write warnings to the console.
  const redis = new Redis(href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    enableReadyCheck: false,
  });
  const settings = { connection: redis, prefix: PREFIX, skipVersionCheck: true };
  let first: Error | undefined;
  // Every shard's queue listens to the one connection.
  redis.setMaxListeners(Number.POSITIVE_INFINITY).on("error", (error) => {
    first ??= error;
  });
  try {
    await within(
      CONNECT_MS,
      redis.connect().then(() => probe(redis)),
      () => new Error("it does not answer"),
    );
  } catch (error) {
    redis.disconnect();
    const fault = first ?? (error as Error);
    const hint = /WRONGPASS/.test(fault.message) && password.includes("%");
    throw new InputError(
      `cannot ${fault.name === "ReplyError" ? "use" : "reach"} the queue at ${host}: ${causeOf(fault)}${hint ? "; in a URL, write % as %25" : ""}`,
    );
  }
  return { bullmq, redis, settings, host };
}

const CONNECT_MS = 10_000;

/** Redis commands wait for a lost connection without end, so each wait is given a limit. */
export async function within<T>(ms: number, action: Promise<T>, late: () => Error): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(late()), ms);
  });
  try {
    return await Promise.race([action, limit]);
  } finally {
    clearTimeout(timer);
  }
}
