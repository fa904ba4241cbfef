// A file that several SOURCEs hold gives its works once, so that no count or chance is inflated.

import { pieceNumber, stepsTo } from "../base/work-id.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import { combined } from "../catalogue/metadata.ts";
import { Selection } from "./containers/selection.ts";
import type { Entry } from "./entry.ts";

const labelled = (catalogue: Catalogue, works: readonly number[]) =>
  works.map((work) => ({ work, ...catalogue.storedLabel(work) }));

/** By which to tell whether a file still holds the work. A thread is sent the whole buffer that bytes lie in. */
const recordOf = (catalogue: Catalogue, work: number) => new Uint8Array(catalogue.record(work));

/** The file on disk may be newer, so it is the one that is read, with the catalogue's metadata. */
function yieldToFile(catalogue: Catalogue, entry: Entry): void {
  for (const { work, id, own, statements } of labelled(
    catalogue,
    catalogue.worksOfFile(entry.file),
  )) {
    const end = id.slice(entry.file.length);
    if (entry.pieces && !entry.pieces.includes(pieceNumber({ id, file: entry.file }))) continue;
    catalogue.leaveOut(work);
    if (statements)
      entry.metadata = {
        [end]: { own, statements, record: recordOf(catalogue, work) },
        ...entry.metadata,
      };
  }
}

/** The same for the files and rows of containers, which are not known before they are read. */
function yieldToContainers(catalogue: Catalogue, entries: readonly Entry[]): void {
  const containers = new Map(
    entries.flatMap(({ file, container }) =>
      container ? [[file, { container, selection: new Selection(container.only) }]] : [],
    ),
  );
  if (!containers.size) return;
  for (const { file, works } of catalogue.files()) {
    const outer = stepsTo(file).find((step) => containers.has(step));
    if (!outer) continue;
    const { container, selection } = containers.get(outer)!;
    for (const { work, id, own, statements } of labelled(catalogue, works)) {
      if (!selection.covers(id.slice(outer.length))) continue;
      catalogue.leaveOut(work);
      if (!statements) continue;
      const end = file.slice(outer.length);
      container.metadata ??= {};
      container.metadata[end] = {
        [id.slice(file.length)]: { own, statements, record: recordOf(catalogue, work) },
        ...container.metadata[end],
      };
    }
  }
}

/** Catalogues from two machines may have different music at one path, and then both stay. */
function yieldToEarlier(catalogue: Catalogue, earlier: Catalogue): void {
  for (const [ours, theirs] of catalogue.filesAlsoIn(earlier)) {
    if (ours.sha256 !== theirs.sha256) {
      if (ours.works.length && theirs.works.length) catalogue.setApart(ours);
      continue;
    }
    const held = new Map(labelled(earlier, theirs.works).map((each) => [pieceNumber(each), each]));
    for (const { work, ...label } of labelled(catalogue, ours.works)) {
      const twin = held.get(pieceNumber(label));
      if (!twin) continue;
      catalogue.leaveOut(work);
      if (!label.statements) continue;
      const { work: kept, ...itsLabel } = twin;
      earlier.amend(kept, { ...itsLabel, statements: combined(twin.statements, label.statements) });
    }
  }
}

/** `catalogues` are those among `listed`, in their order. */
export function leaveOutRepeats(listed: readonly Entry[], catalogues: readonly Catalogue[]): void {
  const named = listed.filter(({ catalogue }) => catalogue);
  for (const [i, catalogue] of catalogues.entries()) {
    for (const file of named[i]!.without ?? []) {
      for (const work of catalogue.worksOfFile(file)) catalogue.leaveOut(work);
    }
    for (const entry of listed)
      if (!entry.catalogue && !entry.container) yieldToFile(catalogue, entry);
    yieldToContainers(catalogue, listed);
    for (const earlier of catalogues.slice(0, i)) yieldToEarlier(catalogue, earlier);
  }
}
