// Calls of the server's API.
import type { Line } from "../../src/server/app.ts";
import type { News } from "../../src/server/process-pool.ts";
import type { Command, FileField } from "../../src/server/requests.ts";
import type { Picked } from "./files.ts";

export interface Call {
  readonly command: Command;
  readonly files: Partial<Record<FileField, readonly Picked[]>>;
  readonly settings: Record<string, string | number | boolean | undefined>;
}

/** The server has refused what it was sent, in the field that it names if it can tell. */
export class Refused extends Error {
  readonly field?: string;

  constructor({ error, field }: { error: string; field?: string }) {
    super(error);
    this.field = field;
  }
}

const TOKEN = "reprise-token";
let askUser: (wasWrong: boolean) => Promise<string>;
let asking: Promise<void> | undefined;

export function askForTokenWith(how: typeof askUser): void {
  askUser = how;
}

/** Settles once there is another token to try. Requests that wait for it share one question. */
async function replaceToken(refused: string | null, wasWrong: boolean): Promise<void> {
  if (sessionStorage.getItem(TOKEN) !== refused) return;
  asking ??= askUser(wasWrong).then((token) => {
    sessionStorage.setItem(TOKEN, token);
    asking = undefined;
  });
  return asking;
}

export async function ask(
  route: string,
  init: RequestInit = {},
  isRetry = false,
): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const reply = await fetch(`api/${route}`, { ...init, headers }).catch(() => {
    throw new Error(
      "The request did not get through. Is the server still running? If a file has changed since you chose it, choose it again.",
    );
  });
  if (reply.status === 401) {
    await replaceToken(token, isRetry);
    return ask(route, init, true);
  }
  if (reply.ok) return reply;
  // A proxy's refusal is no JSON.
  throw new Refused(
    await reply.json().catch(() => ({ error: `The server answered with status ${reply.status}.` })),
  );
}

/** The whole lines of a reply, until it ends or its connection breaks. */
async function* linesOf(reply: Response): AsyncGenerator<string> {
  const reader = reply.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const read = await reader.read().catch(() => undefined);
    if (!read || read.done) return;
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
}

export interface Listener {
  readonly signal: AbortSignal;
  readonly onNews: (news: News) => void;
}

export async function post<Result>(
  { command, files, settings }: Call,
  { signal, onNews }: Listener,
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
    if ("error" in line) throw new Refused(line);
    onNews(line);
  }
  throw new Error(
    "The server stopped before it had finished. Once it runs again, try again: your inputs are kept.",
  );
}
