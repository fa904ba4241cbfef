// The data sets as songs, split into those that settings are fitted on and those they are measured on.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../src/base/errors.ts";
import { scramble } from "../../src/base/random.ts";
import { type Note, notesFrom } from "../../src/music/notes.ts";
import type { Piece } from "../../src/music/piece.ts";
import type { Song } from "../../src/music/song.ts";
import { filesIn, loadSong, pop909 } from "../support/data.ts";

export type Split = "fit" | "measure";
export type SetName = "pop909" | "lead-sheets" | "folk" | "web-midi";

export interface Labelled extends Song {
  readonly name: string;
  /** Songs of one family are related. A song without relatives has its own. */
  readonly family: string;
}

export const hashOf = (text: string) =>
  [...text].reduce((hash, letter) => scramble(hash + letter.codePointAt(0)!), 0) >>> 0;

export const csvRows = (path: string): string[][] =>
  readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));

export async function labelled(
  paths: string[],
  familyOf = (path: string) => path,
): Promise<Labelled[]> {
  const songs: Labelled[] = [];
  for (const path of paths) {
    try {
      const { piece, grid, melody } = await loadSong(path);
      songs.push({ piece, grid, melody, name: path, family: familyOf(path) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return songs;
}

const idOf = (path: string) => basename(path).replace(/\.\w+$/, "");

/** MTC-FS-INST, with half of its families in each split. MTC-ANN's are all kept for measuring. */
export function folkFiles(
  data: string,
  split?: Split,
): { paths: string[]; familyOf: (path: string) => string } {
  const rows = csvRows(join(data, "mtc-fs-inst/labels.csv")).slice(1);
  // A family's number is followed by that of its branch; branches are relatives too.
  const families = new Map(rows.map(([id, family]) => [id!, family || id!]));
  const familyOf = (path: string) => families.get(idOf(path)) ?? idOf(path);
  const annotated = new Set(
    filesIn(join(data, "mtc-ann/midi"), /\.mid$/).map((path) => rootOf(familyOf(path))),
  );
  const splitOf = (root: string) => (annotated.has(root) || hashOf(root) % 2 ? "measure" : "fit");
  const paths = filesIn(join(data, "mtc-fs-inst/krn"), /\.krn$/);
  return {
    paths: paths.filter((path) => !split || splitOf(rootOf(familyOf(path))) === split),
    familyOf,
  };
}

/** A family without the number of its branch. */
export const rootOf = (family: string): string => family.replace(/^(\d+)_\d+$/, "$1");

export async function songsOf(data: string, set: SetName, split: Split): Promise<Labelled[]> {
  if (set === "pop909") return labelled(pop909(data)[split === "fit" ? "train" : "heldOut"]);
  if (set === "folk") {
    const { paths, familyOf } = folkFiles(data, split);
    return labelled(paths, familyOf);
  }
  const paths =
    set === "lead-sheets"
      ? filesIn(join(data, "formats/lead-sheets"), /\.mxl$/)
      : filesIn(join(data, "web-midi"), /\.mid$/i);
  const measured = (path: string) => hashOf(basename(path)) % (set === "lead-sheets" ? 3 : 2) === 0;
  return labelled(paths.filter((path) => measured(path) === (split === "measure")));
}

/** The same songs with their melodies alone. */
export async function melodiesOf(data: string, set: SetName, split: Split): Promise<Labelled[]> {
  return (await songsOf(data, set, split)).map(melodyAlone);
}

export const melodyAlone = (song: Labelled): Labelled => withMelody(song, rowsOf(song));

export function rowsOf({ melody }: Song): Note[] {
  const { onset, duration, pitch } = melody.lines[0]!.notes;
  return Array.from(onset, (time, i) => [time, duration[i]!, pitch[i]!]);
}

/** A one-part song of these notes, on the grid of `song`. */
export function withMelody(song: Labelled, rows: readonly Note[]): Labelled {
  const notes = notesFrom(rows);
  const piece: Piece = { ...song.piece, parts: [{ name: "", notes, drums: false }] };
  return {
    ...song,
    piece,
    melody: { ...song.melody, lines: [{ notes, role: "melody", parts: [0] }] },
  };
}

/** Only a labelled tune is known to have no relative among the others. */
export const hasFamily = ({ family }: Labelled) => rootOf(family) !== family;
