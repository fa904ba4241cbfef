// Reads a file for a catalogue, on any thread.

import { statSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { Barlines } from "../../base/run.ts";
import { indexSong } from "../../catalogue/indexed.ts";
import { ownMetadata } from "../../catalogue/metadata.ts";
import { ANALYSIS, type Format, READERS } from "../../catalogue/versions.ts";
import { reasonFor } from "../../files/disk-errors.ts";
import { sha256OfSource } from "../../files/hash.ts";
import type { Entry } from "../../sources/entry.ts";
import { eachWork, type Work } from "../../sources/load.ts";

/** Changes whenever the entry's content may have. It costs no more than looking at its file. */
export function stampOfEntry(entry: Entry): string {
  const { file, beats, zipped, stored, unpacked, described, fault } = entry;
  if (stored) return stored.sha256;
  if (fault) return fault;
  if (unpacked) {
    const told = crc32(JSON.stringify([unpacked.beats, described]));
    return `${unpacked.bytes.length} ${crc32(unpacked.bytes)} ${told}`;
  }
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

/** The task that gives an entry's works, ready for the collection, and the hash of its bytes. */
export function readForIndex(barlines: Barlines | undefined) {
  let sha256 = "";
  let format: Format = "midi";
  const reduce = (work: Work) => {
    format = work.song.piece.format;
    return {
      id: work.id,
      own: ownMetadata(work.song.piece),
      statements: work.statements,
      ...indexSong(work.song, { withBars: true }),
    };
  };
  const load = eachWork(reduce, { barlines, recordings: true, drumsAlone: true }, (content) => {
    sha256 = sha256OfSource(content);
  });
  return async (entry: Entry) => ({
    ...(await load(entry)),
    sha256: entry.stored?.sha256 ?? sha256,
    versions: { analysis: ANALYSIS, format, reader: entry.stored?.reader ?? READERS[format]! },
  });
}

export type ReadFile = Awaited<ReturnType<ReturnType<typeof readForIndex>>>;
