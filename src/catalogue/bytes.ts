// The bytes behind an entry: a file, or a member of a zip archive.
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import {
  type ByteSource,
  isDocument,
  isZip,
  listArchive,
  type Member,
  unpack,
} from "../formats/archive.ts";
import { formatOf, HEAD_BYTES } from "../formats/index.ts";
import { checkLimit } from "../formats/limits.ts";
import type { Entry } from "./sources.ts";

function open(path: string): ByteSource & { fd: number } {
  const fd = openSync(path, "r");
  return {
    fd,
    size: fstatSync(fd).size,
    read(offset, length) {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
    },
  };
}

/** The members of a zip of works; undefined for any other file, such as an `.mxl` score. */
export function membersOf(path: string): Member[] | undefined {
  const file = open(path);
  try {
    const members = isZip(file.read(0, 4)) ? listArchive(file) : undefined;
    return members && !isDocument(members) ? members : undefined;
  } finally {
    closeSync(file.fd);
  }
}

/** A large file is judged by its head first, so that a stray or oversized one is never read. */
export async function bytesOf({ file: path, zipped }: Entry): Promise<Uint8Array> {
  const file = open(zipped?.archive ?? path);
  try {
    const size = zipped?.member.bytes ?? file.size;
    if (size > HEAD_BYTES) {
      await formatOf(
        zipped ? await unpack(file, zipped.member, HEAD_BYTES) : file.read(0, HEAD_BYTES),
      );
      checkLimit("fileBytes", size);
    }
    return zipped ? await unpack(file, zipped.member) : readFileSync(file.fd);
  } finally {
    closeSync(file.fd);
  }
}

/** The text of the `beat_midi.txt` beside an entry's file. */
export async function beatsOf({ beats, zipped }: Entry): Promise<string | undefined> {
  if (!zipped?.beats) return beats && readFileSync(beats, "utf8");
  const file = open(zipped.archive);
  try {
    return new TextDecoder().decode(await unpack(file, zipped.beats));
  } finally {
    closeSync(file.fd);
  }
}
