// Files read into a collection in memory, which is searched just as a catalogue is.

import type { RunOptions } from "../base/run.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { packSong } from "../catalogue/record.ts";
import { seedsOf } from "../catalogue/seeds.ts";
import { type Segment, SegmentBuilder } from "../catalogue/segment.ts";
import type { Entry } from "../sources/entry.ts";
import type { Work } from "../sources/load.ts";
import { streamListed } from "../sources/works.ts";

/** The task that makes a work ready for a collection. */
export const indexWork =
  (linesOnly: boolean) =>
  ({ id, file, metadata, song }: Work) => ({
    label: { id, file, metadata },
    record: packSong(song, linesOnly),
    seeds: seedsOf(song),
  });

/** Gathers what `indexWork` gives. */
export class CollectionBuilder {
  readonly #labels: Label[] = [];
  readonly #records: Uint8Array[] = [];
  readonly #byFile = new Map<string, number[]>();
  readonly #segments: Segment[] = [];
  #builder = new SegmentBuilder(0);

  get works(): number {
    return this.#labels.length;
  }

  add({ label, record, seeds }: ReturnType<ReturnType<typeof indexWork>>): void {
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
  build(): Collection {
    const [labels, records, byFile] = [this.#labels, this.#records, this.#byFile];
    return {
      segments: [...this.#segments, this.#builder.build()],
      label: (work) => labels[work]!,
      record: (work) => records[work]!,
      worksOfFile: (file) => byFile.get(file) ?? [],
    };
  }
}

/** The works are kept whole, since a hit is shown with its chords and words. */
export async function readCollection(
  listed: readonly Entry[],
  options: RunOptions,
): Promise<Collection> {
  const builder = new CollectionBuilder();
  await streamListed(listed, indexWork, false, (work) => builder.add(work), {
    ...options,
    recordings: true,
  });
  return builder.build();
}
