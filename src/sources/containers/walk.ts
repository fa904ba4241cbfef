// Reads a container once, from front to back, and gives each file or row in it as an entry with its bytes.
import { closeSync, openSync } from "node:fs";
import { crc32, createGunzip } from "node:zlib";
import { InputError } from "../../base/errors.ts";
import { reasonFor } from "../../files/disk-errors.ts";
import { type ByteSource, inMemory, isDocument, listArchive } from "../../formats/archive.ts";
import { HEAD_BYTES, textOf } from "../../formats/bytes.ts";
import { CONTAINERS, type Container, containerOf } from "../../formats/containers.ts";
import { isNamedAsMusic } from "../../formats/extensions.ts";
import { formatOf } from "../../formats/index.ts";
import { checkLimit, checkUnpacked, LIMITS, limitFor } from "../../formats/limits.ts";
import { byName, sourceOf } from "../bytes.ts";
import { BEATS_FILE, isClutter, isStray } from "../clutter.ts";
import type { Entry } from "../entry.ts";
import { metadataInJson } from "../tables/cells.ts";
import { musicIn } from "../tables/music-column.ts";
import type { Table } from "../tables/table.ts";
import { type Archived, zippedContent } from "./archives.ts";
import { Companions } from "./companions.ts";
import {
  ByteReader,
  CHUNK_BYTES,
  type Chunks,
  type Content,
  fromSource,
  fromStream,
  joined,
  through,
  withSource,
} from "./content.ts";
import { Selection } from "./selection.ts";
import { tarMembers } from "./tar.ts";

const TEXT_TABLES = {
  json: async () => (await import("../tables/json.ts")).jsonRows,
  csv: async () => (await import("../tables/csv.ts")).csvRows,
} satisfies Record<string, () => Promise<Table>>;

/** Where in the container something lies. */
interface Place {
  /** What its id has after the container's. */
  readonly end: string;
  /** Its path in the archive that holds it. */
  readonly member?: string;
  /** How many archives and compressed files lie around it. */
  readonly depth: number;
}

/** 53 bits of a name, which take less room than the names of a million members. */
function markOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return crc32(name) * 2 ** 21 + (hash >>> 11);
}

export class Walk {
  readonly #root: Entry;
  readonly #selection: Selection;
  #size = 0;
  #read = 0;
  #unpacked = 0;
  #members = 0;
  #given = 0;
  #isBroken = false;

  constructor(root: Entry) {
    this.#root = root;
    this.#selection = new Selection(root.container?.only);
  }

  /** How much of the container has been read, from 0 to 1. */
  get share(): number {
    return Math.min(this.#read / (this.#size || 1), 1);
  }

  /** What cannot be read comes as an entry with a `fault`. */
  async *entries(): AsyncGenerator<Entry> {
    const { file, zipped, piped } = this.#root;
    const place = { end: "", member: zipped?.member.name, depth: 0 };
    let opened: number | undefined;
    const open = async () => {
      opened = piped ? undefined : openSync(zipped?.archive ?? file, "r");
      const { size, read } = piped ? inMemory(piped) : sourceOf(opened!);
      this.#size = zipped?.member.packedBytes ?? size;
      const source: ByteSource = {
        size,
        read: (offset, length) => {
          this.#read += length;
          return read(offset, length);
        },
      };
      return zipped
        ? zippedContent(source, zipped.member)
        : { ...fromSource(source), path: piped ? undefined : file };
    };
    try {
      yield* this.#visit(place, open);
    } finally {
      if (opened !== undefined) closeSync(opened);
    }
    for (const end of this.#isBroken ? [] : this.#selection.missing) {
      const fault = /#\d+$/.test(end) ? "there is no such row" : "the archive holds no such file";
      yield this.#entry({ ...place, end }, { fault });
    }
  }

  #isNamed(end: string): boolean {
    return end ? this.#selection.names(end) : this.#root.named;
  }

  #entry({ end, member }: Place, more: Partial<Entry>): Entry {
    const { id, file, source, container } = this.#root;
    this.#selection.found(end);
    if (more.unpacked) this.#given++;
    return {
      id: id + end,
      file: file + end,
      source,
      named: this.#isNamed(end),
      member,
      pieces: this.#selection.numbersIn(end),
      metadata: container?.metadata?.[end],
      ...more,
    };
  }

  /** Gives the works of a container as they come, and returns the entry of any other file. */
  async *#enter(place: Place, content: Content): AsyncGenerator<Entry, Entry | undefined> {
    const name = this.#root.id + place.end;
    const kind = containerOf(content.head, name);
    if (!kind || (kind === "zip" && isNamedAsMusic(name))) return this.#file(place, content);
    checkLimit("depth", place.depth);
    const inner = { ...place, depth: place.depth + 1 };
    try {
      if (kind === "gzip") {
        const plain = through(content.chunks, createGunzip({ chunkSize: CHUNK_BYTES }));
        return yield* this.#enter(inner, await fromStream(this.#counted(plain)));
      }
      if (kind === "tar") yield* this.#archive(inner, tarMembers(content));
      else if (kind === "zip") yield* withSource(content, (source) => this.#zip(inner, source));
      else yield* this.#table(place, kind, content);
    } catch (error) {
      throw asInputError(error, CONTAINERS[kind]);
    }
  }

  async *#visit(place: Place, open: () => Promise<Content>, hold?: (entry: Entry) => void) {
    const before = this.#given;
    try {
      const entry = yield* this.#enter(place, await open());
      if (entry && hold) hold(entry);
      else if (entry) yield entry;
    } catch (error) {
      if (isStray(error, { id: this.#root.id + place.end, named: this.#isNamed(place.end) }))
        return;
      this.#isBroken = true;
      const fault = reasonFor(asInputError(error, "archive"));
      yield this.#entry(place, { fault, ...(this.#given > before && { partial: true }) });
    }
  }

  /** A large file is judged by its head first, so that a stray one is never held. */
  async #file(place: Place, { head, chunks, source }: Content): Promise<Entry> {
    if (head.length === source?.size)
      return this.#entry(place, { unpacked: { bytes: joined([head]) } });
    const name = this.#root.id + place.end;
    const limit = limitFor(head.length === HEAD_BYTES ? await formatOf(head, name) : undefined);
    const bytes = await new ByteReader(chunks).takeAll(LIMITS[limit] + 1);
    checkLimit(limit, bytes.length);
    return this.#entry(place, { unpacked: { bytes } });
  }

  async *#counted(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      this.#unpacked += chunk.length;
      checkUnpacked(this.#unpacked, this.#size);
      yield chunk;
    }
  }

  async *#zip(place: Place, source: ByteSource): AsyncGenerator<Entry> {
    const members = listArchive(source);
    if (isDocument(members)) return yield await this.#file(place, fromSource(source));
    for (const { bytes } of members) this.#unpacked += bytes;
    yield* this.#archive(
      place,
      members
        .sort(byName)
        .map((member) => ({ name: member.name, open: () => zippedContent(source, member) })),
    );
  }

  async *#archive(
    { end, depth }: Place,
    members: AsyncIterable<Archived> | Iterable<Archived>,
  ): AsyncGenerator<Entry> {
    const companions = new Companions();
    const seen = new Set<number>();
    let stated = 0;
    try {
      for await (const archived of members) {
        checkLimit("members", ++this.#members);
        stated += archived.bytes ?? 0;
        checkUnpacked(Math.max(this.#unpacked, stated), this.#size);
        // A file that was added again, or whose name decodes like another's, gets a number.
        const isNew = !seen.has(markOf(archived.name));
        const name = isNew ? archived.name : `${archived.name} (${seen.size})`;
        seen.add(markOf(name));
        for (const entry of companions.release(name)) yield entry;
        if (this.#selection.isComplete && companions.isEmpty) return;
        const place = { end: `${end}/${name}`, member: name, depth };
        let { open } = archived;
        const isBeats = `/${name}`.endsWith(`/${BEATS_FILE}`);
        if (isBeats || /\.(json|mss)$/.test(name)) {
          const opening = open();
          open = () => opening;
          await opening.then((content) => accompany(companions, name, content)).catch(() => {});
        }
        if (name.split("/").some(isClutter) || !this.#selection.reaches(place.end)) continue;
        for await (const inner of this.#visit(place, open, (file) => companions.hold(name, file))) {
          yield* companions.release();
          yield inner;
        }
      }
    } catch (error) {
      yield* companions.release();
      throw error;
    }
    yield* companions.release();
  }

  async *#table(
    place: Place,
    kind: Exclude<Container, "zip" | "tar" | "gzip">,
    content: Content,
  ): AsyncGenerator<Entry> {
    const isText = kind === "json" || kind === "csv";
    const request = {
      name: this.#root.id + place.end,
      columns: this.#root.container?.columns,
      rows: this.#selection.numbersIn(place.end),
      // JSON and CSV lie among music for all sorts of reasons.
      isExpected: this.#isNamed(place.end) || !isText,
    };
    const onRead = (bytes: number) => {
      this.#read += bytes;
    };
    const rows = isText
      ? musicIn(await TEXT_TABLES[kind](), content, request)
      : (await import("../tables/isolated.ts")).musicInIsolation(kind, content, request, onRead);
    for await (const { number, bytes, ...more } of rows) {
      checkLimit("members", ++this.#members);
      const row = { ...place, end: `${place.end}#${number}`, member: undefined };
      // A thread is sent the whole buffer that bytes lie in.
      const own = bytes && (bytes.length < bytes.buffer.byteLength ? joined([bytes]) : bytes);
      yield this.#entry(row, { named: true, unpacked: own && { bytes: own }, ...more });
    }
  }
}

const MOST_TEXT_BYTES = 2 ** 22;

async function accompany(companions: Companions, name: string, { head, chunks }: Content) {
  if (name.endsWith(".json")) {
    if (head.length < HEAD_BYTES) companions.addDescription(name, metadataInJson(textOf(head)));
  } else companions.addText(name, textOf(await new ByteReader(chunks).take(MOST_TEXT_BYTES)));
}

/** What a library throws at a container is the container's fault. */
function asInputError(error: unknown, kind: string): unknown {
  if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) return error;
  if (process.env.REPRISE_DEBUG) console.error(error);
  return new InputError(`it is a damaged or cut-off ${kind} (${(error as Error).message})`);
}
