// The bytes behind an entry: a file, or a member of an archive.
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../base/errors.ts";
import { isFile } from "../files/paths.ts";
import {
  type ByteSource,
  isDocument,
  isZip,
  listArchive,
  type Member,
  unpack,
} from "../formats/archive.ts";
import { HEAD_BYTES, textOf } from "../formats/bytes.ts";
import { formatOf } from "../formats/index.ts";
import { checkLimit, limitFor } from "../formats/limits.ts";
import { STYLE_FILE } from "./clutter.ts";
import type { Entry } from "./entry.ts";

export const sourceOf = (fd: number): ByteSource => ({
  size: fstatSync(fd).size,
  read(offset, length) {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
  },
});

function open(path: string): ByteSource & { fd: number } {
  const fd = openSync(path, "r");
  return { fd, ...sourceOf(fd) };
}

function withOpen<T>(path: string, use: (file: ByteSource) => T): T {
  const file = open(path);
  try {
    return use(file);
  } finally {
    closeSync(file.fd);
  }
}

/** Enough of a file to tell its format. */
export const headOf = (path: string): Uint8Array =>
  withOpen(path, (file) => file.read(0, Math.min(HEAD_BYTES, file.size)));

export const byName = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : 1;

/** The members of a zip of works, in order of name; undefined for any other file, such as an `.mxl`. */
export function membersOf(path: string): Map<string, Member> | undefined {
  const members = withOpen(path, (file) =>
    isZip(file.read(0, 4)) ? listArchive(file) : undefined,
  );
  if (!members || isDocument(members)) return undefined;
  // Names in an unknown code page can decode alike, so later ones get a number.
  return new Map(
    members
      .sort(byName)
      .map((member, i) => [
        member.name === members[i - 1]?.name ? `${member.name} (${i})` : member.name,
        member,
      ]),
  );
}

export const isOwnFile = ({ zipped, piped, unpacked }: Entry): boolean =>
  !(zipped || piped || unpacked);

/**
 * A large file is judged by its head first, so that a stray or oversized one is never read. With
 * `streamsSound`, the head is all that is read of a recording in a file of its own.
 */
export async function bytesOf(entry: Entry, streamsSound = false): Promise<Uint8Array> {
  const { file: path, zipped, piped, unpacked, fault } = entry;
  if (fault) throw new InputError(fault);
  if (unpacked) return unpacked.bytes;
  if (piped) return piped;
  const file = open(zipped?.archive ?? path);
  try {
    const size = zipped?.member.bytes ?? file.size;
    let limit = limitFor();
    if (size > HEAD_BYTES) {
      const head = zipped
        ? await unpack(file, zipped.member, HEAD_BYTES)
        : file.read(0, HEAD_BYTES);
      const format = await formatOf(head, entry.id);
      if (format === "audio" && streamsSound && !zipped) return head;
      limit = limitFor(format);
      checkLimit(limit, size);
    }
    return zipped ? await unpack(file, zipped.member, size, limit) : readFileSync(file.fd);
  } finally {
    closeSync(file.fd);
  }
}

const MOST_BESIDE_BYTES = 2 ** 20;
/** The latest zip that was searched, which is not listed again for each of its scores. */
let listed: { archive: string; size: number; members: Map<string, Member> } | undefined;

/** The text of a small file in an entry's folder, on disk or in a zip. */
async function textBeside(entry: Entry, name: string): Promise<string | undefined> {
  const { zipped } = entry;
  if (!zipped) {
    const path = join(dirname(entry.file), name);
    if (!isOwnFile(entry) || !isFile(path)) return undefined;
    return textOf(withOpen(path, (file) => file.read(0, Math.min(file.size, MOST_BESIDE_BYTES))));
  }
  const file = open(zipped.archive);
  try {
    if (listed?.archive !== zipped.archive || listed.size !== file.size) {
      const members = listArchive(file).map((member) => [member.name, member] as const);
      listed = { archive: zipped.archive, size: file.size, members: new Map(members) };
    }
    const member = listed.members.get(zipped.member.name.replace(/[^/]*$/, name));
    return member && textOf(await unpack(file, member, MOST_BESIDE_BYTES));
  } finally {
    closeSync(file.fd);
  }
}

export const styleOf = async (entry: Entry): Promise<string | undefined> =>
  entry.unpacked?.style ??
  (await textBeside(entry, basename(entry.file).replace(/(\.mscx)?$/, ".mss"))) ??
  textBeside(entry, STYLE_FILE);

/** The text of the `beat_midi.txt` beside an entry's file. */
export async function beatsOf({ beats, zipped, unpacked }: Entry): Promise<string | undefined> {
  if (unpacked) return unpacked.beats;
  if (!zipped?.beats) return beats && textOf(readFileSync(beats));
  const file = open(zipped.archive);
  try {
    return textOf(await unpack(file, zipped.beats));
  } finally {
    closeSync(file.fd);
  }
}
