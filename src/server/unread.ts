// A request that is refused early is still being sent, and many clients hear no reply until they
// have sent all. So the rest is read and dropped.

import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";

/** A client that has paused for this long may be waiting for the reply. */
const PAUSE_MS = 2000;

export const readToEnd: MiddlewareHandler<{ Bindings: HttpBindings }> = async (call, next) => {
  await next();
  const { incoming, outgoing } = call.env;
  if (incoming.complete || incoming.destroyed) return;
  incoming.resume();
  // Node reads on after the reply, unless the reply ends the connection.
  if (outgoing.shouldKeepAlive) return;
  await new Promise<void>((resolve) => {
    const pause = setTimeout(resolve, PAUSE_MS).unref();
    incoming.on("data", () => pause.refresh()).on("close", resolve);
  });
};
