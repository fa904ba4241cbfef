// Notes as people type them who know no ABC: "F G A Bb", "F#", "B♭", "G4 A4 C5".

export const SEMITONES: Readonly<Record<string, number>> = {
  C: 0,
  D: 2,
  E: 4,
  F: 5,
  G: 7,
  A: 9,
  B: 11,
};

const NAME = /^([a-g])(##?|bb?|[♯♭♮]|)(\d?)$/i;
/** Capitals need no spaces between them. */
const JOINED = /[A-G][#b♯♭♮]?\d?/g;
const MIDDLE_C = 60;

interface Name {
  /** Semitones above the C of its octave. */
  readonly step: number;
  readonly letter: string;
  readonly sign: string;
  readonly octave?: number;
}

function namesIn(text: string): Name[] | undefined {
  const words = text
    .split(/[\s,|–-]+/)
    .flatMap((word) => (word.replace(JOINED, "") ? word : (word.match(JOINED) ?? [])));
  const parts = words.map((word) => NAME.exec(word));
  if (!parts.every((each) => each && !each[2]!.includes("B"))) return undefined;
  return (parts as string[][]).map(([, letter = "", sign = "", octave]) => ({
    letter,
    sign,
    step:
      SEMITONES[letter.toUpperCase()]! + sign.length * (/[#♯]/.test(sign) ? 1 : -(sign !== "♮")),
    octave: octave ? Number(octave) : undefined,
  }));
}

/** A note without an octave is the nearest to the one before it. A tritone stays in that one's octave. */
function pitchesOf(names: readonly Name[]): number[] {
  let c = MIDDLE_C;
  return names.map(({ step, octave }, i) => {
    const leap = step - (names[i - 1]?.step ?? step);
    if (octave !== undefined) c = 12 * (octave + 1);
    else if (Math.abs(leap) > 6) c -= 12 * Math.sign(leap);
    return c + step;
  });
}

export interface NamedNotes {
  readonly pitches: number[];
  /** Otherwise the text makes as much sense as ABC, where a number is a length. */
  readonly isLikely: boolean;
  /** It makes no sense as ABC. */
  readonly isCertain: boolean;
}

/** Nothing where the text cannot be note names, or uses the case of its letters as ABC does. */
export function namedNotes(text: string): NamedNotes | undefined {
  const names = namesIn(text);
  if (!names?.length) return undefined;
  const pitches = pitchesOf(names);
  const hasSigns = names.some(({ sign }) => sign);
  const isOneCase = new Set(names.map(({ letter }) => letter < "a")).size === 1;
  // Few notes last five units, and few tunes leap by more than an octave.
  const hasFive = names.some(({ octave }) => octave === 5);
  const isSingable = pitches.every((pitch, i) => Math.abs(pitch - (pitches[i - 1] ?? pitch)) <= 12);
  if (!(hasSigns || isOneCase) || !(hasFive || isSingable)) return undefined;
  if (pitches.some((pitch) => pitch > 127)) return undefined;
  const hasOctaves = names.every(({ octave }) => octave !== undefined);
  if (!hasSigns && !hasOctaves && names.slice(1).some(({ octave }) => octave)) return undefined;
  const isCertain = hasSigns || hasFive;
  return { pitches, isCertain, isLikely: isCertain || (hasOctaves && !text.includes("|")) };
}
