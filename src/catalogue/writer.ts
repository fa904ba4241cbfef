// Changes a catalogue. Each `commit` is one transaction: files, songs and their seeds become
// searchable together or not at all.

import { Catalogue } from "./catalogue.ts";
import { markFormat, stampOf } from "./folder.ts";
import type { IndexedSong } from "./indexed.ts";
import { seal } from "./integrity.ts";
import { metadataOf } from "./metadata.ts";
import { SeedIndex } from "./seed-index.ts";
import type { Seeds } from "./seeds.ts";
import {
  GONE,
  postingsIn,
  SEGMENT_POSTINGS,
  SEGMENT_WORKS,
  type Segment,
  SegmentBuilder,
} from "./segment.ts";
import {
  type FileEntry,
  type Gaps,
  KEY,
  PATH_CHARACTERS,
  type SegmentEntry,
  type StoredLabel,
} from "./tables.ts";
import { ANALYSIS, type Format, MIXED, READERS } from "./versions.ts";
import type { WritableTables } from "./writable.ts";

/** More small segments than this, at the end, are made into one. */
const MOST_SMALL_SEGMENTS = 8;
/** A segment is small beside those that follow it when it has at most this many times their postings. */
const SMALL = 4;

/** Falls as a segment's works are removed, about as the postings that are still of use do. */
const weightOf = ({ sizes }: Segment) => sizes.reduce((sum, size) => sum + size - GONE, 0);

const withHash = (sum: string, { sha256 }: FileEntry, sign = 1n) =>
  BigInt.asUintN(256, BigInt(`0x${sum}`) + sign * BigInt(`0x${sha256}`))
    .toString(16)
    .padStart(64, "0");

export class Writer extends Catalogue {
  declare protected readonly tables: WritableTables;
  #builder: SegmentBuilder;
  /** What the next commit will write. */
  #writes: (() => void)[] = [];
  readonly #changedHeads = new Set<SegmentEntry>();
  readonly #changedFiles = new Set<string>();
  /** The `Gaps` of each file that has any, as JSON. */
  readonly #gaps: Map<string, string>;
  /** Works and bytes that wait for the next commit. */
  pending = { works: 0, bytes: 0 };

  constructor(tables: WritableTables) {
    // Nothing is changed, but from here on reads are sure to see the latest commit.
    tables.commit(() => {});
    super(tables);
    this.#builder = new SegmentBuilder(this.contents.nextWork);
    this.#gaps = new Map(this.gaps().map((gaps) => [gaps.file, JSON.stringify(gaps)]));
    this.contents.hashSum ??= [...this.files()].reduce((sum, file) => withHash(sum, file), "0");
  }

  hasRoomFor(works: readonly { seeds: Seeds }[]): boolean {
    const postings = works.reduce((sum, { seeds }) => sum + postingsIn(seeds), 0);
    return this.#builder.hasRoomFor(works.length, postings);
  }

  /** Gives the work's number. The file that lists it must be put before the next commit. */
  addWork(label: StoredLabel, { record, outline, steps, seeds }: IndexedSong): number {
    const work = this.contents.nextWork++;
    if (!this.hasRoomFor([{ seeds }])) this.#closeSegment();
    this.#builder.add(seeds, metadataOf(label)?.year);
    this.contents.works++;
    this.pending.works++;
    this.pending.bytes += record.length;
    this.#writes.push(() => {
      this.tables.putJson(KEY.label(work), label);
      this.tables.put(KEY.song(work), record);
      this.tables.put(KEY.outline(work), outline);
      if (steps?.length) this.tables.put(KEY.steps(work), steps);
    });
    return work;
  }

  removeWork(work: number): void {
    const segment = this.#changing(work);
    segment.sizes[work - segment.first] = GONE;
    this.contents.works--;
    this.#writes.push(() => {
      const keys: Buffer[] = this.#preparedOf(work).map(({ method }) => KEY.prepared(work, method));
      for (const keyOf of [KEY.label, KEY.song, KEY.outline, KEY.steps]) keys.push(keyOf(work));
      for (const key of keys) this.tables.remove(key);
    });
  }

  putLabel(work: number, label: StoredLabel): void {
    const segment = this.#changing(work);
    segment.years[work - segment.first] = metadataOf(label)?.year ?? 0;
    this.#writes.push(() => this.tables.putJson(KEY.label(work), label));
  }

  /** The committed works from this number on. */
  worksFrom(first: number): Uint32Array {
    return new SeedIndex(this.segments).numbers().filter((work) => work >= first);
  }

  /** Like `file`, but it first commits a change of that file. */
  currentFile(path: string): FileEntry | undefined {
    if (this.#changedFiles.has(path)) this.commit();
    return this.file(path);
  }

  /** The committed files in a folder or an archive. */
  *filesBelow(folder: string): Generator<FileEntry> {
    // A key's separators are its least bytes, and a long path's key has only its start.
    const start = KEY.file(folder.slice(0, PATH_CHARACTERS - 1));
    const end = Buffer.concat([start, Buffer.from([folder.length < PATH_CHARACTERS ? 3 : 255])]);
    for (const { value } of this.tables.range({ start, end })) {
      const { file }: FileEntry = JSON.parse(value.toString());
      if (file.startsWith(folder)) yield this.file(file)!;
    }
  }

  /** The paths of the committed files with this hash. */
  pathsWith(sha256: string): string[] {
    const start = KEY.content(sha256);
    const end = Buffer.concat([start, Buffer.alloc(start.length, 255)]);
    return Array.from(this.tables.range({ start, end }), ({ value }) => value.toString());
  }

  /** Gives a catalogue of format 1 what `pathsWith` needs. */
  addContentKeys(): void {
    if (this.contents.hasContentKeys) return;
    this.contents.hasContentKeys = true;
    const files = Array.from(this.files(), ({ file, sha256 }) => ({ file, sha256 }));
    this.#writes.push(() => {
      for (const { file, sha256 } of files)
        this.tables.put(KEY.content(sha256, file), Buffer.from(file));
    });
    this.commit();
  }

  keepPrepared(method: string, work: number, prepared: Uint8Array): void {
    this.pending.bytes += prepared.length;
    this.#writes.push(() => this.tables.put(KEY.prepared(work, method), prepared));
  }

  /** What methods prepared of a work holds for its successor, which is the same song. */
  handOnPrepared(work: number, successor: number): void {
    for (const { method, value } of this.#preparedOf(work))
      this.keepPrepared(method, successor, value);
  }

  #preparedOf(work: number): { method: string; value: Buffer }[] {
    const [start, end] = [KEY.prepared(work, ""), KEY.prepared(work + 1, "")];
    return Array.from(this.tables.range({ start, end }), ({ key, value }) => ({
      method: key.toString("utf8", start.length),
      value,
    }));
  }

  /** Says that every file is as up to date as it can be. */
  markUpToDate(): void {
    const formats = Object.keys(this.contents.readers) as Format[];
    this.contents.analysis = ANALYSIS;
    this.contents.readers = Object.fromEntries(formats.map((each) => [each, READERS[each]]));
    // Every commit writes the contents.
    this.#writes.push(() => {});
  }

  /** They replace the file's earlier ones. */
  putGaps(gaps: Gaps): void {
    const { file, skipped } = gaps;
    const json = skipped.length ? JSON.stringify(gaps) : undefined;
    if (json === this.#gaps.get(file)) return;
    if (json) this.#gaps.set(file, json);
    else this.#gaps.delete(file);
    const key = KEY.gaps(file);
    this.#writes.push(() => (json ? this.tables.putJson(key, gaps) : this.tables.remove(key)));
  }

  /** A file without works is forgotten. */
  putFile(entry: FileEntry, before: FileEntry | undefined): void {
    const { analysis, format, reader } = entry;
    const { readers } = this.contents;
    if (analysis !== this.contents.analysis) this.contents.analysis = MIXED;
    if (reader !== readers[format]) {
      this.contents.readers = { ...readers, [format]: format in readers ? MIXED : reader };
    }
    this.contents.files += +!!entry.works.length - +!!before;
    if (before) this.contents.hashSum = withHash(this.contents.hashSum!, before, -1n);
    if (entry.works.length) this.contents.hashSum = withHash(this.contents.hashSum!, entry);
    else this.putGaps({ file: entry.file, skipped: [] });
    this.#changedFiles.add(entry.file);
    this.#writes.push(() => {
      const key = KEY.file(entry.file);
      if (before) this.tables.remove(KEY.content(before.sha256, before.file));
      if (!entry.works.length) return this.tables.remove(key);
      this.tables.putJson(key, entry);
      this.tables.put(KEY.content(entry.sha256, entry.file), Buffer.from(entry.file));
    });
  }

  /** After a failure the catalogue is as it was, and this writer must not be used again. */
  commit(): void {
    if (!this.#writes.length) return;
    this.#closeSegment();
    const { contents, tables } = this;
    markFormat(tables.path);
    contents.commits++;
    tables.commit(() => {
      for (const write of this.#writes) write();
      for (const entry of this.#changedHeads) this.#putHead(entry, this.segment(entry));
      tables.putJson(KEY.contents, contents);
    });
    this.#writes = [];
    this.#changedHeads.clear();
    this.#changedFiles.clear();
    this.pending = { works: 0, bytes: 0 };
    seal(tables.path, { stamp: stampOf(tables.path), commits: contents.commits });
  }

  /** Commits, and then rebuilds the segments that are mostly removed works, or many and small. */
  finish(): void {
    this.commit();
    for (const entry of this.contents.segments) {
      if (2 * weightOf(this.segment(entry)) < (entry.weight ?? entry.postings))
        this.#merge([entry]);
    }
    const small: SegmentEntry[] = [];
    let postings = 0;
    for (const entry of this.contents.segments.toReversed()) {
      const fits =
        this.contents.nextWork - entry.first <= SEGMENT_WORKS &&
        postings + entry.postings <= SEGMENT_POSTINGS;
      if (!fits || (small.length > MOST_SMALL_SEGMENTS && entry.postings > SMALL * postings)) break;
      small.unshift(entry);
      postings += entry.postings;
    }
    if (small.length > MOST_SMALL_SEGMENTS) this.#merge(small);
  }

  #merge(entries: SegmentEntry[]): void {
    const builder = new SegmentBuilder(entries[0]!.first);
    for (const entry of entries) builder.absorb(this.segment(entry));
    this.contents.segments = this.contents.segments.filter((entry) => !entries.includes(entry));
    this.#writes.push(() => {
      for (const { id, bits } of entries) {
        this.tables.remove(KEY.head(id));
        for (let number = 0; number < 2 ** bits; number++)
          this.tables.remove(KEY.bucket(id, number));
      }
    });
    this.#addSegment(builder);
    this.commit();
  }

  #closeSegment(): void {
    const { first, next } = this.#builder;
    if (next === first) return;
    this.#addSegment(this.#builder);
    this.#builder = new SegmentBuilder(next);
  }

  #addSegment(builder: SegmentBuilder): void {
    const { postings } = builder;
    const segment = builder.build();
    const { first, bits, sizes } = segment;
    if (sizes.every((size) => size === GONE)) return;
    const id = this.contents.nextSegment++;
    const entry = { id, first, works: sizes.length, postings, weight: weightOf(segment), bits };
    this.contents.segments = [...this.contents.segments, entry].sort((a, b) => a.first - b.first);
    this.#writes.push(() => {
      this.#putHead(entry, segment);
      for (let number = 0; number < 2 ** bits; number++) {
        this.tables.put(KEY.bucket(entry.id, number), segment.bucket(number));
      }
    });
  }

  #putHead({ id }: SegmentEntry, { sizes, fingerprints, years, motions }: Segment): void {
    this.tables.put(KEY.head(id), sizes, fingerprints, years, motions);
  }

  /** The segment of a committed work, whose head the next commit will write again. */
  #changing(work: number): Segment {
    const entry = this.segmentOf(work);
    this.#changedHeads.add(entry);
    return this.segment(entry);
  }
}
