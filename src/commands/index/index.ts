// `index`: brings a saved catalogue up to date with some SOURCEs.

import { isDeepStrictEqual } from "node:util";
import { serialize } from "node:v8";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import type { Label } from "../../catalogue/collection.ts";
import { withWriter } from "../../catalogue/open.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { SeedIndex } from "../../catalogue/seed-index.ts";
import type { FileEntry } from "../../catalogue/tables.ts";
import type { Writer } from "../../catalogue/writer.ts";
import type { Method } from "../../match/method.ts";
import { withEntries } from "../../sources/catalogues.ts";
import type { Entry } from "../../sources/entry.ts";
import { listSources } from "../../sources/listing.ts";
import { SkipLog } from "../../sources/skip-log.ts";
import { streamJobs } from "../../threads/pool.ts";
import { chosenMethod } from "../method.ts";
import type { MetadataRow } from "./metadata.ts";
import { readForIndex, stampOfEntry } from "./read-for-index.ts";

export interface IndexOptions extends RunOptions {
  /** The catalogue's folder. It is made if it does not exist. */
  readonly to: string;
  /** A CSV file with a column `file`, and any of `title`, `artist` and `year`. */
  readonly metadata?: string;
  /** Also keep what this method prepares of each work, so that scans with it need not. */
  readonly method?: "siamese" | Method;
  /** For `siamese`: a file that `train siamese` wrote, in place of the model that ships. */
  readonly model?: string;
}

/** Counts of works, but for `skipped`, which also counts files. */
export interface Indexed {
  added: number;
  updated: number;
  unchanged: number;
  skipped: number;
  /** The catalogue's total. */
  works: number;
}

/** Commits double in size from this many works, so a killed run loses at most half of what it did. */
const FIRST_COMMIT_WORKS = 256;
const MOST_COMMIT_BYTES = 2 ** 28;

type Taken = Awaited<ReturnType<ReturnType<typeof readForIndex>>>;

/** A file to be read, as the catalogue knew it and as it is now. */
interface Stale {
  readonly entry: Entry;
  readonly stamp: string;
  readonly known?: FileEntry;
}

function isCurrent({ entry, stamp, known }: Stale): boolean {
  if (known?.stamp !== stamp) return false;
  return !known.pieces || !!entry.pieces?.every((piece) => known.pieces!.includes(piece));
}

/** A file that is read again keeps the pieces that were asked for before. */
function toRead({ entry, known }: Stale): Entry {
  const all = !entry.pieces || (known && !known.pieces);
  const pieces = all
    ? undefined
    : [...new Set([...(known?.pieces ?? []), ...entry.pieces!])].sort((a, b) => a - b);
  return { ...entry, id: entry.file, pieces };
}

function replaceFile(
  writer: Writer,
  stale: Stale,
  { works, sha256 }: Taken,
  counts: Indexed,
): void {
  const { entry, stamp, known } = stale;
  const old = new Map(known?.works.map((work) => [writer.label(work).id, work]));
  const numbers = works.map(({ label, record, seeds }) => {
    const before = old.get(label.id);
    if (before === undefined) {
      counts.added++;
      return writer.addWork(label, record, seeds);
    }
    const mayBeSame = sha256 === known!.sha256 || works.length > 1;
    if (mayBeSame && !Buffer.compare(record, writer.record(before))) {
      counts.unchanged++;
      old.delete(label.id);
      return before;
    }
    counts.updated++;
    const metadata = label.metadata ?? writer.label(before).metadata;
    return writer.addWork({ ...label, metadata }, record, seeds);
  });
  for (const work of old.values()) writer.removeWork(work);
  writer.putFile(
    { file: entry.file, stamp, sha256, pieces: toRead(stale).pieces, works: numbers },
    !known,
  );
}

async function takeFiles(writer: Writer, listed: Entry[], counts: Indexed, options: RunOptions) {
  const skips = new SkipLog(listed, options);
  const look = (entry: Entry) => ({
    entry,
    stamp: stampOfEntry(entry),
    known: writer.file(entry.file),
  });
  const changed = listed.filter((entry) => {
    if (entry.catalogue) return true;
    const stale = look(entry);
    if (!isCurrent(stale)) return true;
    counts.unchanged += skips.count(entry, { works: stale.known!.works, skipped: [] }).length;
    return false;
  });
  const start = writer.contents.nextWork;
  await withEntries(changed, async (entries) => {
    const underWay = new Map<number, Stale>();
    const at = (i: number) => toRead(underWay.set(i, look(entries.at(i)!)).get(i)!);
    const take = (taken: Taken, i: number) => {
      const stale = underWay.get(i)!;
      underWay.delete(i);
      // A file that can no longer be read keeps the works that it had.
      if (!skips.count(stale.entry, taken).length) return;
      if (!writer.hasRoomFor(taken.works)) writer.commit();
      replaceFile(writer, stale, taken, counts);
      const { works, bytes } = writer.pending;
      const committed = writer.contents.nextWork - start - works;
      if (works >= Math.max(FIRST_COMMIT_WORKS, committed) || bytes > MOST_COMMIT_BYTES)
        writer.commit();
    };
    const jobs = { length: entries.length, at };
    await streamJobs(readForIndex, options.barlines, jobs, take, { ...options, stage: "Indexing" });
  });
  writer.commit();
  skips.finish();
}

/** Gives the works whose metadata changed. */
async function describeWorks(writer: Writer, rows: MetadataRow[], options: RunOptions) {
  const { matchRows } = await import("./metadata.ts");
  function* labels(): Generator<[number, Label]> {
    for (const work of new SeedIndex(writer.segments).numbers()) yield [work, writer.label(work)];
  }
  return [...matchRows(rows, labels(), options)].flatMap(([work, given]) => {
    const { metadata = {} } = writer.label(work);
    if (isDeepStrictEqual(metadata, { ...metadata, ...given })) return [];
    writer.describe(work, { ...metadata, ...given });
    return work;
  });
}

const PREPARED_A_COMMIT = 1000;

async function keepPrepared(writer: Writer, method: Method, { onProgress }: RunOptions) {
  const works = new SeedIndex(writer.segments)
    .numbers()
    .filter((work) => !writer.prepared(method.key!, work));
  for (const [i, work] of works.entries()) {
    writer.keepPrepared(
      method.key!,
      work,
      serialize(await method.prepare(unpackSong(writer.record(work)))),
    );
    if ((i + 1) % PREPARED_A_COMMIT === 0) writer.commit();
    onProgress?.({ stage: `Preparing for ${method.name}`, done: i + 1, total: works.length });
  }
}

/** Adds the new works of some SOURCEs to a catalogue, and replaces the changed ones. */
export async function index(sources: readonly string[], given: IndexOptions): Promise<Indexed> {
  const { to, barlines = "auto" } = given;
  const method = await chosenMethod(given);
  if (typeof method === "string") throw new InputError(`a catalogue keeps nothing for ${method}`);
  if (method && !method.key) throw new InputError(`a catalogue keeps nothing for ${method.name}`);
  const counts = { added: 0, updated: 0, unchanged: 0, skipped: 0, works: 0 };
  const options: RunOptions = {
    ...given,
    onSkip(skipped) {
      counts.skipped++;
      given.onSkip?.(skipped);
    },
  };
  const rows =
    given.metadata && (await import("./metadata.ts")).readMetadata(given.metadata, options);
  // Metadata and a method's preparations can be added to a catalogue whose files are gone.
  const listed = sources.length || !(rows || method) ? listSources(sources, options) : [];
  const pipe = listed.find(({ piped }) => piped);
  if (pipe)
    throw new InputError(`${pipe.id}: a catalogue knows works by path, and a pipe has none`);
  return withWriter(to, { ...options, orCreate: listed.length > 0 }, async (writer) => {
    if (listed.length && writer.contents.barlines !== barlines) {
      throw new InputError(
        `${to}: it was made with --barlines ${writer.contents.barlines}; give that again`,
      );
    }
    const firstNew = writer.contents.nextWork;
    if (listed.length) await takeFiles(writer, listed, counts, options);
    const described = rows ? await describeWorks(writer, rows, options) : [];
    const relabelled = described.filter((work) => work < firstNew).length;
    if (method) await keepPrepared(writer, method, options);
    writer.finish();
    return {
      ...counts,
      updated: counts.updated + relabelled,
      unchanged: Math.max(counts.unchanged - relabelled, 0),
      works: writer.contents.works,
    };
  });
}
