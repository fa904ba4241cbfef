// Finds where a file was when it was last indexed.
import { existsSync } from "node:fs";
import { sep } from "node:path";
import { splitId, stepsTo } from "../../base/work-id.ts";
import type { FileEntry } from "../../catalogue/tables.ts";
import type { Writer } from "../../catalogue/writer.ts";
import { archiveAbove, isFile } from "../../files/paths.ts";
import { listRemaining } from "../../sources/listing.ts";

/** How many characters two paths end in alike, in whole steps. */
function sharedEnd(a: string, b: string): number {
  let [length, steps] = [0, 0];
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) {
    if ([sep, "/"].includes(a.at(-++length)!)) steps = length;
  }
  return steps;
}

export class Moves {
  count = 0;
  readonly #writer: Writer;
  /** The catalogue's files that are no longer in their place, by their hash. */
  readonly #vanished = new Map<string, string[]>();
  readonly #archives = new Map<string, ReadonlyMap<string, unknown>>();
  /** The folders that files have moved between. */
  readonly #folders = new Map<string, string>();
  readonly #taken = new Set<string>();
  /** The new files whose content came from nowhere. */
  readonly #new = new Set<string>();

  constructor(writer: Writer) {
    this.#writer = writer;
  }

  #isGone(file: string): boolean {
    if (existsSync(file) || isFile(splitId(file).path)) return false;
    const archive = archiveAbove(file);
    if (!archive) return true;
    if (!this.#archives.has(archive)) this.#archives.set(archive, listRemaining([archive]));
    return !stepsTo(file).some((step) => this.#archives.get(archive)!.has(step));
  }

  /** The vanished file with this content. Of several, the one whose path ends most like the new one. */
  originOf(file: string, sha256: string, isNew: boolean): FileEntry | undefined {
    if (isNew) this.#new.add(file);
    if (!this.#vanished.has(sha256)) {
      const paths = this.#writer.pathsWith(sha256);
      if (!paths.length) return undefined;
      this.#vanished.set(
        sha256,
        paths.filter((path) => this.#isGone(path)),
      );
    }
    const paths = this.#vanished.get(sha256)!;
    if (!paths.length) return undefined;
    const origin = paths.reduce((a, b) => (sharedEnd(b, file) > sharedEnd(a, file) ? b : a));
    paths.splice(paths.indexOf(origin), 1);
    const shared = sharedEnd(origin, file);
    if (shared) this.#folders.set(origin.slice(0, -shared), file.slice(0, -shared));
    this.#taken.add(origin);
    this.#new.delete(file);
    this.count++;
    return this.#writer.currentFile(origin);
  }

  /** The files that moved with their folder, and were changed too. */
  *changedOnTheWay(): Generator<[before: FileEntry, after: FileEntry]> {
    for (const [from, to] of this.#new.size ? this.#folders : []) {
      for (const before of [...this.#writer.filesBelow(from)]) {
        const path = to + before.file.slice(from.length);
        if (!this.#new.has(path) || this.#taken.has(before.file)) continue;
        if (!this.#isGone(before.file)) continue;
        this.#taken.add(before.file);
        this.#new.delete(path);
        this.count++;
        yield [before, this.#writer.file(path)!];
      }
    }
  }
}
