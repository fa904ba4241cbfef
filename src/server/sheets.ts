// A sheet that is uploaded among songs gives their titles, artists and years, as `index --metadata` would.
import { closeSync, openSync } from "node:fs";
import { sep } from "node:path";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import type { StoredLabel } from "../catalogue/tables.ts";
import { complaining, describeWorks, readSheet } from "../commands/index/metadata.ts";
import type { Complain, Sheet } from "../commands/index/sheet.ts";
import { unpack } from "../formats/archive.ts";
import { isNamedAsSheet } from "../formats/extensions.ts";
import { sourceOf } from "../sources/bytes.ts";
import type { Entry } from "../sources/entry.ts";
import { type ListOptions, listSources } from "../sources/listing.ts";
import { loadEntry } from "../sources/load.ts";
import { filesIn } from "../sources/works.ts";

/** A table of music gives its rows, and a sheet nothing. */
async function isSheet(entry: Entry): Promise<boolean> {
  if (!isNamedAsSheet(entry.id)) return false;
  for await (const _ of filesIn([entry])) return false;
  return true;
}

async function unzipped({ archive, member }: NonNullable<Entry["zipped"]>): Promise<Uint8Array> {
  const file = openSync(archive, "r");
  return unpack(sourceOf(file), member).finally(() => closeSync(file));
}

/** All sorts of tables lie among music, so one that is no sheet is named only if none is. */
async function sheetsIn(listed: readonly Entry[], options: RunOptions) {
  const sheets: Sheet[] = [];
  let fault: string | undefined;
  for (const entry of listed) {
    if (!(await isSheet(entry))) continue;
    try {
      const { file: path, zipped } = entry;
      const bytes = zipped && (await unzipped(zipped));
      const complaints: Parameters<Complain>[] = [];
      const sheet = readSheet(path, undefined, (...complaint) => complaints.push(complaint), bytes);
      if (!sheet.rows.some(({ values }) => values.title || values.artist || values.year))
        throw new InputError(`${path}: it gives no title, artist or year`);
      for (const complaint of complaints) complaining(path, options)(...complaint);
      sheets.push(sheet);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      fault ??= error.message;
    }
  }
  if (fault && !sheets.length) options.onNotice?.(`No years were taken from ${fault}.`);
  return sheets;
}

/** Every work, even one that will be skipped, with the entry that was listed for it. */
async function worksIn(listed: readonly Entry[]) {
  const works: { root: Entry; label: StoredLabel }[] = [];
  for (const root of listed) {
    for await (const entry of filesIn([root])) {
      const loaded = await loadEntry(entry, { barlines: "file" });
      const ids = [...loaded.works.map(({ id }) => id), ...loaded.skipped.map(({ work }) => work)];
      for (const id of new Set(ids))
        works.push({
          root,
          label: { id: entry.file + id.slice(entry.id.length), file: entry.file },
        });
    }
  }
  return works;
}

function attach(root: Entry, { id, file, statements }: StoredLabel): void {
  const said = { [id.slice(file.length)]: { statements } };
  const { container } = root;
  if (container) {
    const end = file.slice(root.file.length);
    container.metadata ??= {};
    container.metadata[end] = Object.assign(container.metadata[end] ?? {}, said);
  } else root.metadata = Object.assign(root.metadata ?? {}, said);
}

/** What the sheets among some SOURCEs say of their works. Only the uploads in `folder` are read. */
export async function describedIn(
  sources: readonly string[] = [],
  folder: string,
  options: RunOptions,
): Promise<ListOptions["described"]> {
  if (!sources[0]?.startsWith(folder + sep)) return undefined;
  const listed = listSources(sources, { column: options.column });
  const sheets = await sheetsIn(listed, options);
  if (!sheets.length) return undefined;
  const works = await worksIn(listed);
  const labels = {
    worksFrom: () => Uint32Array.from(works.keys()),
    storedLabel: (work: number) => works[work]!.label,
    putLabel: (work: number, label: StoredLabel) => Object.assign(works[work]!, { label }),
  };
  for (const sheet of sheets) describeWorks(labels, sheet, complaining(sheet.file, options));
  for (const { root, label } of works) if (label.statements) attach(root, label);
  return new Map(listed.map(({ file, metadata, container }) => [file, { metadata, container }]));
}
