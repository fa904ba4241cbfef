// Inputs of every size and of awkward shapes, made from sets that no setting was fitted on or timed with.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pick, seededRandom } from "../../src/base/random.ts";
import { readPieces } from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { type Note, noteRows, notesFrom } from "../../src/music/notes.ts";
import type { Part } from "../../src/music/piece.ts";
import { filesIn } from "./data.ts";
import { pieceOf } from "./synthetic.ts";

const partsIn = async (path: string) => (await readPieces(readFileSync(path)))[0]!.parts;

/** Arrangements one after another, each part continuing the one of its number. */
async function medley(paths: readonly string[]): Promise<Part[]> {
  const rows: Note[][] = [];
  let start = 0;
  for (const path of paths) {
    const parts = (await partsIn(path)).filter(({ drums }) => !drums);
    let end = start;
    for (const [i, { notes }] of parts.entries()) {
      rows[i] ??= [];
      for (const [onset, duration, pitch] of noteRows(notes)) {
        rows[i].push([start + onset, duration, pitch]);
        end = Math.max(end, start + onset + duration);
      }
    }
    start = 4 * Math.ceil(end / 4);
  }
  return rows.map((notes) => ({ name: "", notes: notesFrom(notes), drums: false }));
}

/** A tune that wanders over a scale and never repeats itself. */
function wandering(bars: number, seed: number): Note[] {
  const random = seededRandom(seed);
  const notes: Note[] = [];
  for (let time = 0, degree = 7; time < 4 * bars; ) {
    const length = pick([0.5, 0.5, 0.5, 1, 1], random);
    degree = Math.abs(14 - Math.abs(14 - degree - pick([-3, -2, -1, -1, 1, 1, 2, 3], random)));
    notes.push([time, length, 55 + Math.floor((12 * degree + 5) / 7)]);
    time += length;
  }
  return notes;
}

/** Each input as a list of files. Those that are made go into `folder`. */
export async function shapesIn(data: string, folder: string) {
  const written = (name: string, parts: readonly Part[]) => {
    writeFileSync(join(folder, name), writeMidi({ ...pieceOf([]), parts }));
    return [join(folder, name)];
  };
  const tune = (name: string, notes: Note[]) => written(name, pieceOf(notes).parts);
  const bands = filesIn(join(data, "cocopops"), /\.mid$/);
  const web = filesIn(join(data, "web-midi"), /\.midi?$/i);
  const some = (count: number) =>
    Array.from({ length: count }, (_, i) => web[Math.floor((i * web.length) / count)]!);
  const crowd = (await Promise.all(bands.slice(40, 60).map(partsIn))).flat().slice(0, 64);
  const bar = wandering(1, 1).filter(([onset, duration]) => onset + duration <= 4);
  const random = seededRandom(1);
  const song = await partsIn(bands[7]!);
  const retouched = ({ notes, ...part }: Part): Part => ({
    ...part,
    notes: notesFrom(noteRows(notes).filter(() => random() > 0.01)),
  });
  mkdirSync(join(folder, "many"));
  const many = (count: number, make: (i: number) => string[]) =>
    Array.from({ length: count }, (_, i) => make(i)).flat();
  const nearCopies = many(1000, (i) => written(`many/copy-${i}.mid`, song.map(retouched)));
  return {
    sheet: [join(data, "formats", "lead-sheets", "Danny_Boy.mxl")],
    band: [bands[7]!],
    otherBand: [bands[8]!],
    /** Ten arrangements, which last about half an hour. */
    medley: written("medley.mid", await medley(bands.slice(0, 10))),
    parts64: written("parts.mid", crowd),
    oneBar: tune(
      "bar.mid",
      Array.from({ length: 2000 }, (_, n) =>
        bar.map(([onset, duration, pitch]): Note => [4 * n + onset, duration, pitch]),
      ).flat(),
    ),
    bars1000: tune("1000.mid", wandering(1000, 2)),
    bars10000: tune("10000.mid", wandering(10_000, 3)),
    files30: some(30),
    files300: some(300),
    files3000: some(3000),
    tiny: many(10_000, (i) => tune(`many/tiny-${i}.mid`, wandering(2, 100 + i))),
    copies100: nearCopies.slice(0, 100),
    copies1000: nearCopies,
    bands: (count: number) => bands.slice(100, 100 + count),
  };
}
