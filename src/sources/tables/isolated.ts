// Parquet and Arrow are decoded in a process of their own, since a few wrong bytes can make a
// library loop for ever, or ask for so much memory that Node aborts. Its entry is table-decoder.ts.
import { type ChildProcess, fork } from "node:child_process";
import { on } from "node:events";
import { createRequire } from "node:module";
import { InputError } from "../../base/errors.ts";
import { ByteReader, type Content } from "../containers/content.ts";
import type { Music } from "./music-column.ts";
import type { Request } from "./table.ts";

export interface Order {
  readonly kind: "parquet" | "arrow";
  readonly request: Request;
  /** Without one, the process asks for the table's bytes. */
  readonly path?: string;
}

/** Each but the last gets one answer: more bytes, which are none at the end, or leave to go on. */
export type Reply =
  | { readonly wantsBytes: true }
  | { readonly rows: Music[]; readonly bytesRead: number; readonly end?: Ending };

export interface Ending {
  readonly fault?: string;
  readonly isInputError?: boolean;
  readonly isReusable: boolean;
}

const SENT_BYTES = 2 ** 20;
/** A process waits this long for the next table. */
const IDLE_MS = 2000;

let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;

function take(): ChildProcess {
  const { child, timer } = idle ?? {};
  idle = undefined;
  clearTimeout(timer);
  if (!child?.connected) {
    return fork(createRequire(import.meta.url).resolve("#table-decoder"), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
  }
  child.ref();
  child.channel?.ref();
  return child;
}

function rest(child: ChildProcess): void {
  child.unref();
  child.channel?.unref();
  idle = { child, timer: setTimeout(() => child.connected && child.disconnect(), IDLE_MS).unref() };
}

/** As `musicIn`. `onRead` is told how many more bytes of the file at `content.path` were read. */
export async function* musicInIsolation(
  kind: Order["kind"],
  content: Content,
  request: Request,
  onRead: (bytes: number) => void,
): AsyncGenerator<Music> {
  const child = take();
  const replies = on(child, "message", { close: ["close"] }) as AsyncIterable<[Reply]>;
  // If it has ended, `replies` ends too.
  const send = (message: Order | Uint8Array | true) => child.send(message, () => {});
  const reader = new ByteReader(content.chunks);
  let breakage: unknown;
  let end: Ending | undefined;
  try {
    send({ kind, request, path: content.path });
    for await (const [reply] of replies) {
      if ("wantsBytes" in reply) {
        const bytes = await reader.take(SENT_BYTES).catch((error) => {
          breakage = error;
        });
        send(bytes ?? new Uint8Array());
        continue;
      }
      ({ end } = reply);
      if (!end) send(true);
      onRead(reply.bytesRead);
      yield* reply.rows;
      if (end) break;
    }
  } finally {
    if (end?.isReusable && !idle) rest(child);
    else child.kill("SIGKILL");
  }
  if (breakage) throw breakage;
  if (!end) throw new Error("decoding it took far more time or memory than its size explains");
  if (end.fault) throw new (end.isInputError ? InputError : Error)(end.fault);
}
