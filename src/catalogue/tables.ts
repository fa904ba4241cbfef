// What a catalogue's LMDB database holds. Every value ends with its CRC-32.

import { crc32 } from "node:zlib";
import type { Transaction } from "lmdb";
import type { Barlines, Skipped } from "../base/run.ts";
import { sha256Of } from "../files/hash.ts";
import type { Database } from "./database.ts";
import { damaged } from "./folder.ts";
import type { Description } from "./metadata.ts";
import type { CommonVersions, Versions } from "./versions.ts";

export interface SegmentEntry {
  readonly id: number;
  readonly first: number;
  readonly works: number;
  readonly postings: number;
  /** Of its works when it was built. Before format 3, `postings` served. */
  readonly weight?: number;
  readonly bits: number;
}

export interface Contents extends CommonVersions {
  readonly barlines: Barlines;
  commits: number;
  works: number;
  files: number;
  /** Numbers are never used twice. */
  nextWork: number;
  nextSegment: number;
  /** In the order of their works. */
  segments: SegmentEntry[];
  /** Every file has its `KEY.content`. Format 1 had none. */
  hasContentKeys?: true;
  /** The sum of its files' hashes modulo 2²⁵⁶, in hex, so that no search has to go through them. From format 3. */
  hashSum?: string;
}

/** What could not be read of a file. */
export interface Gaps {
  readonly file: string;
  readonly skipped: readonly Skipped[];
  /** The rest of it is in the catalogue. */
  readonly isHeld?: true;
}

export interface FileEntry extends Versions {
  readonly file: string;
  /** Its path from the folder that was indexed, which is all that a report shows. */
  readonly name?: string;
  /** Changes whenever the file does. */
  readonly stamp: string;
  readonly sha256: string;
  /** The pieces that were asked for, if not all. */
  readonly pieces?: number[];
  readonly works: number[];
}

export interface StoredLabel extends Description {
  readonly id: string;
  readonly file: string;
  /** The end of its id, "" or "#3", when a sheet last named it, if that has changed since. */
  readonly formerly?: string;
}

function numbered(table: string, first: number, second?: number): Buffer {
  const key = Buffer.allocUnsafe(second === undefined ? 5 : 9);
  key[0] = table.charCodeAt(0);
  key.writeUInt32BE(first, 1);
  if (second !== undefined) key.writeUInt32BE(second, 5);
  return key;
}

/** LMDB's keys are short, so a path longer than this ends in its hash. */
export const PATH_CHARACTERS = 500;

export const KEY = {
  contents: Buffer.from("c"),
  /** A `FileEntry`. Keys sort as a folder is walked. */
  file(path: string): Buffer {
    const rest = path.length > PATH_CHARACTERS ? sha256Of(path) : "";
    return Buffer.from(
      `f${path.slice(0, PATH_CHARACTERS).replace(/[\\/]/g, (slash) => (slash === "/" ? "\x01" : "\x02"))}${rest}`,
    );
  },
  /** A file's path, by its hash. Without a path, the key before all those of that hash. */
  content: (sha256: string, path?: string) =>
    Buffer.from(`64${sha256.slice(0, 32)}${path ? sha256Of(path).slice(0, 32) : ""}`, "hex"),
  gaps: (path: string) => Buffer.from(`u${sha256Of(path)}`),
  /** A `StoredLabel`. */
  label: (work: number) => numbered("l", work),
  song: (work: number) => numbered("s", work),
  /** See `outlineOf`. */
  outline: (work: number) => numbered("o", work),
  /** See `Tune.steps`. */
  steps: (work: number) => numbered("t", work),
  /** What a method prepared of a work. */
  prepared: (work: number, method: string) =>
    Buffer.concat([numbered("p", work), Buffer.from(method)]),
  /** A segment's `Head`. */
  head: (segment: number) => numbered("h", segment),
  bucket: (segment: number, bucket: number) => numbered("b", segment, bucket),
};

export const GAP_KEYS = { start: Buffer.from("u"), end: Buffer.from("v") };
export const FILE_KEYS = { start: Buffer.from("f"), end: Buffer.from("g") };

/** Reads a snapshot or, without one, the latest state. `path` names the catalogue in errors. */
export class Tables {
  readonly path: string;
  protected readonly database: Database;
  protected readonly within: { transaction?: Transaction };

  constructor(path: string, database: Database, transaction?: Transaction) {
    this.path = path;
    this.database = database;
    this.within = { transaction };
  }

  find(key: Buffer): Buffer | undefined {
    const value = this.database.get(key, this.within);
    return value && this.#checked(value);
  }

  /** The same for a small value, which is copied into Node's pool to spare an allocation. */
  findSmall(key: Buffer): Buffer | undefined {
    const value = this.#shared(key);
    return value && this.#checked(Buffer.from(value.subarray(0, value.length)));
  }

  get(key: Buffer): Buffer {
    const value = this.find(key);
    if (!value) throw damaged(this.path, "a record is missing");
    return value;
  }

  json<T>(key: Buffer): T {
    return JSON.parse(this.get(key).toString());
  }

  /** Unchecked and not copied, and so valid only until the next read. */
  glance(key: Buffer): Uint32Array {
    const value = this.#shared(key);
    if (!value) throw damaged(this.path, "a record is missing");
    const { buffer, byteOffset, length } = value;
    const words = (length >> 2) - 1;
    return byteOffset % 4
      ? new Uint32Array(buffer.slice(byteOffset, byteOffset + 4 * words))
      : new Uint32Array(buffer, byteOffset, words);
  }

  *range(keys: { start: Buffer; end?: Buffer }): Generator<{ key: Buffer; value: Buffer }> {
    for (const { key, value } of this.database.getRange({ ...keys, ...this.within })) {
      yield { key, value: this.#checked(value) };
    }
  }

  /** As Latin-1 text, which sorts as the bytes do. */
  keys(range: { start: Buffer; end: Buffer; limit: number }): string[] {
    const keys = this.database.getKeys({ ...range, ...this.within });
    return Array.from(keys, (key) => key.toString("latin1"));
  }

  put(key: Buffer, ...parts: ArrayBufferView[]): void {
    const bytes = parts.map(
      (part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
    );
    const value = Buffer.concat([...bytes, CRC_ROOM]);
    value.writeUInt32LE(crc32(value.subarray(0, -4)), value.length - 4);
    this.database.putSync(key, value);
  }

  putJson(key: Buffer, value: object): void {
    this.put(key, Buffer.from(JSON.stringify(value)));
  }

  remove(key: Buffer): void {
    this.database.removeSync(key);
  }

  #shared(key: Buffer): Buffer | undefined {
    // The library takes a transaction here too, though its types do not say so.
    const read = this.database.getBinaryFast as (key: Buffer, within: object) => Buffer | undefined;
    return read.call(this.database, key, this.within);
  }

  #checked(value: Buffer): Buffer {
    const body = value.subarray(0, -4);
    if (value.length > 4 && crc32(body) === value.readUInt32LE(body.length)) return body;
    throw damaged(this.path, "a record fails its checksum");
  }
}

const CRC_ROOM = new Uint8Array(4);
