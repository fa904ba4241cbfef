import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { SERVE } from "../api/accepted.ts";
import type { Accepted } from "../api/options.ts";
import { check } from "../api/options.ts";
import { InputError } from "../base/errors.ts";
import { listSources } from "../sources/listing.ts";
import { isLoopback } from "./access.ts";
import { createApp } from "./app.ts";
import { DEFAULTS } from "./defaults.ts";
import { UploadFolders } from "./folders.ts";
import { ProcessPool } from "./process-pool.ts";
import { MEGABYTE } from "./upload.ts";

export interface ServeOptions {
  /** SOURCEs to scan against and to audit against, where a request sends none. */
  readonly in?: readonly string[];
  /** 0 takes any free port. */
  readonly port?: number;
  /** Any address but loopback needs a `token`. */
  readonly host?: string;
  readonly token?: string;
  /** The most that one request may send, in megabytes. */
  readonly maxUpload?: number;
  /** The most requests in hand at once. Further ones are told to come back. */
  readonly maxRequests?: number;
  readonly threads?: number;
}

export interface Server {
  readonly url: string;
  /** Stops all work and removes all uploads. */
  close(): Promise<void>;
}

const SHORTEST_TOKEN = 16;
/** At least two, so that a long search does not hold up a quick one. */
const CREW = { least: 2, most: 8 };
/** Longer than clients keep an idle connection, so that none is closed just as it is reused. */
const KEEP_ALIVE_MS = 75_000;
/** Node's own five minutes would cut off a full upload on a slow line. */
const UPLOAD_MS = 30 * 60_000;

const LISTEN_FAULTS: Record<string, string> = {
  EADDRINUSE: "the port is in use; choose another with --port",
  EACCES: "permission is denied; choose a port above 1023",
  EADDRNOTAVAIL: "this machine has no such address",
};

function checkAccess(host: string, token: string | undefined): void {
  if (token === undefined && !isLoopback(host)) {
    throw new InputError(
      `other machines can reach ${host}, so it needs a token: set REPRISE_TOKEN`,
    );
  }
  if (token !== undefined && !(token.length >= SHORTEST_TOKEN && /^[!-~]+$/.test(token))) {
    throw new InputError(`a token needs ${SHORTEST_TOKEN} or more ASCII characters, and no spaces`);
  }
}

/** Starts the web app and its JSON API. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  check({}, options, SERVE satisfies Accepted<ServeOptions>);
  const { host = DEFAULTS.host, port = DEFAULTS.port, token, threads } = options;
  const { maxUpload = DEFAULTS.maxUpload, maxRequests = DEFAULTS.maxRequests } = options;
  const catalogue = options.in ?? [];
  checkAccess(host, token);
  // A missing folder should stop the server now, not each request later.
  if (catalogue.length) listSources(catalogue);

  const uploads = new UploadFolders();
  await uploads.tidy();

  const http = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: UPLOAD_MS });
  await once(http.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    void uploads.close();
    const reason = LISTEN_FAULTS[error.code ?? ""] ?? error.message;
    throw new InputError(`cannot listen on ${host}, port ${port}: ${reason}`);
  });
  const pool = new ProcessPool(
    Math.min(Math.max(threads ?? availableParallelism(), CREW.least), CREW.most),
  );
  const maxUploadBytes = maxUpload * MEGABYTE;
  const app = createApp({ pool, catalogue, token, maxUploadBytes, maxRequests, threads, uploads });
  // Hono's own cleanup cuts off a refused upload after half a second. See `readToEnd`.
  const listening = { overrideGlobalObjects: false, autoCleanupIncoming: false };
  http.on("request", getRequestListener(app.fetch, listening));

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(http.address() as AddressInfo).port}/`,
    async close() {
      http.close().closeAllConnections();
      await pool.close();
      await uploads.close();
    },
  };
}
