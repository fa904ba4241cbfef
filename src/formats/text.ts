// What the formats that are written as text have in common.
import { decoderOf, HEAD_BYTES, isUtf8, textOf } from "./bytes.ts";

const CHARSET =
  /^<\?xml[^>]{0,60}encoding\s*=\s*["']([\w-]+)|^(?:%%|I:) ?abc-charset[ \t]+([\w-]+)/m;

const MOST_LINES = 1e6;

/** In the character set that XML or ABC declares, or else in the one that its accented lines show. */
export async function declaredText(bytes: Uint8Array): Promise<string> {
  const text = textOf(bytes);
  if (bytes[0]! >= 0xef) return text;
  const [, xml, declared = xml] = CHARSET.exec(text.slice(0, HEAD_BYTES / 16)) ?? [];
  if (declared && !/^utf/i.test(declared)) {
    try {
      return decoderOf(declared)(bytes);
    } catch {
      // The notes are ASCII in a character set that is not known, too.
      return text;
    }
  }
  if (!text.includes("\ufffd")) return text;
  // A tunebook may be pasted together from files in several encodings.
  const lines: Uint8Array[] = [];
  for (let at = 0; at < bytes.length && lines.length < MOST_LINES; at += lines.at(-1)!.length)
    lines.push(bytes.subarray(at, bytes.indexOf(10, at) + 1 || bytes.length));
  const encoding = (await import("./encoding.ts")).encodingOf(
    lines.filter((line) => !isUtf8(line)),
  );
  if (!encoding || lines.length === MOST_LINES) return text;
  const decode = decoderOf(encoding);
  return lines.map((line) => (isUtf8(line) ? textOf(line) : decode(line))).join("");
}

/** Each line that is not blank, how many blank ones come before it, and its number from 1. */
export function* linesOf(
  text: string,
): Generator<[line: string, blanksBefore: number, number: number]> {
  // A file that has passed through Windows twice ends its lines with CR CR LF.
  const lineEnd = /\r\r?\n|[\r\n]/g;
  const hasReturns = text.includes("\r");
  let blanks = 0;
  for (let at = 0, number = 1; at < text.length; number++) {
    const found = hasReturns ? lineEnd.test(text) && lineEnd.lastIndex : text.indexOf("\n", at) + 1;
    const end = found || text.length;
    const line = text.slice(at, end).trimEnd();
    at = end;
    if (line) yield [line, blanks, number];
    blanks = line ? 0 : blanks + 1;
  }
}

/** "3+2+2", as a meter's beats may be written. */
export const sumOf = (terms: string): number =>
  terms.split("+", 64).reduce((sum, term) => sum + Number(term), 0);

/** Quarters in each note value, by the names that MusicXML and MuseScore share. */
export const NOTE_VALUES: ReadonlyMap<string, number> = new Map(
  "long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
    .split(" ")
    .map((name, i) => [name, 16 / 2 ** i]),
);

export const hyphenated = (syllable: string, goesOn: boolean): string =>
  goesOn && !syllable.endsWith("-") ? `${syllable}-` : syllable;

/** Each accent as TeX and as HTML spell it, and its combining character. */
const ACCENTS = [
  ["`", "grave", "\u0300"],
  ["'", "acute", "\u0301"],
  ["^", "circ", "\u0302"],
  ["~", "tilde", "\u0303"],
  ['"', "uml", "\u0308"],
  ["o", "ring", "\u030a"],
  ["v", "caron", "\u030c"],
  ["c", "cedil", "\u0327"],
] as const;

const LETTERS: Readonly<Record<string, string>> = {
  "\\ss": "ß",
  "&szlig;": "ß",
  "\\aa": "å",
  "\\AA": "Å",
  "\\ae": "æ",
  "&aelig;": "æ",
  "\\/o": "ø",
  "&oslash;": "ø",
  "\\&": "&",
  "&amp;": "&",
  "\\%": "%",
};

const ESCAPE = /\\u([\da-f]{4})|\\[&%]|\\(\S)([a-z])|&([a-z])([a-z]{2,5});/gi;

/** A title with its accents typed in ASCII, as `\"u`, `&uuml;` or `\u00fc`. */
export const withAccents = (title: string): string =>
  title
    .slice(0, 1000)
    .replace(ESCAPE, (typed, code?: string, sign?, after?, before?, name?) => {
      if (code) return String.fromCharCode(Number.parseInt(code, 16));
      const accent = ACCENTS.find(([tex, html]) => tex === sign || html === name)?.[2];
      return accent ? (after ?? before) + accent : (LETTERS[typed] ?? typed);
    })
    .normalize();
