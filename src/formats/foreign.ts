// Files that hold music which Reprise cannot read, and how to get notes out of each.
import { NotMusicError, PlaceholderError } from "../base/errors.ts";
import { hasTag } from "./bytes.ts";
import { isLfsPointer } from "./containers.ts";
import { isNamedAsSound } from "./extensions.ts";

const project = (program: string) =>
  `it is a project of ${program}. Open it there and export a MIDI file`;
const score = (program: string) =>
  `it is a ${program} score. Open it there and export MusicXML or MIDI`;

const packed = (kind: string) => `it is packed as ${kind}; unpack it first`;

export const DECODE_TOKENS =
  "token ids, which only their tokenizer can read; decode them to MIDI or ABC first";

const SIGNATURES: [offset: number, tag: string, message: string][] = [
  [0, "SMF2CLIP", "it is a MIDI 2.0 clip. Export it as a standard MIDI file"],
  [0, "FLhd", project("FL Studio")],
  [0, "<REAPER_PROJECT", project("REAPER")],
  [8, "NUND", project("Cubase or Nuendo")],
  [0, "BtWg", project("Bitwig Studio")],
  [0, "#G\xc0\xab", project("Logic or GarageBand")],
  [1, "0010111100101011", project("Pro Tools")],
  [1, "SIBELIUS", score("Sibelius")],
  [0, "ENIGMA BINARY", score("Finale")],
  [0, "Finale(R)", score("Finale")],
  [1, "FICHIER GUITAR", score("Guitar Pro")],
  [0, "BCFZ", score("Guitar Pro")],
  [0, "FEA1", "it is a table in Feather 1. Save it again as Feather 2 or Parquet"],
  [0, "7z\xbc\xaf", packed("7z")],
  [0, "Rar!\x1a", packed("RAR")],
  [4, "1AY&SY", packed("bzip2")],
  [0, "\xfd7zXZ", packed("xz")],
  [0, "(\xb5/\xfd", packed("Zstandard")],
];

const MARKS: [RegExp, message: string][] = [
  [/^Content\/score\.gpif$/m, score("Guitar Pro")],
  [/^NotationMetadata\.xml$/m, score("Finale")],
  [/^score\.dtn$/m, score("Dorico")],
  [/<mei[\s>]/, "it is an MEI score. Convert it to MusicXML or MIDI, for example with MuseScore"],
  [/^\\version "2\./m, "it is a LilyPond score. Add a \\midi block, and LilyPond writes MIDI"],
  [/<Ableton\s/, project("Ableton Live")],
  [/<lmms-project\s/, project("LMMS")],
  [/^metainfo\.xml$/m, project("Studio One")],
];

export const foreignBySignature = (bytes: Uint8Array): string | undefined =>
  SIGNATURES.find(([offset, tag]) => hasTag(bytes, offset, tag))?.[2];

/** `text` is the start of a file, or the names in a zip, one to a line. */
export const foreignByText = (text: string): string | undefined =>
  MARKS.find(([mark]) => mark.test(text))?.[1];

/** Ableton Live saves its XML gzipped. */
export async function foreignInGzip(bytes: Uint8Array): Promise<string | undefined> {
  const { Gunzip, strFromU8 } = await import("fflate");
  let start = "";
  try {
    new Gunzip((chunk) => {
      start += strFromU8(chunk.subarray(0, 1024), true);
    }).push(bytes.subarray(0, 4096));
  } catch {
    return undefined;
  }
  return foreignByText(start);
}

/** What to say of a file in no known format. `text` is its start. */
export function notMusic(text: string, name = ""): NotMusicError {
  if (!text.trim()) return new NotMusicError("it is empty");
  if (isLfsPointer(text))
    return new PlaceholderError("it is a Git LFS pointer; fetch the file with git lfs pull");
  if (
    /^\s*</.test(text) &&
    /<(!doctype html|html|head|body|script)[\s>]/i.test(text.slice(0, 2048))
  )
    return new PlaceholderError("it is a web page, as a failed download leaves");
  if (isNamedAsSound(name)) return new NotMusicError("it is named as a recording, but holds text");
  if (/\.jsonl?$/i.test(name))
    return new NotMusicError("it is named as JSON, but does not begin as JSON does");
  if (text.startsWith("NUMPY", 1) || /^(\d+[\s,]+){16}/.test(text.slice(0, 400)))
    return new NotMusicError(`it holds numbers, such as ${DECODE_TOKENS}`);
  return new NotMusicError("it is not MIDI, MusicXML, MuseScore, ABC or Humdrum kern");
}
