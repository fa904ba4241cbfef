// Who may use the server.
import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { Refusal } from "./refusal.ts";

export const isLoopback = (host: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

const hostOf = (origin: string) => (URL.canParse(origin) ? new URL(origin).host : undefined);

/**
 * Keeps other sites out. One can point its own name at this machine, which `Host` shows, or post a
 * form here, which `Origin` shows. With a token, the server may be reached under any name.
 */
export const sameSite =
  (token: string | undefined): MiddlewareHandler =>
  ({ req }, next) => {
    const [host = "", origin] = [req.header("host"), req.header("origin")];
    if (!token && !isLoopback(host.replace(/:\d+$/, ""))) {
      throw new Refusal(403, "Without a token, this server answers only as localhost.");
    }
    if (origin !== undefined && hostOf(origin) !== host.toLowerCase()) {
      throw new Refusal(403, "This server takes no requests from the pages of other sites.");
    }
    return next();
  };

export const needsToken =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    const given = context.req.header("authorization")?.replace(/^bearer +/i, "") ?? "";
    if (await timingSafeEqual(token, given)) return next();
    context.header("WWW-Authenticate", "Bearer");
    throw new Refusal(401, "This server needs its token, as Authorization: Bearer TOKEN.");
  };
