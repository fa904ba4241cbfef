// `index`: brings a saved catalogue up to date with some SOURCEs.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { InputError, NothingReadError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { withWriter } from "../../catalogue/open.ts";
import { unpackSong } from "../../catalogue/record.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { isUrl } from "../../files/disk-errors.ts";
import type { Method } from "../../match/method.ts";
import { listSources } from "../../sources/listing.ts";
import { chosenMethod } from "../method.ts";
import { addFiles } from "./files.ts";
import { Unread } from "./gaps.ts";
import type { Indexed } from "./placing.ts";
import { bringUpToDate } from "./update.ts";

export interface IndexOptions extends RunOptions {
  /** The catalogue's folder. It is made if it does not exist. */
  readonly to: string;
  /** A CSV file with a column `file`, and others such as `title`, `artist` and `year`. */
  readonly metadata?: string;
  /** The column of `metadata` that names the works, where it has no column `file`. */
  readonly join?: string;
  /** Also keep what this method prepares of each work, so that scans with it need not. */
  readonly method?: "siamese" | Method;
  /** For `siamese`: a file that `train siamese` wrote, in place of the model that ships. */
  readonly model?: string;
}

async function sheetOf({ metadata, join: key }: IndexOptions, options: RunOptions) {
  if (metadata === undefined) {
    if (key !== undefined) throw new InputError("--join goes with --metadata");
    return undefined;
  }
  const { complaining, describeWorks, readSheet } = await import("./metadata.ts");
  const complain = complaining(metadata, options);
  const sheet = readSheet(metadata, key, complain);
  return (writer: Writer) => describeWorks(writer, sheet, complain);
}

const PREPARED_A_COMMIT = 1000;

async function keepPrepared(writer: Writer, method: Method, { onProgress }: RunOptions) {
  const works = writer.worksFrom(0).filter((work) => !writer.prepared(method.key!, work));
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

/** The SOURCEs with each URL replaced by its file, which the catalogue keeps, so that ids are paths. */
async function downloaded(sources: readonly string[], to: string, options: RunOptions) {
  const { download } = await import("../../sources/download/index.ts");
  return withWriter(to, { ...options, orCreate: true }, async () => {
    const paths: string[] = [];
    for (const source of sources)
      paths.push(isUrl(source) ? await download(source, join(to, "downloads"), options) : source);
    return paths;
  });
}

/** Adds the new works of some SOURCEs to a catalogue, and replaces the changed ones. */
export async function index(sources: readonly string[], given: IndexOptions): Promise<Indexed> {
  const { to, barlines = "auto" } = given;
  const method = await chosenMethod(given);
  if (typeof method === "string") throw new InputError(`a catalogue keeps nothing for ${method}`);
  if (method && !method.key) throw new InputError(`a catalogue keeps nothing for ${method.name}`);
  const counts = { added: 0, updated: 0, unchanged: 0, skipped: 0, works: 0 };
  const unread = new Set<string>();
  const options: RunOptions = {
    ...given,
    onSkip(skipped) {
      if (paths.includes(skipped.work)) unread.add(skipped.work);
      counts.skipped++;
      given.onSkip?.(skipped);
    },
  };
  const describe = await sheetOf(given, options);
  // A catalogue whose files are gone can still be described and brought up to date.
  const paths = sources.some(isUrl) ? await downloaded(sources, to, options) : sources;
  const gaps = new Unread();
  const listed = paths.length || !existsSync(to) ? listSources(paths, gaps.noting(options)) : [];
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
    try {
      if (listed.length) await addFiles(writer, listed, gaps, counts, options);
    } catch (error) {
      if (error instanceof NothingReadError) for (const path of paths) unread.add(path);
      throw error;
    } finally {
      for (const path of paths.filter((each, i) => isUrl(sources[i]!) && unread.has(each)))
        (await import("../../sources/download/index.ts")).distrust(path);
    }
    await bringUpToDate(writer, counts, options);
    const described = describe?.(writer) ?? [];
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
