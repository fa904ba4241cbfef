import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../src/base/errors.ts";
import { readPieces } from "../../src/formats/index.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { ratePair, verdictOn } from "../../src/match/verdict.ts";
import { noteRows } from "../../src/music/notes.ts";
import { type Piece, pitchedParts } from "../../src/music/piece.ts";
import { analyse } from "../../src/music/song.ts";
import { filesIn } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const SETS: [folder: string, files: RegExp][] = [
  ["web-midi", /\.(midi?|kar|rmi)$/i],
  ["mtc-fs-inst", /\.krn$/],
  ["cocopops", /\.(mid|hum)$/i],
  ["formats/lead-sheets", /\.mxl$/],
  ["nottingham/ABC_original", /\.abc$/],
  ["nottingham/ABC_cleaned", /\.abc$/],
  ["formats/midi", /\.mid$/],
  ["formats/musicxml", /\.(mxl|xml|musicxml)$/],
];

/** For each work in a file, why it gives no notes, or nothing where it does. */
async function failures(bytes: Uint8Array): Promise<(string | undefined)[]> {
  try {
    return (await readPieces(bytes)).map(({ parts }) => (parts.length ? undefined : "no notes"));
  } catch (error) {
    if (error instanceof InputError) return [error.message];
    throw error;
  }
}

/** Every exception is named under its cause. */
export const opening: Section = async (data) => {
  const rows: Row[] = [];
  for (const [set, pattern] of SETS) {
    const causes = new Map<string, string[]>();
    let works = 0;
    let opened = 0;
    for (const path of filesIn(join(data, set), pattern)) {
      for (const cause of await failures(readFileSync(path))) {
        works++;
        if (cause) causes.set(cause, [...(causes.get(cause) ?? []), basename(path)]);
        else opened++;
      }
    }
    rows.push({
      work: `${set}: works that give notes`,
      measured: `${opened} of ${works}`,
    });
    for (const [cause, names] of causes) {
      rows.push({ work: `${set}: ${cause}`, measured: `${names.length}: ${names.join(", ")}` });
    }
  }
  return rows;
};

type Pair = [name: string, score: Piece, midi: Piece];

const piecesAt = (path: string) => readPieces(readFileSync(path));

async function* kernAndMidi(data: string): AsyncGenerator<Pair> {
  for (const path of filesIn(join(data, "mtc-ann/midi"), /\.mid$/)) {
    const name = basename(path, ".mid");
    const [kern] = await piecesAt(join(data, "mtc-fs-inst/krn", `${name}.krn`));
    yield [name, kern!, (await piecesAt(path))[0]!];
  }
}

/** The MIDI files, which have chords and unfolded repeats, bear the tunes' reference numbers. */
async function* abcAndMidi(data: string): AsyncGenerator<Pair> {
  const books = join(data, "nottingham/ABC_cleaned");
  for (const book of filesIn(books, /\.abc$/)) {
    const numbers = [...readFileSync(book, "utf8").matchAll(/^X:\s*(\d+)/gm)].map(([, x]) => x);
    for (const [i, tune] of (await piecesAt(book)).entries()) {
      const name = `${basename(book, ".abc")}${numbers[i]}`;
      yield [name, tune, (await piecesAt(join(data, "nottingham/MIDI", `${name}.mid`)))[0]!];
    }
  }
}

/** Each run of four notes as pitches and twelfths, which neither a pickup nor a repeat alters. */
function figuresOf(piece: Piece): string[] {
  const rows = noteRows(pitchedParts(piece)[0]!.notes).sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  return rows.slice(3).map((_, i) =>
    rows
      .slice(i, i + 4)
      .map(([onset, , pitch]) => `${Math.round(12 * (onset - rows[i]![0]))}:${pitch}`)
      .join(),
  );
}

/** A MIDI file that has less of the score's figures leaves out a section, or has other notes. */
const WHOLE = 0.9;

async function agreement(title: string, pairs: AsyncIterable<Pair>): Promise<Row[]> {
  const results: { name: string; level: string; isWhole: boolean }[] = [];
  for await (const [name, score, midi] of pairs) {
    const [a, b] = [analyse(score), analyse(midi)];
    const { level } = await verdictOn(a, b, await ratePair(methodsOf(), a, b));
    const played = new Set(figuresOf(midi));
    const written = figuresOf(score);
    const found = written.filter((figure) => played.has(figure));
    results.push({ name, level, isWhole: found.length >= WHOLE * written.length });
  }
  const sameAmong = (some: typeof results) => {
    const same = some.filter(({ level }) => level === "same").length;
    return `${((100 * same) / some.length).toFixed(1)}% (${same} of ${some.length})`;
  };
  const others = (some: typeof results) =>
    some.flatMap(({ name, level }) => (level === "same" ? [] : `${name} (${level})`)).join(", ");
  const whole = results.filter(({ isWhole }) => isWhole);
  const partial = results.filter(({ isWhole }) => !isWhole);
  return [
    { work: "level same", measured: sameAmong(results) },
    { work: "level same, where the MIDI holds the whole score", measured: sameAmong(whole) },
    { work: "not same, though it does", measured: others(whole) },
    { work: "not same, and it does not", measured: others(partial) },
  ]
    .filter(({ measured }) => measured)
    .map((row) => ({ ...row, work: `${title}: ${row.work}` }));
}

export const acrossFormats: Section = async (data) => [
  ...(await agreement("MTC-ANN as kern and MIDI", kernAndMidi(data))),
  ...(await agreement("Nottingham as ABC and MIDI", abcAndMidi(data))),
];
