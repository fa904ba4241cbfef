import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readPieces } from "../../src/formats/index.ts";
import { noteRows } from "../../src/music/notes.ts";
import { type Piece, pitchedParts } from "../../src/music/piece.ts";
import { analyse } from "../../src/music/song.ts";
import { filesIn } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const pieceAt = async (path: string) => (await readPieces(readFileSync(path)))[0]!;

/** In 96ths of a quarter, which the export's rounding of tuplets does not reach. */
const tick = (time: number) => Math.round(96 * time);

const notesOf = ({ parts }: Piece): string[] =>
  parts.flatMap(({ notes }, part) =>
    noteRows(notes).map(([onset, length, pitch]) =>
      [part, tick(onset), tick(length), pitch].join(),
    ),
  );

const wordsOf = ({ lyrics = [] }: Piece): string[] =>
  lyrics.flat().map(({ time, text }) => `${tick(time)} ${text}`);

/** A MIDI file shortens its notes, and may leave out the rest before a pickup. */
function melodyOf(piece: Piece): string[] {
  const { notes } = pitchedParts(piece).length ? analyse(piece).melody.lines[0]! : piece.parts[0]!;
  const rows = noteRows(notes);
  return rows.map(([onset, , pitch]) => `${Math.round(12 * (onset - rows[0]![0]))} ${pitch}`);
}

function sharedCount(ours: string[], theirs: string[]): number {
  const left = new Map<string, number>();
  for (const each of theirs) left.set(each, (left.get(each) ?? 0) + 1);
  return ours.filter((each) => left.set(each, (left.get(each) ?? 0) - 1).get(each)! >= 0).length;
}

type Pair = [name: string, score: Piece, exported: Piece];

function agreement(work: string, pairs: Pair[], itemsOf: (piece: Piece) => string[]): Row {
  const results = pairs.map(([name, ...pieces]) => {
    const [ours, theirs] = pieces.map(itemsOf) as [string[], string[]];
    return { name, shared: sharedCount(ours, theirs), all: Math.max(ours.length, theirs.length) };
  });
  const sum = (key: "shared" | "all") => results.reduce((total, each) => total + each[key], 0);
  const others = results.filter(({ shared, all }) => shared < all);
  const named = others.map(({ name, shared, all }) => `; ${name}: ${shared} of ${all}`).join("");
  const share = ((100 * sum("shared")) / sum("all")).toFixed(2);
  return {
    work,
    measured: `${share}% of ${sum("all")}; all of them in ${pairs.length - others.length} of ${pairs.length} files${named}`,
  };
}

async function pairsIn(folder: string, exportOf: (path: string) => string): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const path of filesIn(folder, /\.mscz$/)) {
    pairs.push([basename(path, ".mscz"), await pieceAt(path), await pieceAt(exportOf(path))]);
  }
  return pairs;
}

const run: Section = async (data) => {
  const lieder = await pairsIn(join(data, "musescore"), (path) => path.replace(/mscz$/, "mxl"));
  const disputes = await pairsIn(join(data, "audio/disputes/score"), (path) =>
    join(data, "audio/disputes/melody", `${basename(path, ".mscz")}.mid`),
  );
  return [
    agreement("Lieder, MuseScore 4 and its MusicXML: notes", lieder, notesOf),
    agreement("Lieder: syllables", lieder, wordsOf),
    agreement("Lieder: downbeats", lieder, ({ downbeats = [] }) => downbeats.map(tick).map(String)),
    agreement("Disputes, MuseScore 3 and its MIDI: melody notes", disputes, melodyOf),
  ];
};

export default run;
