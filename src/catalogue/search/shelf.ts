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

export async function readShelf(
  listed: readonly Entry[],
  linesOnly: boolean,
  options: RunOptions,
): Promise<Shelf> {
  const labels: Label[] = [];
  const records: Uint8Array[] = [];
  const byFile = new Map<string, number[]>();
  const segments: Segment[] = [];
  let builder = new SegmentBuilder(0);
  await streamListed(
    listed,
    shelveWork,
    linesOnly,
    ({ label, record, seeds }) => {
      if (!builder.hasRoomFor(1, seeds.hashes.length)) {
        segments.push(builder.build());
        builder = new SegmentBuilder(labels.length);
      }
      builder.add(seeds, label.metadata?.year);
      if (!byFile.get(label.file)?.push(labels.length)) byFile.set(label.file, [labels.length]);
      labels.push(label);
      records.push(record);
    },
    options,
  );
  return {
    segments: [...segments, builder.build()],
    label: (work) => labels[work]!,
    record: (work) => records[work]!,
    worksOfFile: (file) => byFile.get(file) ?? [],
  };
}
