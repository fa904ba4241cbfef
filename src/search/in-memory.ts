// Files read into a collection in memory, which is searched just as a catalogue is.

import type { RunOptions } from "../base/run.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { type Indexing, indexSong } from "../catalogue/indexed.ts";
import { postingsIn, type Segment, SegmentBuilder } from "../catalogue/segment.ts";
import type { Entry } from "../sources/entry.ts";
import type { Work } from "../sources/load.ts";
import { streamListed } from "../sources/works.ts";

/** The task that makes a work ready for a collection. */
export const indexWork =
  (indexing?: Indexing) =>
  ({ id, file, metadata, sha256, song }: Work) => ({
    label: { id, file, metadata, sha256 },
    ...indexSong(song, indexing),
  });

export type IndexedWork = ReturnType<ReturnType<typeof indexWork>>;

/** Gathers what `indexWork` gives. */
export class CollectionBuilder {
  readonly #labels: Label[] = [];
  readonly #records: Uint8Array[] = [];
  readonly #outlines: Uint8Array[] = [];
  readonly #steps: (Uint8Array | undefined)[] = [];
  readonly #byFile = new Map<string, number[]>();
  readonly #segments: Segment[] = [];
  #builder = new SegmentBuilder(0);

  get works(): number {
    return this.#labels.length;
  }

  add({ label, record, outline, steps, seeds }: IndexedWork): void {
    const work = this.#labels.length;
    if (!this.#builder.hasRoomFor(1, postingsIn(seeds))) {
      this.#segments.push(this.#builder.build());
      this.#builder = new SegmentBuilder(work);
    }
    this.#builder.add(seeds, label.metadata?.year);
    if (!this.#byFile.get(label.file)?.push(work)) this.#byFile.set(label.file, [work]);
    this.#labels.push(label);
    this.#records.push(record);
    this.#outlines.push(outline);
    this.#steps.push(steps);
  }

  /** The builder cannot be used afterwards. */
  build(): Collection {
    const [labels, records, outlines] = [this.#labels, this.#records, this.#outlines];
    const [steps, byFile] = [this.#steps, this.#byFile];
    return {
      segments: [...this.#segments, this.#builder.build()],
      label: (work) => labels[work]!,
      record: (work) => records[work]!,
      outline: (work) => outlines[work]!,
      steps: (work) => steps[work],
      worksOfFile: (file) => byFile.get(file) ?? [],
    };
  }
}

export async function readCollection(
  listed: readonly Entry[],
  options: RunOptions,
): Promise<Collection> {
  const builder = new CollectionBuilder();
  await streamListed(listed, indexWork, undefined, (work) => builder.add(work), {
    ...options,
    recordings: true,
    drumsAlone: true,
  });
  return builder.build();
}
