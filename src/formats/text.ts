// What the formats that are written as text have in common.

/** Each line that is not blank, and how many blank ones come before it. */
export function* linesOf(text: string): Generator<[line: string, blanksBefore: number]> {
  // A file that has passed through Windows twice ends its lines with CR CR LF.
  const lineEnd = /\r\r?\n|[\r\n]/g;
  let blanks = 0;
  for (let at = 0; at < text.length; ) {
    const end = lineEnd.test(text) ? lineEnd.lastIndex : text.length;
    const line = text.slice(at, end).trimEnd();
    at = end;
    if (line) yield [line, blanks];
    blanks = line ? 0 : blanks + 1;
  }
}

/** "3+2+2", as a meter's beats may be written. */
export const sumOf = (terms: string): number =>
  terms.split("+", 64).reduce((sum, term) => sum + Number(term), 0);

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
