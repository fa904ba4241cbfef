// The package's entry: the library, and the server that is built on it.
import type { ServeOptions, Server } from "./server/serve.ts";

export * from "./api/index.ts";
export type { ServeOptions, Server };

/** Starts the web app and its JSON API. */
export const serve = async (options?: ServeOptions): Promise<Server> =>
  (await import("./server/serve.ts")).serve(options);
