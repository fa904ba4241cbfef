// Tells a recording by its first bytes, without loading anything that decodes one.
import { hasTag } from "./bytes.ts";

const SIGNATURES = [
  [8, "WAVE", "WAV"],
  [0, "fLaC", "FLAC"],
  [0, "OggS", "Ogg"],
  [0, "ID3", "MP3"],
  [8, "AIF", "AIFF"],
  [0, "caff", "CAF"],
  [0, "0&\xb2u", "WMA"],
  [0, "#!AMR", "AMR"],
  [8, "AVI ", "AVI"],
  [0, "\x1a\x45\xdf\xa3", "WebM"],
  [4, "ftypM4A", "M4A"],
  [4, "ftyp", "MP4"],
] as const;

/** Pictures that share MP4's container. */
const PICTURES = ["hei", "hev", "mif1", "msf1", "avi", "crx"];

export type SoundKind = (typeof SIGNATURES)[number][2] | "AAC";

/** A bare MPEG stream begins with eleven set bits, as does text in UTF-16, whose mark reads as layer I. */
function mpegKind([first, second = 0, third = 0]: Uint8Array): SoundKind | undefined {
  if (first !== 0xff || second < 0xe0) return undefined;
  const layer = (second >> 1) & 3;
  if (layer === 0) return second >= 0xf0 ? "AAC" : undefined;
  return layer !== 3 && third < 0xf0 ? "MP3" : undefined;
}

export function soundKindOf(head: Uint8Array): SoundKind | undefined {
  if (PICTURES.some((brand) => hasTag(head, 4, `ftyp${brand}`))) return undefined;
  return SIGNATURES.find(([offset, tag]) => hasTag(head, offset, tag))?.[2] ?? mpegKind(head);
}
