// Keys, and how a pitch is spelled in one. A spelling is a place on the line of fifths, C being 0.

export interface Key {
  /** Sharps in the signature; flats are negative. */
  readonly sharps: number;
  readonly minor: boolean;
}

/** Krumhansl and Kessler's ratings of how well each pitch class fits a key, from the tonic up. */
const PROFILES = {
  major: [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88],
  minor: [6.33, 2.68, 3.52, 5.38, 2.6, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17],
};
/** The profiles alone often pick a neighbouring key, which fills the staff with accidentals. */
const FOREIGN_NOTE_COST = 4;

const LETTERS = "FCGDAEB";
const modulo = (value: number, base: number) => ((value % base) + base) % base;
const tonicOf = ({ sharps, minor }: Key) => sharps + (minor ? 3 : 0);
const letterOf = (fifths: number) => LETTERS[modulo(fifths + 1, 7)]!;
const sharpsOf = (fifths: number) => Math.floor((fifths + 1) / 7);
const signs = (sharps: number) => (sharps < 0 ? "♭" : "♯").repeat(Math.abs(sharps));

/** The twelve spellings in use run from a few flats below the signature to a few sharps above. */
function fifthsOf(pitch: number, { sharps, minor }: Key): number {
  const flattest = sharps - (minor ? 3 : 4);
  return flattest + modulo(7 * pitch - flattest, 12);
}

const foreignBy = (fifths: number, key: Key) => sharpsOf(fifths - key.sharps);

/** Songs change key, so a passage's is estimated from this many quarters on each side. */
export const KEY_CONTEXT = 48;

export function estimateKey(notes: readonly { pitch: number; length: number }[]): Key {
  const fit = (key: Key) => {
    const profile = PROFILES[key.minor ? "minor" : "major"];
    const mean = profile.reduce((a, b) => a + b) / 12;
    return notes.reduce((sum, { pitch, length }) => {
      const degree = modulo(pitch - 7 * tonicOf(key), 12);
      const leadingNote = key.minor && degree === 11;
      const foreign = foreignBy(fifthsOf(pitch, key), key) !== 0 && !leadingNote;
      const worth = profile[degree]! - mean - (foreign ? FOREIGN_NOTE_COST : 0);
      return sum + Math.min(length, 1) * worth;
    }, 0);
  };
  return [false, true]
    .flatMap((minor) => Array.from({ length: 12 }, (_, i) => ({ sharps: i - 6, minor })))
    .map((key) => ({ key, fit: fit(key) }))
    .reduce((best, each) => (each.fit > best.fit ? each : best)).key;
}

export const transposed = ({ sharps, minor }: Key, semitones: number): Key => ({
  sharps: modulo(sharps + 7 * semitones + 6, 12) - 6,
  minor,
});

export const keyName = (key: Key): string =>
  `${letterOf(tonicOf(key))}${signs(sharpsOf(tonicOf(key)))} ${key.minor ? "minor" : "major"}`;

export interface Spelling {
  readonly letter: string;
  readonly sharps: number;
  /** What the key signature gives this letter. */
  readonly signature: number;
  readonly octave: number;
  /** Such as "F♯". */
  readonly name: string;
  /** The step of the scale, such as "5" or "♭7". */
  readonly degree: string;
}

export function spell(pitch: number, key: Key): Spelling {
  const fifths = fifthsOf(pitch, key);
  const [letter, sharps, foreign] = [letterOf(fifths), sharpsOf(fifths), foreignBy(fifths, key)];
  return {
    letter,
    sharps,
    signature: sharps - foreign,
    octave: Math.floor((pitch - sharps) / 12) - 1,
    name: letter + signs(sharps),
    degree: signs(foreign) + (modulo(4 * (fifths - tonicOf(key)), 7) + 1),
  };
}
