// A saved catalogue as a collection. Opening one reads its segments' heads; the rest is read on demand.

import type { Collection, Label } from "./collection.ts";
import { unpackSong } from "./record.ts";
import { GONE, headIn, type Segment } from "./segment.ts";
import {
  type Contents,
  FILE_KEYS,
  type FileEntry,
  KEY,
  type SegmentEntry,
  type Tables,
} from "./tables.ts";
import { OF_FORMAT_1 } from "./versions.ts";

/** Keys are compared in runs of this many, and a stretch that one catalogue lacks is leapt over. */
const KEYS_AT_ONCE = 512;

export class Catalogue implements Collection {
  readonly contents: Contents;
  protected readonly tables: Tables;
  readonly #segments = new Map<number, Segment>();
  readonly #leftOut = new Set<number>();

  constructor(tables: Tables) {
    this.tables = tables;
    this.contents = { ...OF_FORMAT_1, ...tables.json<Contents>(KEY.contents) };
  }

  get segments(): Segment[] {
    return this.contents.segments.map((entry) => this.segment(entry));
  }

  label(work: number): Label {
    return this.tables.json(KEY.label(work));
  }

  record(work: number): Uint8Array {
    return this.tables.get(KEY.song(work));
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
    for (const { value } of this.tables.range(FILE_KEYS)) yield this.#fileFrom(value);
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

  #fileFrom(value: Buffer): FileEntry {
    let entry: FileEntry = JSON.parse(value.toString());
    if (entry.format === undefined) {
      const { format } = unpackSong(this.record(entry.works[0]!)).piece;
      entry = {
        ...entry,
        format,
        analysis: OF_FORMAT_1.analysis,
        reader: OF_FORMAT_1.readers[format]!,
      };
    }
    if (!this.#leftOut.size) return entry;
    return { ...entry, works: entry.works.filter((work) => !this.#leftOut.has(work)) };
  }

  protected segmentOf(work: number): SegmentEntry {
    return this.contents.segments.findLast(({ first }) => first <= work)!;
  }

  protected segment({ id, first, works, bits }: SegmentEntry): Segment {
    if (!this.#segments.has(id)) {
      this.#segments.set(id, {
        first,
        bits,
        ...headIn(this.tables.get(KEY.head(id)), works),
        bucket: (number) => this.tables.glance(KEY.bucket(id, number)),
      });
    }
    return this.#segments.get(id)!;
  }
}
