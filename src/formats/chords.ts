// Chord symbols, however a format spells them, as the ASCII of a lead sheet.

export const NO_CHORD = "N.C.";

const FIFTHS = "FCGDAEB";

/** A note's name from its place on the line of fifths, where C is 0 and G is 1. */
function noteName(fifths: number): string {
  const sharps = Math.floor((fifths + 1) / 7);
  const signs = (sharps < 0 ? "b" : "#").repeat(Math.min(Math.abs(sharps), 2));
  return FIFTHS[fifths + 1 - 7 * sharps] + signs;
}

export const fifthsOf = (letter: string, sharps: number): number =>
  FIFTHS.indexOf(letter.toUpperCase()) - 1 + 7 * Math.round(sharps);

/** "#" and "+" raise; "b" and Humdrum's "-" lower. */
export const sharpsIn = (signs: string): number =>
  [...signs].reduce((sum, sign) => sum + ("#+".includes(sign) ? 1 : -1), 0);

/** A chord whose root and bass are places on the line of fifths, sounding some semitones higher. */
export function chordSymbol(root: number, quality: string, bass = root, semitones = 0): string {
  // A transposed root is spelt between G flat and B.
  const by =
    semitones % 12 && ((((root + 7 * Math.round(semitones) + 6) % 12) + 12) % 12) - 6 - root;
  return noteName(root + by) + quality + (bass === root ? "" : `/${noteName(bass + by)}`);
}

const TYPED =
  /^([A-G])(##?|bb?)?((?:[Mm]aj|m[ai]n?|dim|aug|sus|add|alt|omit|no|[-+#b(),mMo°øΔ\d]|\/(?=\d))*|[ad]7?)(?:\/([A-Ga-g])([#b+-])?)?$/;
const LONGEST = 30;

/** The chord in what someone typed, such as "(F♯m7/a)"; nothing for words such as "Fine". */
export function typedChord(text: string, semitones = 0): string | undefined {
  if (text.length > LONGEST) return undefined;
  if (/^N\.?C\.?$/.test(text)) return NO_CHORD;
  const plain = text
    .replace(/[♯♭\s]/g, (sign) => (sign === "♯" ? "#" : sign === "♭" ? "b" : ""))
    .replace(/^\((.*)\)$|(?:;|\([A-G]).*/, "$1");
  const [, letter, signs = "", quality = "", bass, bassSigns = ""] = TYPED.exec(plain) ?? [];
  if (!letter) return undefined;
  const root = fifthsOf(letter, sharpsIn(signs));
  // Older tunebooks shorten "dim" and "aug" to a letter.
  const spelt = quality.replace(/^d(?=7?$)/, "dim").replace(/^a(?=7?$)/, "aug");
  return chordSymbol(root, spelt, bass ? fifthsOf(bass, sharpsIn(bassSigns)) : root, semitones);
}

/** MusicXML's kinds of chord, which Humdrum's `**mxhm` shares. */
export const KINDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    major: "",
    minor: "m",
    augmented: "aug",
    diminished: "dim",
    dominant: "7",
    "dominant-seventh": "7",
    "major-seventh": "maj7",
    "minor-seventh": "m7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "aug7",
    "augmented-ninth": "aug9",
    "half-diminished": "m7b5",
    "major-minor": "m(maj7)",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "m9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    power: "5",
  }),
);
