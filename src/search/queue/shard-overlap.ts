// Finds the files that several workers' shards hold. Each is known by a mark: 53 bits of its path
// and its content, which is little enough to send for a million.
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { isCatalogue, stampOf } from "../../catalogue/folder.ts";
import { sha256Of } from "../../files/hash.ts";
import { bytesOf } from "../../sources/bytes.ts";
import { withCatalogues } from "../../sources/catalogues.ts";
import { listSources } from "../../sources/listing.ts";
import { filesIn } from "../../sources/works.ts";
import { FILES_AT_ONCE } from "./connection.ts";

function markOf(file: string, sha256: string): number {
  const word = (at: number) => Number.parseInt(sha256.slice(8 * at, 8 * at + 8), 16);
  return ((word(0) ^ crc32(file)) >>> 0) * 2 ** 21 + (word(1) >>> 11);
}

/** Files of which the shard has only some tunes are passed over. It gives whether there was none. */
async function eachFile(shard: string, take: (mark: number, file: string) => void) {
  const listed = listSources([shard]);
  let files = 0;
  let whole = true;
  const visit = (file: string, sha256: string) => {
    take(markOf(file, sha256), file);
    return ++files % FILES_AT_ONCE === 0;
  };
  for await (const entry of filesIn(listed.filter(({ catalogue }) => !catalogue))) {
    if (entry.pieces) {
      whole = false;
      continue;
    }
    // The search will name a file that cannot be read.
    const bytes = await bytesOf(entry).catch(() => undefined);
    if (!bytes) continue;
    if (visit(entry.file, sha256Of(bytes))) await setImmediate();
  }
  await withCatalogues(listed, async (catalogues) => {
    for (const catalogue of catalogues) {
      for (const { file, sha256, pieces } of catalogue.files()) {
        if (pieces) whole = false;
        else if (visit(file, sha256)) await setImmediate();
      }
    }
  });
  return whole;
}

export interface ShardFiles {
  /** Ascending. */
  readonly marks: Float64Array;
  /** Whether every file has one. */
  readonly whole: boolean;
}

const known = new Map<string, { stamp: string; held: ShardFiles }>();

/** A catalogue's are kept until it changes. */
export async function filesOfShard(shard: string): Promise<ShardFiles> {
  const stamp = isCatalogue(shard) && stampOf(shard);
  if (stamp === known.get(shard)?.stamp) return known.get(shard)!.held;
  const marks: number[] = [];
  const whole = await eachFile(shard, (mark) => marks.push(mark));
  const held = { marks: Float64Array.from(marks).sort(), whole };
  if (stamp) known.set(shard, { stamp, held });
  return held;
}

export async function filesMarked(shard: string, marks: readonly number[]): Promise<string[]> {
  const wanted = new Set(marks);
  const files: string[] = [];
  if (wanted.size) await eachFile(shard, (mark, file) => wanted.has(mark) && files.push(file));
  return files;
}
