// A saved catalogue as a shelf. Opening one reads its segments' heads; the rest is read on demand.
import type { Segment } from "../search/segment.ts";
import type { Label, Shelf } from "../search/shelf.ts";
import {
  type Contents,
  FILE_KEYS,
  type FileEntry,
  KEY,
  type SegmentEntry,
  type Tables,
} from "./tables.ts";

export class Saved implements Shelf {
  readonly contents: Contents;
  protected readonly tables: Tables;
  readonly #segments = new Map<number, Segment>();

  constructor(tables: Tables) {
    this.tables = tables;
    this.contents = tables.json(KEY.contents);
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
    return value && JSON.parse(value.toString());
  }

  worksOfFile(path: string): readonly number[] {
    return this.file(path)?.works ?? [];
  }

  /** In the order in which a folder would be walked. */
  *files(): Generator<FileEntry> {
    for (const { value } of this.tables.range(FILE_KEYS)) yield JSON.parse(value.toString());
  }

  protected segment({ id, first, works, bits }: SegmentEntry): Segment {
    if (!this.#segments.has(id)) {
      const { buffer } = new Uint8Array(this.tables.get(KEY.head(id)));
      this.#segments.set(id, {
        first,
        bits,
        sizes: new Int32Array(buffer, 0, works),
        years: new Int16Array(buffer, 4 * works, works),
        bucket: (number) => this.tables.glance(KEY.bucket(id, number)),
      });
    }
    return this.#segments.get(id)!;
  }
}
