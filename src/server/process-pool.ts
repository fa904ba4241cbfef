// The pool that does the server's jobs. Its members are processes, each with threads of its own, so
// that a job can be stopped at any point, and one that runs out of memory takes nothing with it.

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import pLimit, { type LimitFunction } from "p-limit";
import type { Progress, Skipped } from "../base/run.ts";
import type { Job } from "./jobs.ts";
import { Refusal } from "./refusal.ts";

/** What a job says while it runs. */
export type News = { progress: Progress } | { skipped: Skipped } | { notice: string };
export type Ending = { body: string } | { status: 422 | 500; error: string; field?: string };
export type Message = News | (Ending & { heldBytes: number });

/** A cancelled job may finish within this time, which keeps its process warm for the next. */
const GRACE_MS = 250;
/** WASM memory never shrinks, so a process that a job has left this large is replaced. */
const MOST_HELD_BYTES = 2 ** 29;

export class ProcessPool {
  readonly #all = new Set<ChildProcess>();
  readonly #idle: ChildProcess[] = [];
  readonly #inTurn: LimitFunction;
  #closed = false;

  constructor(size: number) {
    this.#inTurn = pLimit(size);
    this.#idle.push(this.#start());
  }

  /** The body of the job's reply. When it settles, no process is reading the job's files. */
  run(job: Job, onNews: (news: News) => void, signal: AbortSignal): Promise<string> {
    return new Promise((resolve, reject) => {
      // A request that is cancelled while it waits gives up its uploads at once.
      const leave = () => reject(new Refusal(400, "The request was cancelled."));
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave);
      this.#inTurn(async () => {
        if (signal.aborted) return;
        signal.removeEventListener("abort", leave);
        if (this.#closed) throw new Refusal(503, "The server is stopping.");
        resolve(await this.#assign(this.#idle.pop() ?? this.#start(), job, onNews, signal));
      }).catch(reject);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(
      [...this.#all].map((member) => member.kill("SIGKILL") && once(member, "exit")),
    );
  }

  #start(): ChildProcess {
    const member = fork(createRequire(import.meta.url).resolve("#runner"), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#all.add(member);
    member.on("error", () => member.kill("SIGKILL"));
    member.on("close", () => {
      this.#all.delete(member);
      if (this.#idle.includes(member)) this.#idle.splice(this.#idle.indexOf(member), 1);
    });
    return member;
  }

  #assign(member: ChildProcess, job: Job, onNews: (news: News) => void, signal: AbortSignal) {
    return new Promise<string>((resolve, reject) => {
      let grace: NodeJS.Timeout | undefined;
      const cancel = () => {
        grace = setTimeout(() => member.off("message", hear).kill("SIGKILL"), GRACE_MS);
      };
      const release = () => {
        clearTimeout(grace);
        signal.removeEventListener("abort", cancel);
        member.off("message", hear).off("close", died);
      };
      const died = () => {
        release();
        reject(new Refusal(500, "The job ended early. It may have run out of memory."));
      };
      const hear = (message: Message) => {
        if (!("heldBytes" in message)) return onNews(message);
        release();
        if (message.heldBytes > MOST_HELD_BYTES) member.kill("SIGKILL");
        else this.#idle.push(member);
        if ("body" in message) resolve(message.body);
        else reject(new Refusal(message.status, message.error, message.field));
      };
      signal.addEventListener("abort", cancel);
      member.on("message", hear).on("close", died).send(job);
    });
  }
}
