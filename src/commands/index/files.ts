// Reads files into a catalogue, each in place of the works that it gave before.

import type { RunOptions } from "../../base/run.ts";
import type { FileEntry } from "../../catalogue/tables.ts";
import { hasOtherAnalysis, hasOtherReader } from "../../catalogue/versions.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { withEntries } from "../../sources/catalogues.ts";
import type { Entry } from "../../sources/entry.ts";
import { SkipLog } from "../../sources/skip-log.ts";
import { streamJobs } from "../../threads/pool.ts";
import { type Jobs, mapJobs } from "../../threads/task.ts";
import type { Unread } from "./gaps.ts";
import { type Indexed, nameOf, Placing } from "./placing.ts";
import { type ReadFile, readForIndex, stampOfEntry } from "./read-for-index.ts";

/** Commits double in size from this many works, so a killed run loses at most half of what it did. */
const FIRST_COMMIT_WORKS = 256;
const MOST_COMMIT_BYTES = 2 ** 28;

/** A file to be read, as it is now and as the catalogue knew it. */
export interface Pending {
  readonly entry: Entry;
  readonly stamp: string;
  readonly known?: FileEntry;
}

function isCurrent({ entry, stamp, known }: Pending): boolean {
  if (known?.stamp !== stamp || hasOtherAnalysis(known) || hasOtherReader(known)) return false;
  return !known.pieces || !!entry.pieces?.every((piece) => known.pieces!.includes(piece));
}

/** A file that is read again keeps the pieces that were asked for before. */
function toRead({ entry, known }: Pending): Entry {
  const all = !entry.pieces || (known && !known.pieces);
  const pieces = all
    ? undefined
    : [...new Set([...(known?.pieces ?? []), ...entry.pieces!])].sort((a, b) => a - b);
  return { ...entry, id: entry.file, pieces };
}

/** Reads files on all threads, and commits as it goes those that `accept` passes. */
export async function replaceFiles(
  writer: Writer,
  files: Jobs<Pending>,
  accept: (pending: Pending, read: ReadFile) => boolean,
  counts: Indexed,
  options: RunOptions & { readonly stage: string },
): Promise<void> {
  const start = writer.contents.nextWork;
  const placing = new Placing(writer, counts);
  const underWay = new Map<number, Pending>();
  const entries = mapJobs(files, (pending, i) => toRead(underWay.set(i, pending).get(i)!));
  const take = async (read: ReadFile, i: number) => {
    const pending = underWay.get(i)!;
    underWay.delete(i);
    // A file that can no longer be read keeps the works that it had.
    if (!accept(pending, read) || !read.works.length) return;
    if (!writer.hasRoomFor(read.works)) writer.commit();
    await placing.put({ ...pending.entry, pieces: toRead(pending).pieces }, pending.stamp, read);
    const { file, stored } = pending.entry;
    // A stored file cannot tell which of its pieces were unreadable.
    if (!stored || read.skipped.length)
      writer.putGaps({ file, skipped: read.skipped, isHeld: true });
    const { works, bytes } = writer.pending;
    const committed = writer.contents.nextWork - start - works;
    if (works >= Math.max(FIRST_COMMIT_WORKS, committed) || bytes > MOST_COMMIT_BYTES)
      writer.commit();
  };
  await streamJobs(readForIndex, writer.contents.barlines, entries, take, options);
  await placing.finish(options);
}

/** Reads those of the listed files that are new, or have changed. */
export async function addFiles(
  writer: Writer,
  listed: Entry[],
  unread: Unread,
  counts: Indexed,
  options: RunOptions,
): Promise<void> {
  writer.addContentKeys();
  const skips = new SkipLog(listed, options);
  const look = (entry: Entry): Pending => ({
    entry,
    stamp: stampOfEntry(entry),
    known: writer.file(entry.file),
  });
  const isNeeded = (entry: Entry) => {
    if (entry.catalogue || entry.container) return true;
    const pending = look(entry);
    if (!isCurrent(pending)) return true;
    const known = pending.known!;
    const name = known.name ?? nameOf(entry);
    if (name !== known.name) writer.putFile({ ...known, name }, known);
    counts.unchanged += skips.count(entry, { works: known.works, skipped: [] }).length;
    return false;
  };
  const replace = (entries: Jobs<Entry>) =>
    replaceFiles(
      writer,
      mapJobs(entries, look),
      ({ entry }, read) => {
        if (!read.works.length) unread.add(entry.file, read.skipped);
        return skips.count(entry, read).length > 0;
      },
      counts,
      { ...options, stage: "Indexing" },
    );
  await withEntries(listed.filter(isNeeded), unread.noting(options), replace, isNeeded);
  skips.finish();
  unread.store(writer, new Set(listed.map(({ source }) => source)));
}
