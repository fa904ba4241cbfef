// Several workers may serve one shard, each from a copy of its own. The copies must be equal.
import { createHash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isCatalogue, stampOf } from "../../catalogue/folder.ts";
import { sha256Of } from "../../files/hash.ts";
import { machine } from "../../files/owner.ts";
import { bytesOf } from "../../sources/bytes.ts";
import { withCatalogues } from "../../sources/catalogues.ts";
import { listSources } from "../../sources/listing.ts";
import { filesIn } from "../../sources/works.ts";
import { FILES_AT_ONCE } from "./connection.ts";

/** The same for all workers that read the very same files, which agree even during an update. */
export function copyOf(shard: string): string {
  const { dev, ino } = existsSync(shard) ? statSync(shard) : { dev: 0, ino: 0 };
  const path = ino ? realpathSync.native(shard) : resolve(shard);
  return sha256Of([machine(), dev, ino, path].join()).slice(0, 32);
}

const known = new Map<string, { stamp: string; digest: string }>();

/** Equal for copies that give equal answers. A catalogue's is kept until it changes. */
export async function digestOf(shard: string): Promise<string> {
  const stamp = isCatalogue(shard) && stampOf(shard);
  if (stamp === known.get(shard)?.stamp) return known.get(shard)!.digest;
  const hash = createHash("sha256");
  const listed = listSources([shard]);
  let files = 0;
  for await (const entry of filesIn(listed.filter(({ catalogue }) => !catalogue))) {
    const bytes = await bytesOf(entry).catch(() => "");
    hash.update(JSON.stringify([entry.id, entry.pieces, sha256Of(bytes)]));
    if (++files % FILES_AT_ONCE === 0) await setImmediate();
  }
  await withCatalogues(listed, async (catalogues) => {
    for (const catalogue of catalogues) {
      for (const { sha256, works } of catalogue.files()) {
        hash.update(JSON.stringify([sha256, works.map((work) => catalogue.label(work))]));
        if (++files % FILES_AT_ONCE === 0) await setImmediate();
      }
    }
  });
  const digest = hash.digest("hex");
  if (stamp) known.set(shard, { stamp, digest });
  return digest;
}
