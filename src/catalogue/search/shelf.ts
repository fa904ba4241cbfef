// Works that are ready to be searched. A saved catalogue is a shelf, and a folder is read into one.
import type { Metadata, Work } from "../load.ts";
import type { RunOptions } from "../run.ts";
import type { Entry } from "../sources.ts";
import { packSong } from "../store/record.ts";
import { streamListed } from "../works.ts";
import { seedsOf } from "./seeds.ts";
import { type Segment, SegmentBuilder } from "./segment.ts";

export interface Label {
  readonly id: string;
  readonly file: string;
  readonly metadata?: Metadata;
}

/** Works are known by the numbers that its segments give them. */
export interface Shelf {
  readonly segments: readonly Segment[];
  label(work: number): Label;
  /** See `packSong`. */
  record(work: number): Uint8Array;
  worksOfFile(file: string): readonly number[];
  /** What the method of this key prepared of a work, if that was kept. */
  prepared?(key: string, work: number): Uint8Array | undefined;
}

/** The task that makes a work ready for a shelf. */
export const shelveWork =
  (linesOnly: boolean) =>
  ({ id, file, metadata, song }: Work) => ({
    label: { id, file, metadata },
    record: packSong(song, linesOnly),
    seeds: seedsOf(song),
  });

/** Gathers what `shelveWork` gives. */
export class ShelfBuilder {
  readonly #labels: Label[] = [];
  readonly #records: Uint8Array[] = [];
  readonly #byFile = new Map<string, number[]>();
  readonly #segments: Segment[] = [];
  #builder = new SegmentBuilder(0);

  add({ label, record, seeds }: ReturnType<ReturnType<typeof shelveWork>>): void {
    const work = this.#labels.length;
    if (!this.#builder.hasRoomFor(1, seeds.hashes.length)) {
      this.#segments.push(this.#builder.build());
      this.#builder = new SegmentBuilder(work);
    }
    this.#builder.add(seeds, label.metadata?.year);
    if (!this.#byFile.get(label.file)?.push(work)) this.#byFile.set(label.file, [work]);
    this.#labels.push(label);
    this.#records.push(record);
  }

  /** The builder cannot be used afterwards. */
  build(): Shelf {
    const [labels, records, byFile] = [this.#labels, this.#records, this.#byFile];
    return {
      segments: [...this.#segments, this.#builder.build()],
      label: (work) => labels[work]!,
      record: (work) => records[work]!,
      worksOfFile: (file) => byFile.get(file) ?? [],
    };
  }
}

export async function readShelf(
  listed: readonly Entry[],
  linesOnly: boolean,
  options: RunOptions,
): Promise<Shelf> {
  const builder = new ShelfBuilder();
  await streamListed(listed, shelveWork, linesOnly, (work) => builder.add(work), options);
  return builder.build();
}
