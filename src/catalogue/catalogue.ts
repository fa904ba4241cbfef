// A saved catalogue as a collection. Opening one reads its segments' heads; the rest is read on demand.

import { pieceNumber, splitId } from "../base/work-id.ts";
import type { Collection, Label } from "./collection.ts";
import { contentsToday, fileToday, headToday, labelToday } from "./format-1.ts";
import { metadataOf } from "./metadata.ts";
import { GONE, headIn, type Segment } from "./segment.ts";
import {
  type Contents,
  FILE_KEYS,
  type FileEntry,
  GAP_KEYS,
  type Gaps,
  KEY,
  type SegmentEntry,
  type StoredLabel,
  type Tables,
} from "./tables.ts";
import { variantPath, withoutMark } from "./variants.ts";

/** Keys are compared in runs of this many, and a stretch that one catalogue lacks is leapt over. */
const KEYS_AT_ONCE = 512;

export class Catalogue implements Collection {
  readonly contents: Contents;
  protected readonly tables: Tables;
  readonly #segments = new Map<number, Segment>();
  readonly #leftOut = new Set<number>();
  readonly #amended = new Map<number, StoredLabel>();
  /** The paths by which files are known here, where another catalogue has other music at theirs. */
  readonly #variants = new Map<string, string>();
  /** The files that are left, where only some works were asked for. */
  #only?: Map<string, FileEntry>;

  constructor(tables: Tables) {
    this.tables = tables;
    this.contents = contentsToday(tables.json(KEY.contents));
  }

  get segments(): Segment[] {
    return this.contents.segments.map((entry) => this.segment(entry));
  }

  get fileCount(): number {
    return this.#only?.size ?? this.contents.files;
  }

  storedLabel(work: number): StoredLabel {
    const label = this.#amended.get(work) ?? labelToday(this.tables.json(KEY.label(work)));
    const file = this.#variants.get(label.file) ?? label.file;
    return { ...label, file, id: file + label.id.slice(label.file.length) };
  }

  label(work: number): Label {
    const { id, file, ...description } = this.storedLabel(work);
    const metadata = metadataOf(description);
    return { id, file, ...(metadata && { metadata }) };
  }

  record(work: number): Uint8Array {
    return this.tables.get(KEY.song(work));
  }

  outline(work: number): Uint8Array {
    return this.tables.get(KEY.outline(work));
  }

  steps(work: number): Uint8Array | undefined {
    return this.tables.findSmall(KEY.steps(work));
  }

  prepared(method: string, work: number): Uint8Array | undefined {
    return this.tables.find(KEY.prepared(work, method));
  }

  file(path: string): FileEntry | undefined {
    const value = this.tables.find(KEY.file(path));
    return value && this.#fileFrom(value);
  }

  worksOfFile(path: string): readonly number[] {
    return this.file(path)?.works ?? [];
  }

  /** In the order in which a folder would be walked. */
  *files(): Generator<FileEntry> {
    if (this.#only) for (const entry of this.#only.values()) yield this.#asSeen(entry);
    else for (const { value } of this.tables.range(FILE_KEYS)) yield this.#fileFrom(value);
  }

  /** What could not be read when it was indexed, in the order of the paths. */
  gaps(): Gaps[] {
    return Array.from(this.tables.range(GAP_KEYS), ({ value }): Gaps => JSON.parse(`${value}`))
      .filter(({ file }) => this.#only?.has(file) ?? true)
      .sort((a, b) => (a.file < b.file ? -1 : 1));
  }

  /** The file of the work with this id, with that work alone; or the file with this path. */
  withId(id: string): FileEntry | undefined {
    for (const path of new Set([id, splitId(id).path])) {
      const plain = withoutMark(path);
      const entry = this.file(path) ?? (plain === path ? undefined : this.file(plain));
      if (!entry) continue;
      if (entry.file !== path && variantPath(plain, entry.sha256) !== path) continue;
      if (entry.file !== path) this.setApart(entry);
      if (path === id) return { ...entry, file: path };
      const number = splitId(id).number!;
      const isIt = (work?: number) =>
        work !== undefined && pieceNumber(this.storedLabel(work)) === number;
      const inPlace = entry.works[number - 1];
      const work = isIt(inPlace) ? inPlace : entry.works.find(isIt);
      if (work !== undefined) return { ...entry, file: path, works: [work] };
    }
    return undefined;
  }

  /** Both catalogues' entries for each path that they share. */
  *filesAlsoIn(other: Catalogue): Generator<[FileEntry, FileEntry]> {
    const run = ({ tables }: Catalogue, from: string) =>
      tables.keys({ ...FILE_KEYS, start: Buffer.from(from, "latin1"), limit: KEYS_AT_ONCE });
    for (let from = FILE_KEYS.start.toString("latin1"); ; ) {
      const ours = run(this, from);
      const theirs = ours.length ? run(other, ours[0]!) : [];
      if (!theirs.length) return;
      const held = new Set(theirs);
      for (const key of ours.filter((each) => held.has(each))) {
        const entryOf = (catalogue: Catalogue) =>
          catalogue.#fileFrom(catalogue.tables.get(Buffer.from(key, "latin1")));
        yield [entryOf(this), entryOf(other)];
      }
      const [compared] = [ours.at(-1)!, theirs.at(-1)!].sort();
      from = [`${compared}\0`, theirs[0]!].sort()[1]!;
    }
  }

  /** From now on, neither the segments nor the files have this work. The catalogue is not changed. */
  leaveOut(work: number): void {
    const segment = this.segment(this.segmentOf(work));
    segment.sizes[work - segment.first] = GONE;
    this.#leftOut.add(work);
  }

  /** Like `leaveOut`, for all works but these. */
  keepOnly(kept: readonly FileEntry[]): void {
    const works = new Set(kept.flatMap((entry) => entry.works));
    const files = [...new Set(kept.map(({ file }) => file))].map((file) => this.withId(file)!);
    for (const entry of files)
      for (const work of entry.works) if (!works.has(work)) this.#leftOut.add(work);
    for (const { first, sizes } of this.segments) {
      for (let i = 0; i < sizes.length; i++) if (!works.has(first + i)) sizes[i] = GONE;
    }
    this.#only = new Map(files.map((entry) => [entry.file, entry]));
  }

  /** From now on, the work has this label. The catalogue is not changed. */
  amend(work: number, label: StoredLabel): void {
    const segment = this.segment(this.segmentOf(work));
    segment.years[work - segment.first] = metadataOf(label)?.year ?? 0;
    this.#amended.set(work, label);
  }

  /** From now on, the file's works are known by its `variantPath`. The catalogue is not changed. */
  setApart({ file, sha256 }: FileEntry): void {
    this.#variants.set(file, variantPath(file, sha256));
  }

  #fileFrom(value: Buffer): FileEntry {
    const entry = fileToday(JSON.parse(value.toString()), (work) => this.record(work));
    const isAskedFor = this.#only?.has(entry.file) ?? true;
    return this.#asSeen(isAskedFor ? entry : { ...entry, works: [] });
  }

  #asSeen(entry: FileEntry): FileEntry {
    if (!this.#leftOut.size && !this.#variants.size) return entry;
    const works = entry.works.filter((work) => !this.#leftOut.has(work));
    const isPart = works.length < entry.works.length;
    return {
      ...entry,
      file: this.#variants.get(entry.file) ?? entry.file,
      pieces: isPart ? works.map((work) => pieceNumber(this.storedLabel(work))) : entry.pieces,
      works,
    };
  }

  protected segmentOf(work: number): SegmentEntry {
    return this.contents.segments.findLast(({ first }) => first <= work)!;
  }

  protected segment({ id, first, works, bits }: SegmentEntry): Segment {
    if (!this.#segments.has(id)) {
      this.#segments.set(id, {
        first,
        bits,
        ...headIn(headToday(this.tables.get(KEY.head(id)), works), works),
        bucket: (number) => this.tables.glance(KEY.bucket(id, number)),
      });
    }
    return this.#segments.get(id)!;
  }
}
