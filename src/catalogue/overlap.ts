// A file that several SOURCEs hold gives its works once, so that no count or chance is inflated.
import type { Entry } from "./sources.ts";
import type { Saved } from "./store/saved.ts";

const labelled = (saved: Saved, works: readonly number[]) =>
  works.map((work) => ({ work, ...saved.label(work) }));

/** The file on disk may be newer, so it is the one that is read, with the catalogue's metadata. */
function yieldToFile(saved: Saved, entry: Entry): void {
  for (const { work, id, metadata } of labelled(saved, saved.worksOfFile(entry.file))) {
    const end = id.slice(entry.file.length);
    if (entry.pieces && !entry.pieces.includes(Number(end.slice(1) || 1))) continue;
    saved.leaveOut(work);
    if (metadata) entry.metadata = { [end]: metadata, ...entry.metadata };
  }
}

/** Catalogues from two machines may have different music at one path, and then both stay. */
function yieldToEarlier(saved: Saved, earlier: Saved): void {
  for (const [ours, theirs] of saved.filesAlsoIn(earlier)) {
    if (ours.sha256 !== theirs.sha256) continue;
    const held = new Map(labelled(earlier, theirs.works).map((each) => [each.id, each]));
    for (const { work, id, metadata } of labelled(saved, ours.works)) {
      const twin = held.get(id);
      if (twin && metadata && !twin.metadata) earlier.leaveOut(twin.work);
      else if (twin) saved.leaveOut(work);
    }
  }
}

/** `catalogues` are those among `listed`, in their order. */
export function leaveOutRepeats(listed: readonly Entry[], catalogues: readonly Saved[]): void {
  const named = listed.filter(({ catalogue }) => catalogue);
  for (const [i, saved] of catalogues.entries()) {
    for (const file of named[i]!.without ?? []) {
      for (const work of saved.worksOfFile(file)) saved.leaveOut(work);
    }
    for (const entry of listed) if (!entry.catalogue) yieldToFile(saved, entry);
    for (const earlier of catalogues.slice(0, i)) yieldToEarlier(saved, earlier);
  }
}
