// The routes.
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import manifest from "../../package.json" with { type: "json" };
import { appHtml } from "../report/html/build/html.ts";
import { needsToken, sameSite } from "./access.ts";
import { examples } from "./examples.ts";
import type { UploadFolders } from "./folders.ts";
import type { Job } from "./jobs.ts";
import type { News, ProcessPool } from "./process-pool.ts";
import { Refusal } from "./refusal.ts";
import { type Command, fileFields, ROUTES, settingsOf, sourcesOf } from "./requests.ts";
import { readToEnd } from "./unread.ts";
import { receive, tooLarge } from "./upload.ts";

export interface Setup {
  readonly pool: ProcessPool;
  readonly catalogue: readonly string[];
  readonly token?: string;
  readonly maxUploadBytes: number;
  readonly maxRequests: number;
  readonly threads?: number;
  readonly uploads: UploadFolders;
}

export interface Status {
  readonly version: string;
  /** The SOURCEs that the server was started with. */
  readonly catalogue: readonly string[];
  readonly maxUploadBytes: number;
  /** The requests that are being received, waiting or running. */
  readonly requests: number;
}

/** A line of a streamed reply. The last holds `result` or `error`. */
export type Line<Result> = News | { result: Result } | { error: string; field?: string };

type Call = Context<{ Bindings: HttpBindings }>;

const LINES = "application/x-ndjson";
const TYPES = {
  json: "application/json",
  report: "application/json",
  csv: "text/csv; charset=utf-8",
  html: "text/html; charset=utf-8",
};

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  console.error(error);
  return new Refusal(500, "Reprise failed on this request. The server's log says where.");
}

/** Takes a request in. Its upload is gone by the time `run` settles, or this throws. */
async function admit(call: Call, command: Command, setup: Setup) {
  const { pool, uploads, maxUploadBytes, threads } = setup;
  const { incoming, outgoing } = call.env;
  if (Number(call.req.header("content-length")) > maxUploadBytes) throw tooLarge(maxUploadBytes);
  if (uploads.size >= setup.maxRequests) {
    call.header("Retry-After", "5");
    throw new Refusal(503, "The server's queue is full. Try again in a few seconds.");
  }
  const gone = new AbortController();
  outgoing.on("close", () => gone.abort());
  const folder = uploads.open();
  const discard = () => uploads.discard(folder);
  try {
    const upload = await receive(incoming, folder, fileFields(command), maxUploadBytes);
    const given = [...new URL(call.req.url).searchParams, ...upload.settings];
    const settings = settingsOf(command, given);
    const sources = sourcesOf(command, upload.sources, setup.catalogue);
    const job: Job = { command, sources, settings, folder, threads };
    return {
      type: TYPES[settings.format ?? "json"],
      run: (onNews: (news: News) => void) => pool.run(job, onNews, gone.signal).finally(discard),
    };
  } catch (error) {
    await discard();
    throw error;
  }
}

async function answer(call: Call, command: Command, setup: Setup): Promise<Response> {
  const { type, run } = await admit(call, command, setup);
  if (!call.req.header("accept")?.includes(LINES)) {
    let skipped = 0;
    const body = await run((news) => "skipped" in news && skipped++);
    return call.body(body, 200, { "Content-Type": type, "Reprise-Skipped": `${skipped}` });
  }
  call.header("Content-Type", LINES);
  return stream(call, async (lines) => {
    const last = await run((news) => void lines.writeln(JSON.stringify(news))).then(
      (body) => `{"result":${type === TYPES.json ? body : JSON.stringify(body)}}`,
      (error) => JSON.stringify(refusalFor(error)),
    );
    await lines.writeln(last);
  });
}

export function createApp(setup: Setup) {
  const { catalogue, token, maxUploadBytes, uploads } = setup;
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(readToEnd);
  app.use(secureHeaders({ strictTransportSecurity: false, referrerPolicy: "same-origin" }));
  app.use((call, next) => {
    call.header("Cache-Control", "no-store");
    return next();
  });
  app.use(sameSite(token));
  if (token) app.use("/api/*", needsToken(token));

  app.get("/", (call) => call.html(appHtml()));
  app.get("/api/examples", (call) => call.json(examples()));
  app.get("/api/status", (call) => {
    const { version } = manifest;
    return call.json<Status>({ version, catalogue, maxUploadBytes, requests: uploads.size });
  });
  for (const command of Object.keys(ROUTES) as Command[]) {
    app.post(`/api/${command}`, (call) => answer(call, command, setup));
  }

  app.notFound((call) => {
    const routes = Object.keys(ROUTES).map((command) => `/api/${command}`);
    return call.json({ error: `There is no such route. POST to ${routes.join(", ")}.` }, 404);
  });
  app.onError((error, call) => {
    const refusal = refusalFor(error);
    return call.json(refusal.toJSON(), refusal.status);
  });
  return app;
}
