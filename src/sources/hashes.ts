// The hash of a SOURCE, by which a result says what it was made from.
import { closeSync, openSync } from "node:fs";
import type { Hash } from "../base/account.ts";
import type { RunOptions } from "../base/run.ts";
import { reasonFor } from "../files/disk-errors.ts";
import { sha256Of, sha256OfSource } from "../files/hash.ts";
import { HEAD_BYTES } from "../formats/bytes.ts";
import { formatOf } from "../formats/index.ts";
import { sourceOf } from "./bytes.ts";
import { withCatalogues } from "./catalogues.ts";
import { listSources } from "./listing.ts";

/** A larger file in a folder is hashed only if it is music, since a checkpoint or a film is never read. */
const LARGE_BYTES = 2 ** 24;

/** Nothing for a file that the run could not open either. */
async function hashOfFile(path: string, mayBeStray: boolean): Promise<string | undefined> {
  try {
    const fd = openSync(path, "r");
    try {
      const file = sourceOf(fd);
      if (mayBeStray && file.size > LARGE_BYTES) await formatOf(file.read(0, HEAD_BYTES), path);
      return sha256OfSource(file);
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    return void reasonFor(error);
  }
}

/** A file's own hash. For several, the hash of their hashes, sorted, one a line; for a catalogue, their sum. */
export async function hashOf(source: string, { pipes }: RunOptions = {}): Promise<Hash> {
  const listed = listSources([source], { pipes });
  const entries = listed.filter(({ catalogue }) => !catalogue);
  const byFile = new Map<string, string | undefined>();
  for (const { file, beats, zipped, piped, named, container } of entries) {
    // A work in an archive is vouched for by the archive's hash.
    for (const path of zipped ? [zipped.archive] : beats ? [file, beats] : [file]) {
      if (byFile.has(path)) continue;
      const mayBeStray = !(named || zipped || container);
      byFile.set(path, piped ? sha256Of(piped) : await hashOfFile(path, mayBeStray));
    }
  }
  const hashes = [...byFile.values()].filter((hash) => hash !== undefined);
  const isOneFile =
    entries.length === listed.length &&
    (entries[0]!.named ? entries.length === 1 : byFile.size === 1 && entries[0]!.zipped);
  if (isOneFile && hashes[0]) return { sha256: hashes[0] };
  return withCatalogues(listed, async (catalogues) => {
    const { hashSum, files } = catalogues[0]?.contents ?? {};
    if (hashSum && listed.length === 1 && !listed[0]!.only) return { sha256: hashSum, files };
    for (const catalogue of catalogues)
      for (const { sha256 } of catalogue.files()) hashes.push(sha256);
    const lines = hashes.sort().map((hash) => `${hash}\n`);
    return { sha256: sha256Of(lines.join("")), files: lines.length };
  });
}
