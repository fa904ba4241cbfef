// Entries with each catalogue replaced by its files, which are read only when their turn comes.

import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { liesIn, splitId } from "../base/work-id.ts";
import { splitAddress } from "../catalogue/address.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import type { FileEntry } from "../catalogue/tables.ts";
import { hasOtherAnalysis, hasOtherReaders } from "../catalogue/versions.ts";
import type { Jobs } from "../threads/task.ts";
import type { Entry } from "./entry.ts";

/** The works or files that an end of their id names. `name` begins with a separator. */
export function namedBy(catalogue: Catalogue, name: string): FileEntry[] {
  const whole = catalogue.withId(name) ?? catalogue.withId(name.slice(1));
  if (whole) return [whole];
  const ends = [name, splitId(name).path];
  const found: FileEntry[] = [];
  for (const { file } of catalogue.files()) {
    const end = ends.find((each) => file.endsWith(each));
    const entry = end && catalogue.withId(file + name.slice(end.length));
    if (entry) found.push(entry);
  }
  return found;
}

function named(catalogue: Catalogue, path: string, name: string): FileEntry {
  const found = namedBy(catalogue, name);
  if (found.length === 1) return found[0]!;
  const fault = found.length
    ? `it names several works, such as ${found[0]!.file} and ${found[1]!.file}`
    : "the catalogue holds no such work";
  throw new InputError(`${path}${name}: ${fault}`);
}

/** Opens the catalogues among some entries for as long as `use` runs. LMDB is loaded only if there is one. */
export async function withCatalogues<T>(
  listed: readonly Entry[],
  use: (catalogue: Catalogue[]) => Promise<T>,
): Promise<T> {
  const opened = [];
  try {
    for (const { id, catalogue, only } of listed) {
      if (!catalogue) continue;
      const each = await (await import("../catalogue/open.ts")).openCatalogue(id);
      opened.push(each);
      if (only) each.catalogue.keepOnly(only.map((name) => named(each.catalogue, id, name)));
    }
    return await use(opened.map(({ catalogue }) => catalogue));
  } finally {
    await Promise.all(opened.map(({ close }) => close()));
  }
}

/** Like `withCatalogues`, but each catalogue leaves out the works that another SOURCE gives. */
export const withDistinct = <T>(
  listed: readonly Entry[],
  use: (catalogue: Catalogue[]) => Promise<T>,
): Promise<T> =>
  withCatalogues(listed, async (catalogues) => {
    if (catalogues.length) (await import("./overlap.ts")).leaveOutRepeats(listed, catalogues);
    return use(catalogues);
  });

/** Some works of one file in a catalogue. */
export function storedEntry(
  catalogue: Catalogue,
  source: string,
  { file, name, sha256, pieces, works, analysis, format, reader }: FileEntry,
): Entry {
  const { barlines } = catalogue.contents;
  const stored = works.map((work) => ({
    ...catalogue.storedLabel(work),
    record: catalogue.record(work),
  }));
  return {
    id: file,
    file,
    source,
    named: true,
    pieces,
    stored: { name, sha256, barlines, analysis, format, reader, works: stored },
  };
}

/** The entries of the works with these ids. A work that is named by its address gets that as its id. */
export async function storedEntriesOf(listed: readonly Entry[], ids: readonly string[]) {
  const paths = listed.filter(({ catalogue }) => catalogue).map(({ id }) => id);
  const addresses = paths.length ? ids.map(splitAddress) : [];
  return withDistinct(listed, async (catalogues) =>
    catalogues.flatMap((catalogue, i) =>
      ids.flatMap((id, n): Entry[] => {
        const address = addresses[n];
        const isHere = address?.catalogue === paths[i];
        const [file] = isHere ? namedBy(catalogue, address!.name) : [catalogue.withId(id)];
        if (!file) return [];
        const { stored, ...entry } = storedEntry(catalogue, id, file);
        const works = stored!.works.map((work) => (isHere ? { ...work, id } : work));
        return [{ ...entry, stored: { ...stored!, works } }];
      }),
    ),
  );
}

function* expanded(listed: readonly Entry[], catalogues: readonly Catalogue[]): Generator<Entry> {
  let next = 0;
  for (const entry of listed) {
    if (!entry.catalogue) {
      yield entry;
      continue;
    }
    const catalogue = catalogues[next++]!;
    for (const file of catalogue.files()) yield storedEntry(catalogue, entry.source, file);
  }
}

/** Says so if another release made a catalogue's works. */
export function noticeIfOutdated(
  { id }: Entry,
  { contents }: Catalogue,
  { onNotice }: RunOptions,
): void {
  const remedy = `To bring it up to date, run: reprise index --to ${id}`;
  if (hasOtherAnalysis(contents)) {
    onNotice?.(
      `${id} was made by another release, so its works are analysed again, which is slow. ${remedy}`,
    );
  } else if (hasOtherReaders(contents)) {
    onNotice?.(
      `${id} was made by another release, which read some files differently, and may have kept no chords or words; index --list marks them. ${remedy}`,
    );
  }
}

/** Tells what a catalogue could not read when it was made, unless another SOURCE gives that file. */
export function tellGaps(
  entry: Entry,
  catalogue: Catalogue,
  listed: readonly Entry[],
  { onSkip }: RunOptions,
  areWorksLoaded = false,
): void {
  const gaps = catalogue.gaps();
  if (!gaps.length) return;
  const elsewhere = listed.flatMap(({ file, catalogue }) => (catalogue ? [] : file));
  const given = new Set([...elsewhere, ...(entry.without ?? [])]);
  for (const { file, skipped, isHeld } of gaps) {
    if (liesIn(file, given)) continue;
    // A work that is loaded says for itself that it was read in part.
    for (const each of skipped) if (!(areWorksLoaded && isHeld && each.partial)) onSkip?.(each);
  }
}

/** The entries must be asked for in order. Of a container's, only the needed ones are given. */
export function withEntries<T>(
  listed: readonly Entry[],
  options: RunOptions,
  use: (entries: Jobs<Entry>) => Promise<T>,
  isNeeded: (entry: Entry) => boolean = () => true,
): Promise<T> {
  const containers = listed.filter(({ container }) => container).length;
  return withStored(listed, options, async (entries) => {
    if (!containers) return use(entries);
    const feed = new (await import("./feed.ts")).Feed(entries, containers, isNeeded);
    try {
      return await use(feed);
    } finally {
      await feed.close();
    }
  });
}

function withStored<T>(
  listed: readonly Entry[],
  options: RunOptions,
  use: (entries: Jobs<Entry>) => Promise<T>,
): Promise<T> {
  if (!listed.some(({ catalogue }) => catalogue)) return use(listed);
  return withDistinct(listed, async (catalogues) => {
    for (const [i, entry] of listed.filter(({ catalogue }) => catalogue).entries()) {
      noticeIfOutdated(entry, catalogues[i]!, options);
      tellGaps(entry, catalogues[i]!, listed, options, true);
    }
    const length = catalogues.reduce((sum, { fileCount }) => sum + fileCount - 1, listed.length);
    const entries = expanded(listed, catalogues);
    try {
      return await use({ length, at: () => entries.next().value });
    } finally {
      entries.return(undefined);
    }
  });
}
