// Lists the works of a catalogue, and removes some.

import { resolve, sep } from "node:path";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { pieceNumber } from "../../base/work-id.ts";
import type { Metadata } from "../../catalogue/collection.ts";
import { isCatalogue } from "../../catalogue/folder.ts";
import { openCatalogue, withWriter } from "../../catalogue/open.ts";
import { hasOtherReader } from "../../catalogue/versions.ts";
import { formerPath } from "../../files/paths.ts";

export interface Listed extends Metadata {
  readonly work: string;
  /** Of the file that it came from. */
  readonly sha256: string;
  /** An earlier release read it, so it may lack chords, words and mended notes until its file is indexed again. */
  readonly outdated?: true;
}

export async function listWorks(path: string): Promise<Listed[]> {
  if (!isCatalogue(path)) throw new InputError(`${path}: it is not a catalogue`);
  const { catalogue, close } = await openCatalogue(path);
  try {
    const listed: Listed[] = [];
    for (const file of catalogue.files()) {
      const { works, sha256 } = file;
      for (const { id, metadata } of works.map((work) => catalogue.label(work))) {
        listed.push({
          work: id,
          ...metadata,
          sha256,
          ...(hasOtherReader(file) && { outdated: true }),
        });
      }
    }
    return listed;
  } finally {
    await close();
  }
}

export interface Removed {
  readonly removed: number;
  /** The catalogue's total. */
  readonly works: number;
}

export function removeWorks(
  paths: readonly string[],
  options: RunOptions & { readonly from: string },
): Promise<Removed> {
  const typed = new Map(paths.map((path) => [formerPath(resolve(path)), path]));
  const unused = new Set(typed.keys());
  const isNamed = (id: string) => {
    const above = [...id.matchAll(sep === "/" ? /\/|#\d+$/g : /[\\/]|#\d+$/g)].map(({ index }) =>
      id.slice(0, index || 1),
    );
    const names = [id, ...above].filter((name) => typed.has(name));
    for (const name of names) unused.delete(name);
    return names.length > 0;
  };
  return withWriter(options.from, options, async (writer) => {
    const before = writer.contents.works;
    for (const { file } of writer.gaps()) if (isNamed(file)) writer.putGaps({ file, skipped: [] });
    for (const entry of writer.files()) {
      const whole = isNamed(entry.file);
      const tunes = entry.works.map((work) => ({ work, id: writer.label(work).id }));
      const kept = tunes.filter(({ id }) => !(typed.has(id) && isNamed(id)) && !whole);
      if (kept.length === tunes.length) continue;
      const works = new Set(kept.map(({ work }) => work));
      for (const work of entry.works) if (!works.has(work)) writer.removeWork(work);
      const pieces = kept.map(({ id }) => pieceNumber({ id, file: entry.file }));
      writer.putFile({ ...entry, pieces, works: [...works] }, entry);
    }
    for (const name of unused) {
      throw new InputError(
        `${typed.get(name)}: ${options.from} holds no such work; nothing was removed`,
      );
    }
    writer.finish();
    return { removed: before - writer.contents.works, works: writer.contents.works };
  });
}
