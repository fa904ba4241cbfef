// Calls of the server's API.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Progress } from "../../src/base/run.ts";
import type { Line } from "../../src/server/app.ts";
import type { Command, FileField } from "../../src/server/requests.ts";
import type { Picked } from "./files.ts";

export interface Call {
  readonly command: Command;
  readonly files: Partial<Record<FileField, readonly Picked[]>>;
  readonly settings: Record<string, string | number | boolean | undefined>;
}

export class NeedsToken extends Error {}

const TOKEN = "reprise-token";
export const setToken = (token: string): void => sessionStorage.setItem(TOKEN, token);

export async function ask(route: string, init: RequestInit = {}): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const reply = await fetch(`api/${route}`, { ...init, headers }).catch(() => {
    throw new Error(
      "The request did not get through. Is the server still running? If a file has changed since you chose it, choose it again.",
    );
  });
  if (reply.status === 401) throw new NeedsToken("The server needs its token. Reload this page.");
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

async function* linesOf(reply: Response): AsyncGenerator<string> {
  const reader = reply.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
}

async function post<Result>(
  { command, files, settings }: Call,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Result> {
  const body = new FormData();
  for (const [name, value] of Object.entries(settings)) {
    if (value !== undefined) body.append(name, `${value}`);
  }
  for (const [field, picked] of Object.entries(files)) {
    for (const { path, file } of picked) body.append(field, file, path);
  }
  const headers = { Accept: "application/x-ndjson" };
  for await (const text of linesOf(await ask(command, { method: "POST", body, headers, signal }))) {
    const line: Line<Result> = JSON.parse(text);
    if ("result" in line) return line.result;
    if ("error" in line) throw new Error(line.error);
    if ("progress" in line) onProgress(line.progress);
  }
  throw new Error("The server stopped before it had finished.");
}

export interface Answer<Result> {
  readonly state: "idle" | "working" | "done" | "failed" | "cancelled";
  /** While a call is working, the result of the one before. */
  readonly result?: Result;
  readonly progress?: Progress;
  readonly error?: string;
}

/** A change waits this long for the next, as when typing. */
const SETTLE_MS = 200;

/** Makes a call whenever it changes, and abandons the one before. */
export function useAnswer<Result>(call: Call | undefined) {
  const [answer, setAnswer] = useState<Answer<Result>>({ state: "idle" });
  const [attempt, setAttempt] = useState(0);
  const abandon = useRef(() => {});
  useEffect(() => {
    if (!call) return setAnswer({ state: "idle" });
    const controller = new AbortController();
    const { signal } = controller;
    const update = (next: (last: Answer<Result>) => Answer<Result>) =>
      signal.aborted || setAnswer(next);
    const working = (progress?: Progress) =>
      update(({ result }) => ({ state: "working", result, progress }));
    working();
    const timer = setTimeout(() => {
      post<Result>(call, signal, working).then(
        (result) => update(() => ({ state: "done", result })),
        ({ message }) => update(() => ({ state: "failed", error: message })),
      );
    }, SETTLE_MS);
    abandon.current = () => {
      clearTimeout(timer);
      controller.abort();
    };
    return abandon.current;
  }, [call, attempt]);
  return {
    ...answer,
    cancel() {
      abandon.current();
      setAnswer({ state: "cancelled" });
    },
    retry: () => setAttempt(attempt + 1),
  };
}
