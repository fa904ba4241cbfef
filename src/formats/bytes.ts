/** A file's format shows within this many bytes. */
export const HEAD_BYTES = 65_536;

/** Whether the bytes at `at` spell `tag`, one byte a character. */
export function hasTag(bytes: Uint8Array, at: number, tag: string): boolean {
  for (let i = 0; i < tag.length; i++) if (bytes[at + i] !== tag.charCodeAt(i)) return false;
  return true;
}

/** Where `tag` first begins in [from, to), or −1. */
export function findTag(bytes: Uint8Array, tag: string, from = 0, to = bytes.length): number {
  const first = tag.charCodeAt(0);
  for (let at = from; at < to; at++) if (bytes[at] === first && hasTag(bytes, at, tag)) return at;
  return -1;
}

const UTF8 = new TextDecoder();

/** UTF-8, or the UTF-16 that a byte-order mark declares, as XML requires. */
export function textOf(bytes: Uint8Array): string {
  if (hasTag(bytes, 0, "\xff\xfe")) return new TextDecoder("utf-16le").decode(bytes);
  if (hasTag(bytes, 0, "\xfe\xff")) return new TextDecoder("utf-16be").decode(bytes);
  return UTF8.decode(bytes);
}

export const isUtf8 = (bytes: Uint8Array): boolean =>
  bytes.every((byte) => byte < 128) || !UTF8.decode(bytes).includes("\ufffd");

/** Decodes a text piece by piece. Only so does Node 20 tell Windows-1252 from Latin-1. */
export function decoderOf(encoding = "utf-8"): (bytes: Uint8Array) => string {
  const decoder = new TextDecoder(encoding);
  return (bytes) => decoder.decode(bytes, { stream: true });
}

export const UNKNOWN_ENCODING =
  "some words or names were left out, since it is in doubt how they are encoded";

const LONGEST_NAME = 200;

/**
 * A title or name on one line, without the control characters that a terminal would obey. One that
 * was not decoded rightly is left out.
 */
export const cleanName = (text: string): string =>
  (text.includes("\ufffd") ? "" : text)
    .trimStart()
    .slice(0, 10 * LONGEST_NAME)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, LONGEST_NAME);
