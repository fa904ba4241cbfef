/** Pieces whose tune is known, and the measure of finding it again. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mean } from "../../src/base/arithmetic.ts";
import { scramble } from "../../src/base/random.ts";
import { readPieces } from "../../src/formats/index.ts";
import type { Lines } from "../../src/music/line.ts";
import { lyricFit, namedAsMelody } from "../../src/music/melody/labels.ts";
import { topLine } from "../../src/music/melody/voice.ts";
import { type Note, type Notes, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Part, type Piece, pitchedParts } from "../../src/music/piece.ts";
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

export async function pop909Songs(paths: readonly string[]): Promise<Labelled[]> {
  const songs: Labelled[] = [];
  for (const path of paths) {
    const piece = await loadPiece(path);
    songs.push({ path, piece, tune: piece.parts.filter(({ name }) => name === "MELODY") });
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
      const piece = await loadPiece(path).catch(() => undefined);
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

/** The largest share of `truth`'s notes that any one line holds, in any octave. */
export const bestCover = ({ lines }: Lines, truth: Notes): number =>
  Math.max(...lines.map(({ notes }) => mean(hits(truth, notes, 12).map(Number))));
