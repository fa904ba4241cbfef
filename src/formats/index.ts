// Tells a file's format by its content. Each parser but MIDI's is loaded when its format turns up.
import { InputError, NotMusicError } from "../music/errors.ts";
import type { Piece } from "../music/piece.ts";
import { inMemory, isDocument, isZip, listArchive, unpack } from "./archive.ts";
import { hasTag, textOf } from "./bytes.ts";
import { foreignBySignature, foreignByText, foreignInGzip } from "./foreign.ts";
import { checkLength, checkLimit } from "./limits.ts";
import { findMidiHeader } from "./midi/chunks.ts";
import { readMidi } from "./midi/read.ts";

/** A file's format shows within this many bytes. */
export const HEAD_BYTES = 65_536;

const ABC_KEY = /^[ \t]*K:[ \t]*([A-G]|[a-g][#b]?m?\b|H[Pp]|none|clef|treble|bass|alto|perc|%|$)/m;

type Reader = (bytes: Uint8Array) => Piece[] | Promise<Piece[]>;

const readers = {
  midi: (bytes) => [readMidi(bytes)],
  musicxml: async (bytes) => [(await import("./musicxml.ts")).readMusicXml(textOf(bytes))],
  kern: async (bytes) => (await import("./kern.ts")).readKern(textOf(bytes)),
  abc: async (bytes) => (await import("./abc/read.ts")).readAbc(textOf(bytes)),
  mxl: readCompressed,
} satisfies Record<string, Reader>;

/** The format that a file's first bytes show. Throws an `InputError` if it is none that is read. */
export async function formatOf(head: Uint8Array): Promise<keyof typeof readers> {
  if (hasTag(head, 0, "MThd")) return "midi";
  if (isZip(head)) return "mxl";
  const known = hasTag(head, 0, "\x1f\x8b") ? await foreignInGzip(head) : foreignBySignature(head);
  if (known) throw new InputError(known);
  const text = textOf(head);
  const firstRecord = /^[ \t]*[^!\s].*/m.exec(text)?.[0].trim();
  if (firstRecord?.startsWith("**") && /(^|\s)\*\*kern(\s|$)/.test(firstRecord)) return "kern";
  if (/^\s*</.test(text) && /<score-(partwise|timewise)[\s>]/.test(text)) return "musicxml";
  if (findMidiHeader(head) >= 0) return "midi";
  const marked = foreignByText(text.slice(0, 2048));
  if (marked) throw new InputError(marked);
  // The reference number is often left out of a single tune, but never the key.
  if (/^[ \t]*[XTML]:/m.test(text) && ABC_KEY.test(text) && !text.includes("```")) return "abc";
  throw new NotMusicError(
    head.length ? "it is not MIDI, MusicXML, ABC or Humdrum kern" : "it is empty",
  );
}

/** The score in an `.mxl`. Its container is not parsed as XML, since real ones are often broken. */
async function readCompressed(bytes: Uint8Array): Promise<Piece[]> {
  const source = inMemory(bytes);
  const members = listArchive(source);
  const known = foreignByText(members.map(({ name }) => name).join("\n"));
  if (known) throw new InputError(known);
  if (!isDocument(members))
    throw new InputError("it is a zip archive, not one piece; unpack it first");
  const container = members.find(({ name }) => name === "META-INF/container.xml");
  const listing = container ? textOf(await unpack(source, container)) : "";
  const scores = members.filter(
    (member) => member !== container && /\.(music)?xml$/i.test(member.name),
  );
  const root = scores.find(({ name }) => listing.includes(name)) ?? scores[0];
  const xml = root && (await unpack(source, root));
  if (!xml || !/<score-(partwise|timewise)/.test(textOf(xml.subarray(0, HEAD_BYTES)))) {
    throw new NotMusicError("it is a zipped document that holds no MusicXML");
  }
  return readers.musicxml(xml);
}

/** Reads every piece in a file, whatever its name. Throws an `InputError` that names the cause. */
export async function readPieces(bytes: Uint8Array): Promise<Piece[]> {
  const format = await formatOf(bytes.subarray(0, HEAD_BYTES));
  checkLimit("fileBytes", bytes.length);
  const pieces = await readers[format](bytes);
  pieces.forEach(checkLength);
  return pieces;
}
