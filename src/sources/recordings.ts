// Hears an entry that holds sound. A file of its own is streamed, whatever its size.
import { closeSync, openSync, statSync } from "node:fs";
import type { SoundFile } from "../audio/decode.ts";
import { excerptsOf, type Seconds } from "../audio/excerpts.ts";
import { hear } from "../audio/hear.ts";
import { sha256OfSource } from "../files/hash.ts";
import { type ByteSource, inMemory } from "../formats/archive.ts";
import type { Piece } from "../music/piece.ts";
import { bytesOf, isOwnFile, sourceOf } from "./bytes.ts";
import type { Entry } from "./entry.ts";

async function withFile<T>(path: string, use: (file: SoundFile) => Promise<T>): Promise<T> {
  const fd = openSync(path, "r");
  try {
    return await use({ ...sourceOf(fd), path });
  } finally {
    closeSync(fd);
  }
}

/** A report reads its works again, so the latest files are remembered for as long as they stay as they are. */
const REMEMBERED = 32;
const recent = new Map<string, Piece>();

/** `bytes` are the entry's, or the first of them if it is a file of its own. */
export async function hearEntry(
  entry: Entry,
  bytes: Uint8Array,
  onContent?: (content: ByteSource) => void,
): Promise<Piece> {
  if (!isOwnFile(entry)) {
    onContent?.(inMemory(bytes));
    return hear({ ...inMemory(bytes), name: entry.id });
  }
  const { size, mtimeNs, ctimeNs, ino } = statSync(entry.file, { bigint: true });
  const stamp = [entry.file, size, mtimeNs, ctimeNs, ino].join();
  return withFile(entry.file, async (file) => {
    const piece = recent.get(stamp) ?? (await hear(file));
    if (recent.set(stamp, piece).size > REMEMBERED) recent.delete(recent.keys().next().value!);
    onContent?.(file);
    return piece;
  });
}

/**
 * Some stretches of an entry's sound. A catalogue keeps no sound, so its file is read only if it is
 * still there and still has the catalogue's hash.
 */
export async function soundOf(
  entry: Entry,
  spans: readonly Seconds[],
  rate: number,
): Promise<Float32Array[]> {
  const { file: path, stored } = entry;
  if (!isOwnFile(entry))
    return excerptsOf({ ...inMemory(await bytesOf(entry)), name: entry.id }, spans, rate);
  const reading = async () =>
    statSync(path).isFile()
      ? withFile(path, async (file) =>
          stored && sha256OfSource(file) !== stored.sha256 ? [] : excerptsOf(file, spans, rate),
        )
      : [];
  return stored ? reading().catch(() => []) : reading();
}
