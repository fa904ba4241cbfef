// Zip archives, one member at a time, so that a large one is never held whole. Field offsets are
// those of PKWARE's APPNOTE, sections 4.3.7, 4.3.12, 4.3.14 to 4.3.16 and 4.5.3.
import { InputError } from "../base/errors.ts";
import { hasTag } from "./bytes.ts";
import { checkLimit, checkUnpacked, limitFor } from "./limits.ts";

export interface ByteSource {
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

/** Plain data, so that any thread can unpack it. */
export interface Member {
  readonly name: string;
  readonly offset: number;
  readonly packedBytes: number;
  readonly bytes: number;
  readonly method: number;
  /** The CRC-32 that the archive states, which tells when a member has changed. */
  readonly crc: number;
  readonly encrypted: boolean;
}

export const isZip = (head: Uint8Array): boolean =>
  hasTag(head, 0, "PK\x03\x04") || hasTag(head, 0, "PK\x05\x06");

export const inMemory = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: (offset, length) => bytes.subarray(offset, offset + length),
});

export const damaged = (): InputError => new InputError("it is a damaged or cut-off zip archive");
const UTF8 = new TextDecoder();
const STORED = 0;
const DEFLATED = 8;
/** A 32-bit field with this value stands in the zip64 record instead. */
const IN_ZIP64 = 0xffffffff;

function bytesAt(source: ByteSource, offset: number, length: number): Uint8Array {
  if (offset < 0 || offset + length > source.size) throw damaged();
  return source.read(offset, length);
}

function number(bytes: Uint8Array, at: number, size: number): number {
  if (at + size > bytes.length) throw damaged();
  let value = 0;
  for (let i = size - 1; i >= 0; i--) value = 256 * value + bytes[at + i]!;
  return value;
}

function directoryOf(source: ByteSource): Uint8Array {
  const tailBytes = Math.min(source.size, 65_535 + 42);
  const tail = bytesAt(source, source.size - tailBytes, tailBytes);
  let end = tail.length - 22;
  while (end >= 0 && !hasTag(tail, end, "PK\x05\x06")) end--;
  if (end < 0) throw damaged();
  if (!hasTag(tail, end - 20, "PK\x06\x07")) {
    return bytesAt(source, number(tail, end + 16, 4), number(tail, end + 12, 4));
  }
  const record = bytesAt(source, number(tail, end - 12, 8), 56);
  checkLimit("members", number(record, 32, 8));
  return bytesAt(source, number(record, 48, 8), number(record, 40, 8));
}

function extraField(extras: Uint8Array, id: number): Uint8Array | undefined {
  for (let at = 0; at + 4 <= extras.length; at += 4 + number(extras, at + 2, 2)) {
    if (number(extras, at, 2) === id)
      return extras.subarray(at + 4, at + 4 + number(extras, at + 2, 2));
  }
}

/** The files in an archive, without unpacking any. */
export function listArchive(source: ByteSource): Member[] {
  const directory = directoryOf(source);
  const members: Member[] = [];
  let total = 0;
  let packed = 0;
  for (let at = 0; at < directory.length; ) {
    if (!hasTag(directory, at, "PK\x01\x02")) throw damaged();
    const field = (offset: number, size: number) => number(directory, at + offset, size);
    const extrasAt = at + 46 + field(28, 2);
    const extras = directory.subarray(extrasAt, extrasAt + field(30, 2));
    const wide = extraField(extras, 1) ?? extras;
    let used = 0;
    const [bytes, packedBytes, offset] = [24, 20, 42].map((place) =>
      field(place, 4) === IN_ZIP64 ? number(wide, 8 * used++, 8) : field(place, 4),
    ) as [number, number, number];
    // Archivers that write names in a local code page add the Unicode name as field 0x7075.
    const name = UTF8.decode(
      extraField(extras, 0x7075)?.subarray(5) ?? directory.subarray(at + 46, extrasAt),
    ).replaceAll("\\", "/");
    total += bytes;
    checkUnpacked(total, source.size);
    // Members that share their bytes would let a tiny archive pass for a huge one.
    packed += packedBytes;
    if (packed > source.size) throw damaged();
    if (!name.endsWith("/")) {
      checkLimit("members", members.length + 1);
      members.push({
        name,
        offset,
        packedBytes,
        bytes,
        method: field(10, 2),
        crc: field(16, 4),
        encrypted: field(8, 2) % 2 === 1,
      });
    }
    at = extrasAt + extras.length + field(32, 2);
  }
  return members;
}

/** Deflate unpacks to at most 1,032 times its size, which bounds the memory that a step takes. */
const STEP_BYTES = 8192;

/** A member's bytes, or only the first `most` of them. */
export async function unpack(
  source: ByteSource,
  member: Member,
  most = member.bytes,
  limit = limitFor(),
): Promise<Uint8Array> {
  const wanted = Math.min(most, member.bytes);
  checkLimit(limit, wanted);
  const bytes = await firstBytes(source, member, wanted);
  // A damaged member can unpack without a fault, into wrong notes.
  if (wanted === member.bytes) {
    const { default: crc32 } = await import("crc-32");
    if (crc32.buf(bytes) >>> 0 !== member.crc) throw damaged();
  }
  return bytes;
}

/** Where a member's packed bytes lie. Throws if they cannot be unpacked. */
export function packedRange(source: ByteSource, member: Member) {
  const { offset, packedBytes, method, encrypted } = member;
  if (encrypted) throw new InputError("it is locked with a password; unpack the archive first");
  if (method !== STORED && method !== DEFLATED) {
    throw new InputError("it is packed by a method other than Deflate; unpack the archive first");
  }
  const header = bytesAt(source, offset, 30);
  const from = offset + 30 + number(header, 26, 2) + number(header, 28, 2);
  return { from, to: from + packedBytes, isDeflated: method === DEFLATED };
}

async function firstBytes(source: ByteSource, member: Member, wanted: number) {
  const { packedBytes } = member;
  const { from: start, isDeflated } = packedRange(source, member);
  if (!isDeflated) return bytesAt(source, start, wanted);

  const { Inflate } = await import("fflate");
  const unpacked = new Uint8Array(wanted);
  let filled = 0;
  const inflate = new Inflate((chunk) => {
    if (filled < wanted) unpacked.set(chunk.subarray(0, wanted - filled), filled);
    filled += chunk.length;
  });
  const whole = wanted === member.bytes;
  try {
    for (let at = 0; at < packedBytes && filled <= wanted; at += STEP_BYTES) {
      const length = Math.min(STEP_BYTES, packedBytes - at);
      inflate.push(bytesAt(source, start + at, length), at + length === packedBytes);
    }
  } catch {
    throw damaged();
  }
  if (whole ? filled !== wanted : filled < wanted) throw damaged();
  return unpacked;
}

/** Whether a zip is one document, such as an `.mxl` score, and not a folder of works. */
export const isDocument = (members: readonly Member[]): boolean =>
  members.some(({ name }) =>
    /^(META-INF\/container\.xml|\[Content_Types\]\.xml|mimetype|metainfo\.xml|Content\/score\.gpif)$/.test(
      name,
    ),
  );
