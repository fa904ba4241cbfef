/** Pieces whose tune is known, the ways to hide it, and the measure of finding it again. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readPieces } from "../../src/formats/index.ts";
import { InputError } from "../../src/music/errors.ts";
import { lyricFit, namedAsMelody } from "../../src/music/melody/labels.ts";
import { topLine } from "../../src/music/melody/voice.ts";
import { countUpTo, type Note, type Notes, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Part, type Piece, pitchedParts } from "../../src/music/piece.ts";
import { type Random, randomIndex, scramble, shuffled } from "../../src/music/random.ts";
import { filesIn } from "./data.ts";

export interface Labelled {
  readonly path: string;
  readonly piece: Piece;
  /** The parts that carry the tune. */
  readonly tune: readonly Part[];
}

export const loadPiece = async (path: string): Promise<Piece> =>
  (await readPieces(readFileSync(path)))[0]!;

export const fullRows = ({ onset, duration, pitch, velocity }: Notes): Note[] =>
  Array.from(onset, (time, i) => [time, duration[i]!, pitch[i]!, velocity[i]!]);

export const notesOf = (parts: readonly Part[]): Notes =>
  notesFrom(parts.flatMap((part) => fullRows(part.notes)));

/** All pitched notes in one nameless piano part. */
export const merged = (piece: Piece): Piece => ({
  ...piece,
  parts: [{ name: "", drums: false, program: 0, notes: notesOf(pitchedParts(piece)) }],
});

/** Without names or lyrics, with the parts in a new order on new channels. */
export const blanked = (piece: Piece, random: Random): Piece => ({
  ...piece,
  title: "",
  syllables: [],
  parts: shuffled(piece.parts, random).map((part, i) => ({
    ...part,
    name: "",
    track: i,
    channel: part.drums ? 9 : (10 + (i % 15)) % 16,
  })),
});

/** In quarters: about 25 ms. */
const ONSET_TOLERANCE = 0.05;

/** For each found note, whether it pairs off with a true one of equal pitch, modulo `octave`. */
export function hits(found: Notes, truth: Notes, octave = 128): boolean[] {
  const taken = new Uint8Array(truth.length);
  let first = 0;
  return Array.from(found.onset, (time, i) => {
    while (first < truth.length && truth.onset[first]! < time - ONSET_TOLERANCE) first++;
    for (let j = first; j < truth.length && truth.onset[j]! <= time + ONSET_TOLERANCE; j++) {
      if (taken[j] || (truth.pitch[j]! - found.pitch[i]!) % octave) continue;
      taken[j] = 1;
      return true;
    }
    return false;
  });
}

export const noteF1 = (found: Notes, truth: Notes, octave?: number): number =>
  (2 * hits(found, truth, octave).filter(Boolean).length) / (found.length + truth.length);

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The top line of the tune's parts together. */
export const tuneOf = ({ tune }: Labelled): Notes => topLine(notesOf(tune)).notes;

/** RWC's songs, whose sung line is the track named MELODY, MELO or VOCAL. */
export async function rwc(data: string): Promise<Labelled[]> {
  const songs: Labelled[] = [];
  for (const path of filesIn(join(data, "rwc"), /\.mid$/)) {
    const piece = await loadPiece(path);
    const tune = piece.parts.filter(({ name }) => /^(melo|vocal)/i.test(name.trim()));
    if (tune.length) songs.push({ path, piece, tune });
  }
  return songs;
}

/**
 * The arrangements of `web-midi` and `cocopops` whose own track names or lyrics give the tune away.
 * A fifth is held out, chosen by the number of the tune's notes so that copies stay together.
 */
export async function selfLabelled(
  data: string,
): Promise<{ train: Labelled[]; heldOut: Labelled[] }> {
  const split = { train: [] as Labelled[], heldOut: [] as Labelled[] };
  for (const set of ["web-midi", "cocopops"]) {
    for (const path of filesIn(join(data, set), /\.(midi?|kar)$/i)) {
      const piece = await loadPiece(path).catch((error) => {
        if (!(error instanceof InputError)) return undefined;
      });
      const tune = piece && pitchedParts(piece).length > 1 ? labelledParts(piece) : [];
      const count = Math.max(...tune.map(({ notes }) => notes.length));
      if (!piece || count < Math.max(40, lastOnset(piece) / 4)) continue;
      split[scramble(count) % 5 ? "train" : "heldOut"].push({ path, piece, tune });
    }
  }
  return split;
}

function labelledParts(piece: Piece): Part[] {
  const named = namedAsMelody(piece);
  const byName = piece.parts.filter(({ name }, i) => named[i] && !/voice|[2-9]/i.test(name));
  if (byName.length) return byName.length * 2 > piece.parts.length ? [] : byName;
  const fit = ({ notes }: Part) => lyricFit(topLine(notes).notes, piece.syllables);
  const sung = pitchedParts(piece).filter((part) => piece.syllables.length && fit(part) > 0.75);
  return sung.sort((a, b) => fit(b) - fit(a)).slice(0, 1);
}

/** Piano, vibraphone, harmonica, guitars, violin, voice, trumpet, saxophone, oboe, clarinet, flute. */
const SOLO_PROGRAMS = [0, 11, 22, 26, 29, 40, 53, 56, 65, 68, 71, 73];
/** Sections of this many quarters take turns in `passedAround`. */
const SECTION_LENGTHS = [16, 32, 32, 64];

/**
 * The tune moves to another part in every other section, at the first rest or long note. It goes to
 * a new part that is otherwise silent or, with `swap`, changes places with one of the band.
 */
export function passedAround(song: Labelled, random: Random, swap: boolean): Piece {
  const tune = fullRows(tuneOf(song));
  const length = SECTION_LENGTHS[randomIndex(random, SECTION_LENGTHS.length)]!;
  const changes: number[] = [];
  tune.forEach(([onset], i) => {
    const due = (changes.at(-1) ?? tune[0]![0]) + length - 2;
    if (onset >= due && (onset - tune[i - 1]![0] >= 1.5 || onset > due + 8)) changes.push(onset);
  });
  const isAway = ([onset]: Note) => countUpTo(changes, onset + 0.05) % 2 === 1;
  const isHome = (note: Note) => !isAway(note);
  const band = song.piece.parts.filter((part) => !song.tune.includes(part));
  const upper = band.filter(({ drums, notes }) => !drums && mean([...notes.pitch]) > 55);
  const other = swap ? upper[randomIndex(random, upper.length)] : undefined;
  const backing = other ? fullRows(other.notes) : [];
  const home = song.tune[0]!;
  const away = other ?? {
    ...home,
    program: SOLO_PROGRAMS[randomIndex(random, SOLO_PROGRAMS.length)],
  };
  const parts = [
    { ...home, notes: notesFrom([...tune.filter(isHome), ...backing.filter(isAway)]) },
    { ...away, notes: notesFrom([...tune.filter(isAway), ...backing.filter(isHome)]) },
    ...band.filter((part) => part !== other),
  ];
  return { ...song.piece, parts: parts.filter(({ notes }) => notes.length) };
}
