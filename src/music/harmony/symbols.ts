// Chord symbols as triads, and as Roman numerals in a key.
import { estimateKey, type Key, spell } from "../key.ts";

const QUALITIES = ["major", "minor", "diminished", "augmented"] as const;

/** What is compared of a chord. Sevenths, suspensions and inversions make no difference. */
export interface Triad {
  /** A pitch class. */
  readonly root: number;
  readonly quality: (typeof QUALITIES)[number];
}

const NATURALS = "C.D.EF.G.A.B";

/** Nothing for "N.C.". */
export function triadOf(symbol: string): (Triad & { seventh: string }) | undefined {
  const [, letter, signs = "", rest = ""] = symbol.match(/^([A-G])(#*|b*)(?![#b])([^/]*)/) ?? [];
  if (!letter) return undefined;
  const root = (NATURALS.indexOf(letter) + 24 + (signs[0] === "#" ? 1 : -1) * signs.length) % 12;
  const isMinor = /^(m(?!a)|-)/.test(rest);
  let quality: Triad["quality"] = isMinor ? "minor" : "major";
  if (/^(dim|[o°ø])/.test(rest) || (isMinor && /[b-]5/.test(rest))) quality = "diminished";
  else if (/^(aug|\+)/.test(rest)) quality = "augmented";
  const seventh = /(maj?|Maj|M|Δ)(7|9|11|13)/.test(rest)
    ? "maj7"
    : /(?<!add)(7|9|11|13)|ø/.test(rest)
      ? "7"
      : "";
  return { root, quality, seventh };
}

/** A number for a triad, once it has been moved by some semitones. Equal triads have equal numbers. */
export const triadCode = ({ root, quality }: Triad, semitones = 0): number =>
  12 * QUALITIES.indexOf(quality) + ((((root + semitones) % 12) + 12) % 12);

export const triadSymbol = ({ root, quality }: Triad, key: Key): string =>
  spell(root, key).name.replaceAll("♯", "#").replaceAll("♭", "b") +
  (quality === "minor" ? "m" : "");

const NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII"];

/** Such as "vi", "♭VII" or "V7"; empty for "N.C.". */
export function romanNumeral(symbol: string, key: Key): string {
  const triad = triadOf(symbol);
  if (!triad) return "";
  const { root, quality, seventh } = triad;
  const lower = quality === "minor" || quality === "diminished";
  const numeral = spell(root, key).degree.replace(/\d/, (step) => NUMERALS[+step - 1]!);
  const mark = { major: "", minor: "", diminished: "°", augmented: "+" }[quality];
  return (lower ? numeral.toLowerCase() : numeral) + mark + seventh;
}

const THIRD_AND_FIFTH = { major: [4, 7], minor: [3, 7], diminished: [3, 6], augmented: [4, 8] };

/** The notes of some chords, as a key is estimated from them. */
export const tonesOf = (triads: readonly Triad[]) =>
  triads.flatMap(({ root, quality }) =>
    [0, ...THIRD_AND_FIFTH[quality]].map((above) => ({ pitch: root + above, length: 1 })),
  );

export const keyOfChords = (symbols: readonly string[]): Key =>
  estimateKey(tonesOf(symbols.flatMap((symbol) => triadOf(symbol) ?? [])));
