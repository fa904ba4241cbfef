// Brings the works that another release made up to date, whether or not their files are still there.
import type { RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import type { FileEntry } from "../../catalogue/tables.ts";
import { hasOtherAnalysis, hasOtherReader, hasOtherReaders } from "../../catalogue/versions.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { storedEntry, withEntries } from "../../sources/catalogues.ts";
import type { Entry } from "../../sources/entry.ts";
import { listRemaining } from "../../sources/listing.ts";
import { type Jobs, mapJobs } from "../../threads/task.ts";
import { type Pending, replaceFiles } from "./files.ts";
import type { Indexed } from "./placing.ts";
import { stampOfEntry } from "./read-for-index.ts";

function filesWhere(writer: Writer, test: (file: FileEntry) => boolean): FileEntry[] {
  const files: FileEntry[] = [];
  for (const file of writer.files()) if (test(file)) files.push(file);
  return files;
}

/** Only the very file that was indexed is read again, since nobody has asked for other music. */
async function readAgain(writer: Writer, counts: Indexed, options: RunOptions): Promise<void> {
  const outdated = filesWhere(writer, hasOtherReader);
  const byFile = new Map(outdated.map((known) => [known.file, known]));
  const remaining = [...listRemaining([...byFile.keys()]).values()];
  const isAnnotated = ({ works }: FileEntry) =>
    unpackSong(writer.record(works[0]!)).grid.origin === "annotation";
  const isNeeded = ({ file, container, beats, zipped, unpacked }: Entry) => {
    const known = byFile.get(file);
    if (!known) return !!container;
    return !!(beats ?? zipped?.beats ?? unpacked?.beats) || !isAnnotated(known);
  };
  const pending = (entry: Entry): Pending => {
    const known = byFile.get(entry.file)!;
    return { entry: { ...entry, pieces: known.pieces }, stamp: stampOfEntry(entry), known };
  };
  const replace = (entries: Jobs<Entry>) =>
    replaceFiles(
      writer,
      mapJobs(entries, pending),
      ({ known }, { sha256 }) => sha256 === known!.sha256,
      counts,
      { ...options, stage: "Reading again" },
    );
  await withEntries(remaining.filter(isNeeded), options, replace, isNeeded);
}

async function analyseAgain(writer: Writer, counts: Indexed, options: RunOptions): Promise<void> {
  const outdated = filesWhere(writer, hasOtherAnalysis);
  const at = (i: number): Pending => {
    const known = outdated[i]!;
    const entry = storedEntry(writer, known.file, known);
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
