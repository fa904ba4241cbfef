import { InputError } from "../base/errors.ts";
import { seededRandom } from "../base/random.ts";
import type { RunOptions } from "../base/run.ts";
import { namesIn } from "../files/output-names.ts";
import { writeWhole } from "../files/write.ts";
import { select } from "../match/query.ts";
import { barAt } from "../music/grid.ts";
import { noteRows, notesFrom } from "../music/notes.ts";
import type { Song } from "../music/song.ts";
import {
  GENERATORS,
  type Generator,
  HEADLINE_STRENGTH,
  plagiarise,
  transposed,
} from "../neural/siamese/copies.ts";
import { type PlainNote, WINDOW_BARS } from "../neural/siamese/windows.ts";
import { checkFree } from "../sources/outputs.ts";
import { loadWorks } from "../sources/works.ts";

export interface DisguiseOptions extends RunOptions {
  /** The folder to write to. Default: the current one. */
  readonly out?: string;
  /** Default: all four. */
  readonly generators?: readonly Generator[];
  /** The share of the notes to change, from 0 to 1. Default: 0.25. */
  readonly strength?: number;
  /** Semitones to move the copy by. */
  readonly transpose?: number;
  /** Takes this part as the melody. */
  readonly part?: string;
  readonly seed?: number;
  /** Replaces files of the copies' names that differ from them. */
  readonly overwrite?: boolean;
}

export interface Disguised {
  readonly work: string;
  /** Of its melody. */
  readonly notes: number;
  /** `changed` counts the melody's notes that the copy lacks, a change of key aside. */
  readonly copies: { generator: Generator; file: string; changed: number }[];
}

/** The melody with each stretch of eight bars plagiarised on its own, as the paper's windows are. */
function copyOf({ melody, grid }: Song, generator: Generator, strength: number, seed: number) {
  const barOf = (onset: number) => barAt(grid, onset);
  const stretches = new Map<number, PlainNote[]>();
  for (const note of noteRows(melody.lines[0]!.notes)) {
    const stretch = Math.floor(Math.max(barOf(note[0]) - 1, 0) / WINDOW_BARS);
    if (!stretches.has(stretch)) stretches.set(stretch, []);
    stretches.get(stretch)!.push(note);
  }
  const random = seededRandom(seed);
  return [...stretches.values()].flatMap((notes) =>
    plagiarise(notes, generator, strength, random, barOf),
  );
}

const noteKey = ([onset, , pitch]: PlainNote) => `${onset.toFixed(4)} ${pitch}`;

export async function disguise(
  source: string,
  options: DisguiseOptions = {},
): Promise<Disguised[]> {
  const {
    generators = GENERATORS,
    strength = HEADLINE_STRENGTH,
    transpose = 0,
    seed = 1,
  } = options;
  const unknown = generators.find((generator) => !GENERATORS.includes(generator));
  if (unknown !== undefined) throw new InputError(`there is no generator "${unknown}"`);
  const { writeMidi } = await import("../formats/midi/write.ts");
  const songs = (await loadWorks([source], options)).map((work) => {
    const song = select(work, options, options);
    if (song.melody.lines[0]!.notes.pitch.some((p) => p + transpose < 0 || p + transpose > 127)) {
      throw new InputError(`${work.id}: ${transpose} semitones takes it out of MIDI's range`);
    }
    return { id: work.id, song };
  });
  const nameFor = namesIn(options.out ?? ".");
  // Every setting is in the name, so that a second run never replaces a different copy.
  const settings = [
    +(100 * strength).toFixed(4),
    ...(transpose ? [`${transpose > 0 ? "up" : "down"}${Math.abs(transpose)}`] : []),
    ...(options.part === undefined ? [] : [`part${options.part.replace(/\W/g, "_")}`]),
    `seed${seed}`,
  ].join("-");
  return songs.map(({ id, song }) => {
    const original = noteRows(song.melody.lines[0]!.notes);
    const copies = [...new Set(generators)].map((generator) => {
      const copy = copyOf(song, generator, strength, seed);
      const file = `${nameFor(id, `${generator}-${settings}`)}.mid`;
      const parts = [
        { name: "Melody", notes: notesFrom(transposed(copy, transpose)), drums: false },
      ];
      const downbeats = Array.from(song.grid.downbeats);
      const midi = writeMidi({ ...song.piece, parts, downbeats });
      checkFree(file, midi, options.overwrite);
      writeWhole(file, midi);
      const kept = new Set(copy.map(noteKey));
      return { generator, file, changed: original.filter((n) => !kept.has(noteKey(n))).length };
    });
    return { work: id, notes: original.length, copies };
  });
}
