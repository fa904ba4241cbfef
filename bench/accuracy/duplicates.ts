// `dedupe` on planted versions of real arrangements, and what it finds in the sets as they are.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parse } from "csv-parse/sync";
import { type Random, seededRandom, shuffled } from "../../src/base/random.ts";
import { dedupe } from "../../src/commands/dedupe/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { type Note, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Piece } from "../../src/music/piece.ts";
import { loadSong, pop909 } from "../support/data.ts";
import { fullRows } from "../support/melody.ts";
import { blanked, merged } from "../support/rearrange.ts";
import type { Row, Section } from "../support/section.ts";

const SONGS = 140;
const MEDLEYS = 20;

const changed = (piece: Piece, change: (note: Note) => Note[]): Piece => ({
  ...piece,
  parts: piece.parts
    .map((part) => ({ ...part, notes: notesFrom(fullRows(part.notes).flatMap(change)) }))
    .filter(({ notes }) => notes.length),
});

const VERSIONS: Record<string, (piece: Piece, random: Random) => Piece> = {
  "transposed, with its tracks shuffled and unnamed": (piece, random) =>
    blanked(
      changed(piece, ([at, length, pitch]) => [[at, length, pitch + 3]]),
      random,
    ),
  "in doubled note values": (piece) =>
    changed(piece, ([at, length, pitch]) => [[2 * at, 2 * length, pitch]]),
  "merged into one part": merged,
  "the melody alone": (piece) => ({ ...piece, parts: piece.parts.slice(0, 1) }),
  "without its last fifth": (piece) =>
    changed(piece, (note) => (note[0] < 0.8 * lastOnset(piece) ? [note] : [])),
  "a twentieth of the notes changed or gone": (piece, random) =>
    changed(piece, ([at, length, pitch]) =>
      random() < 0.025 ? [] : [[at, length, pitch + (random() < 0.025 ? 2 : 0)]],
    ),
  "played loosely": (piece, random) =>
    changed(piece, ([at, length, pitch]) => [[at + 0.06 * random(), length, pitch]]),
};

function medleyOf(first: Piece, second: Piece): Piece {
  const later = 4 * Math.ceil(lastOnset(first) / 4 + 1);
  const after = changed(second, ([at, length, pitch]) => [[at + later, length, pitch]]).parts;
  const parts = first.parts.map((part, i) => ({
    ...part,
    notes: notesFrom([part, after[i]].flatMap((each) => (each ? fullRows(each.notes) : []))),
  }));
  return { ...first, parts };
}

const pairsIn = <Work>(groups: Work[][]) =>
  groups.flatMap((group) => group.flatMap((a, i) => group.slice(0, i).map((b) => [a, b] as const)));

async function plantedRows(data: string): Promise<Row[]> {
  const random = seededRandom(5);
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  const write = (name: string, piece: Piece) =>
    writeFileSync(join(folder, `${name}.mid`), writeMidi(piece));
  const kinds = Object.values(VERSIONS);
  const pieces: Piece[] = [];
  for (const path of pop909(data).heldOut.slice(0, SONGS))
    pieces.push((await loadSong(path)).piece);
  for (const [n, piece] of pieces.entries()) {
    write(`${n}-original`, piece);
    for (const k of [n, n + 3])
      write(`${n}-${k % kinds.length}`, kinds[k % kinds.length]!(piece, random));
  }
  for (let n = 0; n < MEDLEYS; n++)
    write(`medley${n}-`, medleyOf(pieces[2 * n]!, pieces[2 * n + 1]!));
  const groups = (await dedupe([folder], { threads: 1 })).groups.map((group) =>
    group.map((id) => basename(id, ".mid").split("-")),
  );
  rmSync(folder, { recursive: true });
  const pairs = pairsIn(groups);
  const right = pairs.filter(([a, b]) => a[0] === b[0]);
  const withOriginal = (kind: number) =>
    right.filter(([a, b]) => [a[1], b[1]].sort().join() === `${kind},original`).length;
  return [
    {
      work: `${SONGS} POP909 songs, two planted versions of each, ${MEDLEYS} medleys: precision of pairs`,
      measured: (right.length / pairs.length).toFixed(3),
    },
    { work: "… recall", measured: (right.length / (3 * SONGS)).toFixed(3) },
    ...Object.keys(VERSIONS).map((name, kind) => ({
      work: `… ${name}`,
      measured: `${withOriginal(kind)} of ${(2 * SONGS) / kinds.length}`,
    })),
  ];
}

/** Real versions, by their sets' own labels. */
async function labelledRows(data: string): Promise<Row[]> {
  const table = (path: string) => parse(readFileSync(join(data, path))) as [string, string][];
  const pairsOf = async (set: string) =>
    pairsIn((await dedupe([join(data, set)], { threads: 1 })).groups);
  const families = new Map(table("mtc-ann/MTC-ANN-tune-family-labels.csv"));
  const folk = await pairsOf("mtc-ann");
  const kin = folk.filter(
    (pair) => new Set(pair.map((id) => families.get(basename(id, ".mid")))).size === 1,
  );
  const found = new Set((await pairsOf("cocopops")).map((pair) => pair.toSorted().join()));
  const titled = table("cocopops/pairs.csv")
    .slice(1)
    .map((pair) =>
      pair
        .map((path) => join(data, "cocopops", path))
        .sort()
        .join(),
    );
  return [
    {
      work: "MTC-ANN: grouped pairs that are of one tune family",
      measured: `${kin.length} of ${folk.length}`,
    },
    {
      work: "CoCoPops: vocal transcriptions grouped with their band arrangement",
      measured: `${titled.filter((pair) => found.has(pair)).length} of ${titled.length}`,
    },
  ];
}

async function foundRows(data: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const set of ["pop909", "web-midi"]) {
    const { groups, works } = await dedupe([join(data, set)], { threads: 1 });
    rows.push({
      work: `${set}, ${works} works`,
      measured: `${groups.flat().length} works in ${groups.length} groups, the largest of ${Math.max(...groups.map(({ length }) => length))}`,
    });
    if (set !== "pop909") continue;
    const random = seededRandom(1);
    const leaks = Array.from({ length: 1000 }, () => {
      const side = new Map(
        shuffled(pop909Places(works), random).map((each, i) => [groups.flat()[i], each]),
      );
      return groups.some(
        (group) =>
          group.some((id) => side.get(id) === "train") &&
          group.some((id) => side.get(id) !== "train"),
      );
    });
    rows.push({
      work: "… random 8:1:1 splits that leak a training song",
      measured: `${leaks.filter(Boolean).length / 10}% of 1,000`,
    });
  }
  return rows;
}

const pop909Places = (works: number) =>
  Array.from({ length: works }, (_, i) => (i < 0.8 * works ? "train" : "held out"));

const duplicates: Section = async (data) => [
  ...(await plantedRows(data)),
  ...(await labelledRows(data)),
  ...(await foundRows(data)),
];
export default duplicates;
