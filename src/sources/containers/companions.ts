// Files that tell of their neighbours in an archive: a folder's `beat_midi.txt`, MuseScore's style, and the
// JSON beside each sample of a WebDataset. Any may come first, so a folder's last members are held back.
import type { Metadata } from "../../catalogue/collection.ts";
import { BEATS_FILE, STYLE_FILE } from "../clutter.ts";
import type { Entry } from "../entry.ts";

const MOST_HELD = 256;
const MOST_HELD_BYTES = 2 ** 24;

const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);
const stemOf = (name: string) => name.replace(/\.[^./]*$/, "");
/** WebDataset's key ends at the first dot, as in `0001.melody.mid`. In a title, a space follows one. */
const keyOf = (name: string) => name.replace(/(\.[\w-]{1,40}){1,8}$/, "");

function remember<T>(recent: Map<string, T>, key: string, value: T): void {
  recent.set(key, value);
  if (recent.size > 2 * MOST_HELD) recent.delete(recent.keys().next().value!);
}

export class Companions {
  readonly #held: { name: string; entry: Entry }[] = [];
  readonly #texts = new Map<string, string>();
  readonly #descriptions = new Map<string, Metadata>();
  readonly #samples = new Map<string, Metadata>();
  #bytes = 0;

  addText(name: string, text: string): void {
    remember(this.#texts, name, text);
  }

  addDescription(name: string, metadata: Metadata): void {
    remember(this.#descriptions, stemOf(name), metadata);
    // A sample may have several, such as `0001.meta.json` and `0001.beats.json`.
    remember(this.#samples, keyOf(name), { ...metadata, ...this.#samples.get(keyOf(name)) });
  }

  hold(name: string, entry: Entry): void {
    this.#held.push({ name, entry });
    this.#bytes += entry.unpacked?.bytes.length ?? 0;
  }

  get isEmpty(): boolean {
    return !this.#held.length;
  }

  /** Those for which no more can come, now that the archive has reached `next`, or its end. */
  *release(next?: string): Generator<Entry> {
    while (this.#held.length) {
      const { name, entry } = this.#held[0]!;
      const hasRoom = this.#held.length < MOST_HELD && this.#bytes < MOST_HELD_BYTES;
      if (hasRoom && next?.startsWith(folderOf(name))) return;
      this.#held.shift();
      this.#bytes -= entry.unpacked?.bytes.length ?? 0;
      const beside = (file: string) => this.#texts.get(folderOf(name) + file);
      const style = name.endsWith(".mscx")
        ? (this.#texts.get(`${stemOf(name)}.mss`) ?? beside(STYLE_FILE))
        : undefined;
      yield {
        ...entry,
        described: this.#descriptions.get(stemOf(name)) ?? this.#samples.get(keyOf(name)),
        unpacked: entry.unpacked && { ...entry.unpacked, beats: beside(BEATS_FILE), style },
      };
    }
  }
}
