import { createHash } from "node:crypto";
import type { ByteSource } from "../formats/archive.ts";

export const sha256Of = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

const CHUNK_BYTES = 2 ** 20;

/** Of content that may be too large to hold. */
export function sha256OfSource({ size, read }: ByteSource): string {
  const hash = createHash("sha256");
  for (let at = 0; at < size; at += CHUNK_BYTES)
    hash.update(read(at, Math.min(CHUNK_BYTES, size - at)));
  return hash.digest("hex");
}
