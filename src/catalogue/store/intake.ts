// Reads a file for a catalogue, on any thread.

import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import type { Barlines } from "../../music/barlines/index.ts";
import { reasonFor } from "../disk.ts";
import { eachWork } from "../load.ts";
import { shelveWork } from "../search/shelf.ts";
import type { Entry } from "../sources.ts";

/** Changes whenever the entry's content may have. It costs no more than looking at its file. */
export function stampOfEntry({ file, beats, zipped, stored }: Entry): string {
  if (stored) return stored.sha256;
  if (zipped)
    return [zipped.member, zipped.beats].map((each) => each && `${each.bytes} ${each.crc}`).join();
  const stamp = (path: string) => {
    try {
      const { size, mtimeMs, ctimeMs } = statSync(path);
      return `${size} ${mtimeMs} ${ctimeMs}`;
    } catch (error) {
      // Reading it will fail too, and report why.
      return reasonFor(error);
    }
  };
  return [stamp(file), beats && stamp(beats)].join();
}

export const sha256Of = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

/** The task that gives an entry's works, ready for the shelf, and the hash of its bytes. */
export function takeIn(barlines: Barlines | undefined) {
  let sha256 = "";
  const load = eachWork(shelveWork(false), barlines, (bytes) => {
    sha256 = sha256Of(bytes);
  });
  return async (entry: Entry) => ({
    ...(await load(entry)),
    sha256: entry.stored?.sha256 ?? sha256,
  });
}
