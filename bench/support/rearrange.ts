/** Ways to hide a known tune in its arrangement. */

import { countUpTo, mean } from "../../src/base/arithmetic.ts";
import { type Random, randomIndex, shuffled } from "../../src/base/random.ts";
import { topLine } from "../../src/music/melody/voice.ts";
import { type Note, type Notes, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Part, type Piece, pitchedParts } from "../../src/music/piece.ts";
import { fullRows, type Labelled, noteF1, notesOf, tuneOf } from "./melody.ts";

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

/** Without the tune or its doublings, as when the voice is an audio track. */
export function backingOf(song: Labelled): Piece {
  const tune = tuneOf(song);
  const isBacking = (part: Part) =>
    part.drums || (!song.tune.includes(part) && noteF1(topLine(part.notes).notes, tune, 12) < 0.3);
  return { ...song.piece, parts: song.piece.parts.filter(isBacking) };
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

/** 32 quarters of `tune`, in place of what a random accompanying part played, or in a new part. */
export function quoting(song: Labelled, tune: Notes, random: Random, newPart: boolean) {
  const band = pitchedParts(song.piece).filter((part) => !song.tune.includes(part));
  const host = band[randomIndex(random, band.length)]!;
  const from = tune.onset[randomIndex(random, tune.length / 2)]!;
  const at = 4 * randomIndex(random, lastOnset(song.piece) / 4 - 8);
  const shift = Math.round(mean([...host.notes.pitch]) - mean([...tune.pitch]));
  const velocity = Math.round(mean([...host.notes.velocity]));
  const quote = fullRows(tune)
    .filter(([onset]) => onset >= from && onset < from + 32)
    .map(
      ([onset, duration, pitch]): Note => [onset - from + at, duration, pitch + shift, velocity],
    );
  const around = fullRows(host.notes).filter(
    ([onset, duration]) => onset + duration < at || onset > at + 32,
  );
  const part = { ...host, name: "", notes: notesFrom(newPart ? quote : [...around, ...quote]) };
  const parts = [...song.piece.parts.filter((other) => newPart || other !== host), part];
  return { piece: { ...song.piece, parts }, quote: notesFrom(quote) };
}
