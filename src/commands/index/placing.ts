// Puts a file's works into a catalogue, in place of those that it gave before. What sheets have
// said of a work stays with its music, wherever that now stands.
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { RunOptions } from "../../base/run.ts";
import { combined } from "../../catalogue/metadata.ts";
import { holdsSameSong } from "../../catalogue/record.ts";
import type { FileEntry, StoredLabel } from "../../catalogue/tables.ts";
import { variantPath, withoutMark } from "../../catalogue/variants.ts";
import { hasOtherAnalysis } from "../../catalogue/versions.ts";
import type { Writer } from "../../catalogue/writer.ts";
import type { Entry } from "../../sources/entry.ts";
import { Moves } from "./moves.ts";
import type { ReadFile } from "./read-for-index.ts";
import { inherits, predecessors, songKey, type Tune } from "./succession.ts";

/** Counts of works, but for `skipped`, which also counts files. */
export interface Indexed {
  added: number;
  updated: number;
  unchanged: number;
  skipped: number;
  /** The catalogue's total. */
  works: number;
}

interface Held extends Tune {
  readonly work: number;
  readonly label: StoredLabel;
}

/** A file's path from the folder or archive that was indexed, if one was. */
export function nameOf({ id, source, stored }: Entry): string | undefined {
  if (stored) return stored.name;
  const above = source.replace(/[\\/]+$/, "");
  const below = id.startsWith(above) ? id.slice(above.length) : "";
  return source && /^[\\/#]/.test(below) ? basename(resolve(source)) + below : undefined;
}

/** What a work takes over from its earlier self. */
function inherited({ label, end: was }: Held, end: string) {
  const { statements, formerly = was } = label;
  return { statements, formerly: statements && formerly !== end ? formerly : undefined };
}

const isEqual = (a: StoredLabel, b: StoredLabel) =>
  isDeepStrictEqual(
    ...([a, b].map((each) => JSON.parse(JSON.stringify(each))) as [object, object]),
  );

export class Placing {
  readonly #writer: Writer;
  readonly #counts: Indexed;
  readonly #firstNew: number;
  readonly #moves: Moves;
  /** Described music that has left its file, and the work that took its statements meanwhile. */
  readonly #departed = new Map<string, { label: StoredLabel; successor?: number }>();
  readonly #variants: string[] = [];

  constructor(writer: Writer, counts: Indexed) {
    this.#writer = writer;
    this.#counts = counts;
    this.#firstNew = writer.contents.nextWork;
    this.#moves = new Moves(writer);
  }

  #heldIn(entry: FileEntry | undefined): Held[] {
    return (entry?.works ?? []).map((work) => {
      const label = this.#writer.storedLabel(work);
      const record = this.#writer.record(work);
      return { work, label, record, end: label.id.slice(label.file.length) };
    });
  }

  /** Another catalogue's file never replaces other music, and one that is kept beside it stays there. */
  #pathFor({ file, stored }: Entry, sha256: string): string {
    const plain = stored ? withoutMark(file) : file;
    const known = this.#writer.currentFile(plain);
    if (known?.sha256 === sha256) return plain;
    if (!known && plain === file) return file;
    const variant = variantPath(file, sha256);
    if (this.#writer.currentFile(variant)) return variant;
    if (stored) this.#variants.push(variant);
    return stored ? variant : file;
  }

  /** `entry.pieces` are those that were read. */
  async put(entry: Entry, stamp: string, { works, sha256, versions }: ReadFile): Promise<void> {
    const [writer, counts] = [this.#writer, this.#counts];
    const file = this.#pathFor(entry, sha256);
    const known = writer.currentFile(file);
    const mayHaveMoved =
      known?.sha256 !== sha256 && !entry.stored && !entry.pieces && this.#firstNew > 0;
    const origin = mayHaveMoved ? this.#moves.originOf(file, sha256, !known) : undefined;
    const former = origin ?? known;
    const isSameFile = sha256 === former?.sha256;
    const olds = this.#heldIn(former);
    const tunes = works.map((each) => ({ ...each, end: each.id.slice(entry.file.length) }));
    const before = predecessors(tunes, olds, isSameFile);
    const given = new Map(entry.stored?.works.map((each) => [each.id, each]));
    const strangers = new Set<Held>();
    for (const [i, old] of isSameFile ? [] : before.entries())
      if (old?.label.statements && !(await inherits(tunes[i]!, old))) strangers.add(old);

    const numbers = tunes.map(({ id, end, own, statements: told, ...indexed }, i) => {
      const { record } = indexed;
      const old = before[i];
      const isHeir = old && !strangers.has(old);
      const { statements, formerly } = isHeir ? inherited(old, end) : { ...given.get(id) };
      const brought = given.get(id)?.statements ?? told;
      const label = {
        id: file + end,
        file,
        own,
        statements: combined(statements, brought),
        formerly,
      };
      const isSame = old && holdsSameSong(record, old.record);
      // Another analysis may have given the same song other seeds.
      if (old && isSame && !hasOtherAnalysis(former!)) {
        const isUnchanged = isEqual(label, old.label) && (isSameFile || tunes.length > 1);
        counts[isUnchanged ? "unchanged" : "updated"]++;
        if (!isUnchanged) writer.putLabel(old.work, label);
        return old.work;
      }
      counts[old ? "updated" : "added"]++;
      const work = writer.addWork(label, indexed);
      if (isSame) writer.handOnPrepared(old.work, work);
      else if (old && !isSameFile) this.#depart(old, isHeir ? work : undefined);
      if (old) writer.removeWork(old.work);
      return work;
    });

    const followed = new Set(before);
    const overwritten = origin ? this.#heldIn(known) : [];
    for (const old of [...olds.filter((each) => !followed.has(each)), ...overwritten]) {
      // Another catalogue may hold fewer of the same file's tunes.
      if (entry.stored) numbers.push(old.work);
      else {
        this.#depart(old);
        writer.removeWork(old.work);
      }
    }
    if (origin) writer.putFile({ ...origin, works: [] }, origin);
    const name = known?.name ?? nameOf(entry);
    const { pieces } = entry;
    writer.putFile({ file, name, stamp, sha256, ...versions, pieces, works: numbers }, known);
  }

  #depart({ label, record }: Held, successor?: number): void {
    if (label.statements) this.#departed.set(songKey(record), { label, successor });
  }

  async #joinChanged(before: FileEntry, after: FileEntry): Promise<void> {
    const [olds, tunes] = [this.#heldIn(before), this.#heldIn(after)];
    for (const [i, old] of predecessors(tunes, olds, false).entries()) {
      if (!old) continue;
      const { work, label, end } = tunes[i]!;
      if (await inherits(tunes[i]!, old))
        this.#writer.putLabel(work, { ...label, ...inherited(old, end) });
      else this.#depart(old);
      this.#counts.added--;
      this.#counts.updated++;
    }
    for (const { work } of olds) this.#writer.removeWork(work);
    this.#writer.putFile({ ...before, works: [] }, before);
  }

  /** Files may have swapped their names, or a tune may have gone to another book. */
  #followDeparted({ onNotice }: RunOptions): void {
    const writer = this.#writer;
    const lost = new Set(
      [...this.#departed.values()].flatMap((each) =>
        each.successor === undefined ? each.label : [],
      ),
    );
    const statements = new Map<number, StoredLabel["statements"]>();
    for (const work of writer.worksFrom(this.#firstNew)) {
      const { label, successor } = this.#departed.get(songKey(writer.record(work))) ?? {};
      if (!label) continue;
      lost.delete(label);
      if (successor !== undefined && !statements.has(successor))
        statements.set(successor, undefined);
      statements.set(work, label.statements);
    }
    for (const [work, said] of statements)
      writer.putLabel(work, { ...writer.storedLabel(work), statements: said });
    const [first] = lost;
    if (first)
      onNotice?.(
        `Works whose music has gone, with its metadata: ${lost.size}, such as ${first.id}`,
      );
  }

  /** Commits, and settles what could not be known before all files were read. */
  async finish(options: RunOptions): Promise<void> {
    const { onNotice } = options;
    this.#writer.commit();
    for (const [before, after] of this.#moves.changedOnTheWay())
      await this.#joinChanged(before, after);
    this.#writer.commit();
    if (this.#departed.size) this.#followDeparted(options);
    this.#writer.commit();
    if (this.#moves.count) onNotice?.(`Files that have moved: ${this.#moves.count}.`);
    if (this.#variants.length) {
      onNotice?.(
        `Paths that already held other music: ${this.#variants.length}. Both are kept, the new one as in ${this.#variants[0]}`,
      );
    }
  }
}
