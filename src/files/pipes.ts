// What can be read only once: standard input, a pipe or a device.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { RunOptions } from "../base/run.ts";
import { checkLimit } from "../formats/limits.ts";

const CHUNK_BYTES = 65_536;

function drain(file: number): Uint8Array {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let total = 0, size = readSync(file, chunk); size; size = readSync(file, chunk)) {
    total += size;
    checkLimit("fileBytes", total);
    chunks.push(Buffer.from(chunk.subarray(0, size)));
  }
  return Buffer.concat(chunks);
}

function read(path: string): Uint8Array {
  // A parent's socket, as Node gives a child for its input, cannot be opened by name.
  if (path === "-" || path === "/dev/stdin") return drain(0);
  const file = openSync(path, "r");
  try {
    return drain(file);
  } finally {
    closeSync(file);
  }
}

/** All that comes through `path`, where `-` is standard input; nothing for a file or a folder. */
export function pipedFrom(path: string, { pipes }: RunOptions): Uint8Array | undefined {
  if (pipes?.has(path)) return pipes.get(path);
  const stats = path === "-" ? undefined : statSync(path);
  if (stats?.isFile() || stats?.isDirectory()) return undefined;
  const bytes = read(path);
  pipes?.set(path, bytes);
  return bytes;
}
