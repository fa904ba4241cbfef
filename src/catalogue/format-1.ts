// Turns what format 1 stored into today's form. Whatever a later format stored passes through unchanged.
import { MOTION } from "../match/prepare/habits.ts";
import type { Values } from "./metadata.ts";
import { unpackSong } from "./record.ts";
import type { Contents, FileEntry, StoredLabel } from "./tables.ts";
import type { CommonVersions } from "./versions.ts";

/** It did not record them, and had only these. */
const VERSIONS: CommonVersions = {
  analysis: 1,
  readers: { midi: 1, musicxml: 1, abc: 1, kern: 1 },
};

export const contentsToday = (stored: Contents): Contents => ({ ...VERSIONS, ...stored });

/** It kept what sheets had said as one, without their names. */
export const labelToday = ({
  metadata,
  ...label
}: StoredLabel & { metadata?: Values }): StoredLabel =>
  metadata ? { ...label, statements: [{ sheet: "", time: 0, values: metadata }] } : label;

export function fileToday(stored: FileEntry, recordOf: (work: number) => Uint8Array): FileEntry {
  if (stored.format !== undefined) return stored;
  const { format } = unpackSong(recordOf(stored.works[0]!)).piece;
  return { ...stored, format, analysis: VERSIONS.analysis, reader: VERSIONS.readers[format]! };
}

/** A segment's head had sizes and years alone. Its works are of an earlier analysis, and so never searched. */
export function headToday(stored: Uint8Array, works: number): Uint8Array {
  if (stored.length !== 6 * works) return stored;
  const head = new Uint8Array((10 + MOTION.length) * works);
  head.set(stored.subarray(0, 4 * works));
  head.set(stored.subarray(4 * works), 8 * works);
  return head;
}
