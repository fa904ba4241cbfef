// Tells a file's format by its content. Each parser but MIDI's is loaded when its format turns up.
import { InputError, NotMusicError } from "../base/errors.ts";
import type { Piece } from "../music/piece.ts";
import { isAbc } from "./abc/detect.ts";
import { isZip } from "./archive.ts";
import { HEAD_BYTES, hasTag, textOf } from "./bytes.ts";
import { CONTAINERS, containerOf, isMusPy } from "./containers.ts";
import { foreignBySignature, foreignByText, foreignInGzip, notMusic } from "./foreign.ts";
import { checkLimit, withinLimits } from "./limits.ts";
import { findMidiHeader } from "./midi/chunks.ts";
import { readMidi } from "./midi/read.ts";
import { isSound } from "./sound.ts";
import { declaredText } from "./text.ts";

type Reader = (
  bytes: Uint8Array,
  around: Surroundings,
) => AsyncIterable<Piece> | Promise<Iterable<Piece>>;

const MUSESCORE = /<museScore[\s>]/;

async function readXml(bytes: Uint8Array, style?: string): Promise<Piece[]> {
  const xml = await declaredText(bytes);
  return MUSESCORE.test(xml.slice(0, 2048))
    ? [(await import("./musescore/read.ts")).readMuseScore(xml, style)]
    : [(await import("./musicxml/read.ts")).readMusicXml(xml)];
}

const readers = {
  midi: readMidi,
  musicxml: (bytes) => readXml(bytes),
  musescore: async (bytes, { style }) => readXml(bytes, await style?.()),
  kern: async (bytes) => (await import("./kern/read.ts")).readKern(await declaredText(bytes)),
  abc: async (bytes) => (await import("./abc/read.ts")).readAbc(await declaredText(bytes)),
  muspy: async (bytes) => [(await import("./muspy/read.ts")).readMusPy(textOf(bytes))],
  mxl: async (bytes) => {
    const { xml, style } = await (await import("./musicxml/compressed.ts")).scoreIn(bytes);
    return readXml(xml, style);
  },
  // Sound is streamed, and may need ffmpeg, so it is heard where files are: see src/sources/load.ts.
  audio: () => {
    throw new InputError(
      "it is a recording, which compare, scan, index and inspect take as a file",
    );
  },
} satisfies Record<string, Reader>;

/** The format that a file's first bytes show. Throws an `InputError` if it is none that is read. */
export async function formatOf(head: Uint8Array, name = ""): Promise<keyof typeof readers> {
  if (hasTag(head, 0, "MThd")) return "midi";
  if (isZip(head)) return "mxl";
  if (await isSound(head, name)) return "audio";
  const known = hasTag(head, 0, "\x1f\x8b") ? await foreignInGzip(head) : foreignBySignature(head);
  if (known) throw new InputError(known);
  const container = containerOf(head);
  // Most JSON among music is settings, and most that is gzipped is not music.
  if (container) {
    const isStray = container === "json" || container === "gzip";
    throw new (isStray ? NotMusicError : InputError)(
      `it is ${container === "arrow" ? "an" : "a"} ${CONTAINERS[container]}, not one piece; give it as a SOURCE of its own`,
    );
  }
  const text = textOf(head);
  if (isMusPy(text)) return "muspy";
  const firstRecord = /^[ \t]*[^!\s].*/m.exec(text)?.[0].trim();
  if (firstRecord?.startsWith("**") && /(^|\s)\*\*kern(\s|$)/.test(firstRecord)) return "kern";
  if (/^\s*</.test(text) && /<score-(partwise|timewise)[\s>]/.test(text)) return "musicxml";
  if (/^\s*</.test(text) && MUSESCORE.test(text.slice(0, 2048))) return "musescore";
  if (findMidiHeader(head) >= 0) return "midi";
  const marked = foreignByText(text.slice(0, 2048));
  if (marked) throw new InputError(marked);
  // A database or a pickle may hold tunes, among bytes that no text has.
  if (isAbc(text.split("\0", 1)[0]!)) {
    // A tune copied from a chat may keep its fence; one fenced further down is a manual's example.
    if (text.trimStart().search(/^```/m) <= 0) return "abc";
    throw new NotMusicError("it is a document that quotes ABC; save the tune in a file of its own");
  }
  throw notMusic(text, name);
}

/** Reads every piece in a file, whatever its name. Throws an `InputError` that names the cause. */
export const readPieces = (bytes: Uint8Array): Promise<Piece[]> => piecesIn(bytes, {});

/** What is known of a file besides its bytes. */
export interface Surroundings {
  readonly name?: string;
  /** The text of MuseScore's style file, if one lies beside it. */
  readonly style?: () => Promise<string | undefined>;
}

export async function piecesIn(bytes: Uint8Array, around: Surroundings): Promise<Piece[]> {
  const format = await formatOf(bytes.subarray(0, HEAD_BYTES), around.name);
  checkLimit("fileBytes", bytes.length);
  return withinLimits(await readers[format](bytes, around));
}
