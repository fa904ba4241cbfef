// Brings the works that another release made up to date, whether or not their files are still there.
import type { RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import type { FileEntry } from "../../catalogue/tables.ts";
import { hasOtherAnalysis, hasOtherReader, hasOtherReaders } from "../../catalogue/versions.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { storedEntry } from "../../sources/catalogues.ts";
import { listRemaining } from "../../sources/listing.ts";
import { type Indexed, type Pending, replaceFiles } from "./files.ts";
import { stampOfEntry } from "./read-for-index.ts";

function filesWhere(writer: Writer, test: (file: FileEntry) => boolean): FileEntry[] {
  const files: FileEntry[] = [];
  for (const file of writer.files()) if (test(file)) files.push(file);
  return files;
}

/** Only the very file that was indexed is read again, since nobody has asked for other music. */
async function readAgain(writer: Writer, counts: Indexed, options: RunOptions): Promise<void> {
  const outdated = filesWhere(writer, hasOtherReader);
  const remaining = listRemaining(outdated.map(({ file }) => file));
  const isAnnotated = ({ works }: FileEntry) =>
    unpackSong(writer.record(works[0]!)).grid.origin === "annotation";
  const files = outdated.flatMap((known): Pending[] => {
    const entry = remaining.get(known.file);
    if (!entry || (!(entry.beats ?? entry.zipped?.beats) && isAnnotated(known))) return [];
    return [{ entry: { ...entry, pieces: known.pieces }, stamp: stampOfEntry(entry), known }];
  });
  await replaceFiles(writer, files, ({ known }, { sha256 }) => sha256 === known!.sha256, counts, {
    ...options,
    stage: "Reading again",
  });
}

async function analyseAgain(writer: Writer, counts: Indexed, options: RunOptions): Promise<void> {
  const outdated = filesWhere(writer, hasOtherAnalysis);
  const at = (i: number): Pending => {
    const known = outdated[i]!;
    const entry = { ...storedEntry(writer, known.file, known), pieces: known.pieces };
    return { entry, stamp: known.stamp, known };
  };
  await replaceFiles(writer, { length: outdated.length, at }, () => true, counts, {
    ...options,
    stage: "Analysing again",
  });
}

/** Each file records what made it, so a run that is killed goes on where it stopped. */
export async function bringUpToDate(
  writer: Writer,
  counts: Indexed,
  options: RunOptions,
): Promise<void> {
  if (!hasOtherReaders(writer.contents) && !hasOtherAnalysis(writer.contents)) return;
  await readAgain(writer, counts, options);
  await analyseAgain(writer, counts, options);
  writer.markUpToDate();
  writer.commit();
}
