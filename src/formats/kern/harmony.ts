// The spines that hold chords, each in its own spelling.
import { chordSymbol, fifthsOf, KINDS, NO_CHORD, sharpsIn, typedChord } from "../chords.ts";
import { memoised } from "../memoised.ts";

export interface Key {
  /** On the line of fifths. */
  readonly tonic: number;
  readonly isMinor: boolean;
}

/** "*G:" or "*b-:". */
export function keyIn(token: string): Key | undefined {
  const [, letter, signs] = /^\*([A-Ga-g])([#-]{0,2}):/.exec(token) ?? [];
  return letter ? { tonic: fifthsOf(letter, sharpsIn(signs!)), isMinor: letter >= "a" } : undefined;
}

/** Fifths from the tonic to each degree of the major scale. */
const DEGREES = [0, 2, 4, -1, 1, 3, 5];

const HARTE_NAMES: ReadonlyMap<string, string> = new Map([
  ["maj", ""],
  ["maj6", "6"],
  ["hdim7", "m7b5"],
  ["minmaj7", "m(maj7)"],
  ["1", "5"],
]);

/** A chord that is given as its degrees alone. */
function qualityOf(list: string): string {
  const has = (degree: string) => list.split(",").includes(degree);
  const seventh = has("b7") ? "7" : has("7") ? "maj7" : "";
  if (has("b3")) return has("b5") ? (seventh ? "m7b5" : "dim") : `m${seventh}`;
  if (has("3")) return (has("#5") ? "aug" : "") + seventh;
  return has("4") ? `${seventh}sus4` : has("2") ? `${seventh}sus2` : seventh;
}

/** Harte's syntax: "A-:min7(11)/b3". */
function harte(token: string): string | undefined {
  if (/^(N|r;?)$/.test(token)) return NO_CHORD;
  const [, letter, signs, name = "", list, bassSigns, degree] =
    /^([A-G])([#b-]{0,2})(?::([a-z\d]*)(?:\(([\d#b*,]*)\))?)?(?:\/([#b]{0,2})([1-9]\d?))?$/.exec(
      token,
    ) ?? [];
  if (!letter) return undefined;
  const root = fifthsOf(letter, sharpsIn(signs!));
  const bass = degree ? root + DEGREES[(Number(degree) - 1) % 7]! + 7 * sharpsIn(bassSigns!) : root;
  const named = HARTE_NAMES.get(name) ?? name.replace("min", "m");
  const quality = !list
    ? named
    : name
      ? `${named}(${list.replaceAll("*", "no")})`
      : qualityOf(list);
  return chordSymbol(root, quality, bass);
}

const NUMERALS = ["i", "ii", "iii", "iv", "v", "vi", "vii"];

/** Roman numerals: "-VII", "viio7", "V7b/V". A minor key has the degrees of its harmonic scale. */
function roman(token: string, key?: Key): string | undefined {
  if (/^r;?$/.test(token)) return NO_CHORD;
  if (!key) return undefined;
  let { tonic, isMinor } = key;
  let chord: string | undefined;
  for (const each of token.split("/").reverse()) {
    const [, signs, numeral = "", fifth, seventh, inversion] =
      /^[~(]?([#-]?)([IV]+|[iv]+)([o+]?)([MmD]?7|9|11|13)?([b-d]?)/.exec(each) ?? [];
    const degree = NUMERALS.indexOf(numeral.toLowerCase());
    if (degree < 0) return undefined;
    const flattened = isMinor && !signs && (degree === 2 || degree === 5);
    tonic += DEGREES[degree]! + 7 * (sharpsIn(signs!) - +flattened);
    isMinor = numeral >= "i";
    const top = seventh === "M7" ? "maj7" : (seventh?.replace(/^\D/, "") ?? "");
    const triad = fifth === "o" ? "dim" : fifth ? "aug" : isMinor ? "m" : "";
    const above = { b: isMinor ? -3 : 4, c: fifth === "o" ? -6 : 1, d: -2 }[inversion!] ?? 0;
    chord = chordSymbol(tonic, triad + top, tonic + above);
  }
  return chord;
}

/** MusicXML's kinds: "B- minor-seventh/F". */
function kinds(token: string): string | undefined {
  const [, root, kind = "", bass = ""] = /^([A-G][#-]*) ?([a-z\d-]*)(\/.*)?/.exec(token) ?? [];
  if (kind === "none") return NO_CHORD;
  return root && typedChord(`${root}${KINDS.get(kind) ?? ""}${bass}`.replaceAll("-", "b"));
}

const jazz = (token: string): string | undefined =>
  typedChord(token.replace(/(?<=[A-G])-/g, "b").replace(/[:;]/g, ""));

/** Where a file has several, the earliest in this list gives the chords. */
export const HARMONY_SPINES = new Map<string, (token: string, key?: Key) => string | undefined>([
  ["**harte", memoised(harte)],
  ["**mxhm", kinds],
  ["**jazz", jazz],
  ["**chords", jazz],
  ["**harm", roman],
]);
