import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readPieces } from "../../src/formats/index.ts";
import { type AnalysisOptions, analyse, type Song } from "../../src/music/song.ts";

/** The files below a folder whose paths match, in a fixed order. */
export const filesIn = (folder: string, pattern: RegExp): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => join(folder, path));

/** A file's first piece, analysed as the commands do. */
export async function loadSong(path: string, options: AnalysisOptions = {}): Promise<Song> {
  const [piece] = await readPieces(readFileSync(path));
  const beside = join(dirname(path), "beat_midi.txt");
  const beatAnnotation = existsSync(beside) ? readFileSync(beside, "utf8") : undefined;
  return analyse(piece!, { beatAnnotation, ...options });
}

/** POP909 by song number. Everything is fitted on `train` (80%) and measured on `heldOut`. */
export function pop909(data: string): { all: string[]; train: string[]; heldOut: string[] } {
  const all = filesIn(join(data, "pop909"), /^\d+[\\/]\d+\.mid$/);
  const isHeldOut = (path: string) => Number.parseInt(basename(path), 10) % 5 === 0;
  return { all, train: all.filter((path) => !isHeldOut(path)), heldOut: all.filter(isHeldOut) };
}
