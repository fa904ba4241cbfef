// The members of a tar archive. Field offsets are those of POSIX's ustar header; long names and
// sizes come in pax records, or in GNU's forms.
import { InputError, NotMusicError } from "../../base/errors.ts";
import { hasTag, textOf } from "../../formats/bytes.ts";
import { isTarHeader } from "../../formats/containers.ts";
import type { Archived } from "./archives.ts";
import { ByteReader, CHUNK_BYTES, type Chunks, type Content, fromStream } from "./content.ts";

const BLOCK = 512;
const LONGEST_RECORDS = 2 ** 20;

const textAt = (bytes: Uint8Array, at = 0, length = bytes.length): string => {
  const field = bytes.subarray(at, at + length);
  const end = field.indexOf(0);
  return textOf(end < 0 ? field : field.subarray(0, end));
};

/** Octal, or in base 256 after a set top bit. */
const sizeIn = (header: Uint8Array): number =>
  header[124]! & 128
    ? header.subarray(125, 136).reduce((sum, byte) => 256 * sum + byte, 0)
    : Number.parseInt(textAt(header, 124, 12), 8) || 0;

function nameIn(header: Uint8Array): string {
  const prefix = hasTag(header, 257, "ustar\0") ? textAt(header, 345, 155) : "";
  return (prefix && `${prefix}/`) + textAt(header, 0, 100);
}

type Extended = Partial<Record<"path" | "linkpath" | "size", string>>;

const paxRecords = (bytes: Uint8Array): Extended =>
  Object.fromEntries(
    Array.from(textOf(bytes).matchAll(/^\d+ (path|linkpath|size)=(.*)$/gm), (each) =>
      each.slice(1),
    ),
  );

/**
 * Blocks of zeros are passed over and need not end it, so archives that were joined are one. After
 * a damaged header it goes on at the next sound one, and throws at the end.
 */
export async function* tarMembers({ chunks }: Content): AsyncGenerator<Archived> {
  const reader = new ByteReader(chunks);
  let extended: Extended = {};
  let [isAfterZeros, hasJunk, isDamaged] = [false, false, false];
  let left = 0;
  async function* body(): Chunks {
    while (left) {
      const chunk = await reader.take(Math.min(left, CHUNK_BYTES));
      if (!chunk.length) throw new InputError("it is cut off, with its archive");
      left -= chunk.length;
      yield chunk;
    }
  }
  for (let header = await reader.take(BLOCK); header.length; header = await reader.take(BLOCK)) {
    if (!isTarHeader(header)) {
      if (header.some(Boolean)) hasJunk = true;
      else isAfterZeros = true;
      // What follows the end mark may be anything, unless more members do.
      isDamaged ||= !isAfterZeros;
      continue;
    }
    isDamaged ||= hasJunk;
    isAfterZeros = false;
    const type = String.fromCharCode(header[156] || 48);
    const isExtension = "xgLK".includes(type);
    const bytes = "123456".includes(type)
      ? 0
      : (!isExtension && Number(extended.size)) || sizeIn(header);
    if (!Number.isSafeInteger(bytes) || bytes < 0 || (isExtension && bytes > LONGEST_RECORDS))
      throw new Error("a header has an impossible size");
    left = bytes;
    if (isExtension) {
      const records = await reader.take(bytes);
      left -= records.length;
      if (type === "x") Object.assign(extended, paxRecords(records));
      else if (type !== "g") extended[type === "L" ? "path" : "linkpath"] = textAt(records);
    } else {
      const { path = nameIn(header), linkpath } = extended;
      const name = path.replace(/^(\.?\/)+/, "");
      extended = {};
      if (type === "1" || type === "2") {
        const link = new NotMusicError(`it is a link to ${linkpath ?? textAt(header, 157, 100)}`);
        yield { name, bytes, open: () => Promise.reject(link) };
      } else if ("07S".includes(type) && !path.endsWith("/")) {
        yield { name, bytes, open: () => fromStream(body()) };
      }
    }
    if ((await reader.skip(left)) < left) throw new Error("it ends inside a file");
    await reader.skip((BLOCK - (bytes % BLOCK)) % BLOCK);
  }
  if (isDamaged) throw new Error("a header cannot be read");
}
