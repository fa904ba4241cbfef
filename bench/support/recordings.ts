// The recordings that are measured, and the works among which their melodies are looked for. Each is
// heard once, and kept. Whole songs need fluidsynth with a General MIDI sound font, and moved ones ffmpeg.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { deserialize, serialize } from "node:v8";
import { packSong, unpackSong } from "../../src/catalogue/record.ts";
import { ANALYSIS, READERS } from "../../src/catalogue/versions.ts";
import { reprise } from "../../src/match/reprise.ts";
import { notesWhere } from "../../src/music/notes.ts";
import { frameAt, MAP_PITCHES } from "../../src/music/recording.ts";
import { analyse, type Song } from "../../src/music/song.ts";
import { loadWorks, streamWorks, type Work } from "../../src/sources/works.ts";
import type { Split } from "../accuracy/melodies.ts";
import { KEPT } from "./catalogues.ts";
import { filesIn } from "./data.ts";

const FOLDER = join(KEPT, `recordings-${READERS.audio}`);
const SOUND_FONT = process.env.REPRISE_SOUND_FONT ?? "/usr/share/sounds/sf2/FluidR3_GM.sf2";

async function kept(name: string, make: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const path = join(FOLDER, name);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.part`, await make());
    renameSync(`${path}.part`, path);
  }
  return readFileSync(path);
}

export interface Clip {
  readonly name: string;
  readonly song: Song;
  readonly split: Split;
  /** The ids of its written melody, in any version. */
  readonly targets: readonly string[];
  /** The other side of its dispute, as a written melody. */
  readonly rival?: string;
}

/** `sound` gives the path of the file, which it may have to make in the place that it is offered. */
async function heard(name: string, sound: (scratch: string) => string): Promise<Song> {
  const record = await kept(name, async () => {
    const scratch = join(FOLDER, `${process.pid}.wav`);
    const [work] = await loadWorks([sound(scratch)], { recordings: true });
    rmSync(scratch, { force: true });
    return packSong(work!.song);
  });
  return unpackSong(record);
}

const rowsOf = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(","));
const stemOf = (path: string) => basename(path).replace(/\.\w+$/, "");
const splitOf = (number: number): Split => (number % 2 ? "measure" : "fit");

async function inTurn<T>(items: readonly T[], make: (item: T, i: number) => Promise<Clip>) {
  const clips: Clip[] = [];
  for (const [i, item] of items.entries()) clips.push(await make(item, i));
  return clips;
}

/** Children's songs are split by song. There are only three pop songs, so those are split by clip. */
export function hums(data: string, kind: "qbsh" | "pop"): Promise<Clip[]> {
  const rows = rowsOf(join(data, "audio/hums/labels.csv")).filter(([path]) =>
    path!.startsWith(kind),
  );
  const vocals = filesIn(join(data, "cocopops"), /\.hum$/).map((path) => relative(data, path));
  return inTurn(rows, async ([path, target], i) => ({
    name: stemOf(path!),
    song: await heard(`hum/${stemOf(path!)}`, () => join(data, "audio/hums", path!)),
    split: splitOf(kind === "pop" ? i : Number(stemOf(target!))),
    targets: [
      `audio/hums/${target}`,
      ...vocals.filter((id) => kind === "pop" && id.toLowerCase().includes(stemOf(target!))),
    ],
  }));
}

/** The disputes' excerpts, each earlier one before its later one. They are split by dispute. */
export function mixes(data: string, moved = false): Promise<Clip[]> {
  const rows = rowsOf(join(data, "audio/disputes/labels.csv")).map((row) => row.slice(-2));
  return inTurn(rows, async ([path, melody], i) => {
    const file = join(data, "audio/disputes", path!);
    return {
      name: stemOf(path!),
      song: await heard(`${moved ? "moved" : "mix"}/${stemOf(path!)}`, (scratch) =>
        moved ? move(file, scratch) : file,
      ),
      split: splitOf(i >> 1),
      targets: [`audio/disputes/${melody}`],
      rival: `audio/disputes/${rows[i ^ 1]![1]}`,
    };
  });
}

/** The first 15 seconds, two semitones up and 10% slower. */
function move(file: string, to: string): string {
  const up = 2 ** (2 / 12);
  const filter = `atrim=0:15,aresample=44100,asetrate=${Math.round(44_100 * up)},aresample=22050,atempo=${0.9 / up}`;
  execFileSync("ffmpeg", ["-v", "error", "-y", "-i", file, "-vn", "-af", filter, to]);
  return to;
}

/** Mixes whose melodies are not written anywhere. */
export const otherMixes = (data: string, moved = false): Promise<Clip[]> =>
  inTurn(filesIn(join(data, "audio/adc2004"), /\.opus$/), async (file, i) => ({
    name: stemOf(file),
    song: await heard(`${moved ? "moved" : "adc"}/${stemOf(file)}`, (scratch) =>
      moved ? move(file, scratch) : file,
    ),
    split: splitOf(i),
    targets: [],
  }));

const WHOLE_SONGS = 40;

/** Band arrangements, synthesised: RWC's with their own melody, and CoCoPops' with the record's vocal. */
export function wholeSongs(data: string, set: "rwc" | "cocopops"): Promise<Clip[]> {
  const pairs = rowsOf(join(data, "cocopops/pairs.csv")).map((row) =>
    row.map((path) => `cocopops/${path}`),
  );
  const ids =
    set === "rwc"
      ? filesIn(join(data, "rwc"), /\.mid$/).map((path) => relative(data, path))
      : [
          ...new Set(
            pairs.filter((row, i) => i % 3 === 2 && row.length === 2).map((row) => row[1]!),
          ),
        ];
  const names = ids.slice(0, WHOLE_SONGS).sort((a, b) => (stemOf(a) < stemOf(b) ? -1 : 1));
  return inTurn(names, async (id, i) => ({
    name: stemOf(id),
    song: await heard(`synth/${stemOf(id)}`, (scratch) => {
      const flags = ["-ni", "-q", "-r", "22050", "-g", "0.4", "-C0", "-o", "synth.polyphony=64"];
      execFileSync("fluidsynth", [...flags, "-F", scratch, SOUND_FONT, join(data, id)]);
      return scratch;
    }),
    split: splitOf(set === "rwc" ? i + 1 : i),
    targets: set === "rwc" ? [id] : pairs.filter((row) => row[1] === id).map((row) => row[0]!),
  }));
}

/** Some seconds of a clip, as if they were all of it. */
export function excerptOf(clip: Clip, from: number, seconds: number): Clip {
  const { piece } = clip.song;
  const { cents, attacks, map, ...rest } = piece.recording!;
  const [first, end] = [frameAt(from), frameAt(from + seconds)];
  const recording = {
    ...rest,
    seconds: Math.min(seconds, rest.seconds - from),
    cents: cents.subarray(first, end),
    attacks: attacks.subarray(first, end),
    map: map.subarray(first * MAP_PITCHES, end * MAP_PITCHES),
  };
  const parts = piece.parts.map((part) => {
    const notes = notesWhere(part.notes, (onset) => onset >= from && onset < from + seconds);
    return { ...part, notes: { ...notes, onset: notes.onset.map((onset) => onset - from) } };
  });
  return { ...clip, song: analyse({ ...piece, parts, recording }) };
}

/** Hums as one, for looking for scores in. Its notes are those of the first. */
export function medleyOf(clips: readonly Clip[]): Clip {
  const { piece } = clips[0]!.song;
  const all = clips.map(({ song }) => song.piece.recording!);
  const recording = {
    ...all[0]!,
    seconds: all.reduce((sum, { seconds }) => sum + seconds, 0),
    cents: Uint16Array.from(all.flatMap(({ cents }) => [...cents])),
    attacks: Uint8Array.from(all.flatMap(({ attacks }) => [...attacks])),
  };
  return {
    ...clips[0]!,
    song: analyse({ ...piece, recording }),
    targets: clips.flatMap(({ targets }) => targets),
  };
}

const POOL = [
  "audio/hums/targets",
  "audio/disputes/melody",
  "pop909",
  "rwc",
  "cocopops/billboard-hum",
  "cocopops/rollingstone-hum",
];

/** About 2,500 written works, with ids from the folder of data. They have their lines and no other notes. */
export async function pool(data: string): Promise<Work[]> {
  const bytes = await kept(`pool-${ANALYSIS}`, async () => {
    const works: [id: string, record: Uint8Array][] = [];
    const sources = [
      ...POOL.map((set) => join(data, set)),
      ...filesIn(join(data, "nottingham/MIDI"), /^\w[\w-]*\.mid$/),
    ];
    const pack = ({ id, song }: Work) => works.push([relative(data, id), packSong(song, true)]);
    await streamWorks(
      sources,
      () => pack,
      undefined,
      () => {},
      { threads: 1 },
    );
    return serialize(works);
  });
  const works: [string, Uint8Array][] = deserialize(bytes);
  return works.map(([id, record]) => ({ id, file: id, song: unpackSong(record) }));
}

/** Two written melodies are related when they would be a `possible` hit in a search of the pool. */
const RELATED = 4e-5;

/** Tells whether a work is a clip's melody, its rival, or a relative of its melody by their written notes. */
export function relationsIn(works: readonly Work[]): (clip: Clip, id: string) => boolean {
  const songs = new Map(works.map(({ id, song }) => [id, song]));
  const known = new Map<string, boolean>();
  const lines = (id: string) => reprise.prepare(songs.get(id)!);
  return ({ targets, rival }, id) =>
    id === rival ||
    targets.some((target) => {
      if (target === id || !songs.has(target) || !songs.has(id)) return target === id;
      const key = `${target} ${id}`;
      return (
        known.get(key) ??
        known.set(key, reprise.score(lines(target), lines(id)).chance <= RELATED).get(key)
      );
    });
}
