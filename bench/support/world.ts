// All the real sets as songs, each with the song that it is a version of and its side of the split.
// Reading and grouping them takes a minute, so the result is kept until the analysis changes.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { deserialize, serialize } from "node:v8";
import { packSong, unpackSong } from "../../src/catalogue/record.ts";
import { ANALYSIS } from "../../src/catalogue/versions.ts";
import { dedupe } from "../../src/commands/dedupe/index.ts";
import type { Song } from "../../src/music/song.ts";
import { loadWorks, streamWorks, type Work } from "../../src/sources/works.ts";
import { folkFiles, hashOf, type Labelled, rootOf, type Split } from "../accuracy/melodies.ts";
import { KEPT } from "./catalogues.ts";
import { disputesOf, vocalsOf } from "./pairs.ts";

const FOLDERS = {
  pop: "pop909",
  web: "web-midi",
  folk: "mtc-fs-inst/krn",
  dances: "nottingham/ABC_cleaned",
  sheets: "formats/lead-sheets",
  rwc: "rwc",
  bands: "cocopops/midi",
  billboard: "cocopops/billboard-hum",
  "rolling stone": "cocopops/rollingstone-hum",
  mcic: "disputes/mcic",
  bmmdet: "disputes/bmmdet",
};

export type SetName = Exclude<keyof typeof FOLDERS, "billboard" | "rolling stone"> | "vocals";

export interface RealSong extends Labelled {
  readonly set: SetName;
  /** A family is wholly on one side. */
  readonly split: Split;
  /** It is a folk tune to which its collection gives a family. */
  readonly isLabelled: boolean;
}

type Stored = Omit<RealSong, keyof Song> & { record: Uint8Array };

/** Web sites name their files after the song, so equal names are taken for one song. */
const titleOf = (path: string) =>
  basename(path)
    .toLowerCase()
    .replace(/\.\w+$|[^a-z]/g, "");

/** Each work's family: what the sets' labels, the files' names and `dedupe` join. */
async function familiesOf(data: string, ids: readonly string[]): Promise<(id: string) => string> {
  const parents = new Map<string, string>();
  const find = (id: string): string => (parents.has(id) ? find(parents.get(id)!) : id);
  const unite = (first: string, ...others: string[]) => {
    for (const other of others)
      if (find(other) !== find(first)) parents.set(find(other), find(first));
  };
  const { paths, familyOf } = folkFiles(data);
  for (const path of paths)
    if (rootOf(familyOf(path)) !== familyOf(path)) unite(`family ${rootOf(familyOf(path))}`, path);
  for (const { vocal, arrangements } of vocalsOf(data)) unite(vocal, ...arrangements);
  for (const set of ["mcic", "bmmdet"] as const) {
    for (const { earlier, later } of disputesOf(data, set)) unite(earlier, later);
  }
  for (const id of ids.filter((each) => /web-midi|cocopops.midi/.test(each))) {
    if (/^\D*\d?\.\w+$/.test(basename(id)) && titleOf(id).length > 4)
      unite(`title ${titleOf(id)}`, id);
  }
  // Old systems cut a name to eight letters.
  const cutShort = ids.filter((id) => id.includes("web-midi") && titleOf(id).length >= 7);
  for (const id of ids.filter((each) => /cocopops|lead-sheets/.test(each))) {
    const title = titleOf(id.endsWith(".hum") ? basename(id).split("_")[1]! : id);
    const begins = (name: string) => title.startsWith(name) || title.startsWith(`the${name}`);
    unite(id, ...cutShort.filter((other) => begins(titleOf(other))));
  }
  const sources = Object.values(FOLDERS).map((folder) => join(data, folder));
  for (const [first, ...others] of (await dedupe(sources)).groups) unite(first!, ...others);
  return find;
}

async function readAll(data: string): Promise<Stored[]> {
  const works: Omit<Stored, "family" | "split" | "isLabelled">[] = [];
  for (const [name, folder] of Object.entries(FOLDERS)) {
    const set = folder.endsWith("-hum") ? "vocals" : (name as SetName);
    const pack = ({ id, song }: Work) => ({ name: id, set, record: packSong(song, true) });
    await streamWorks(
      [join(data, folder)],
      () => pack,
      undefined,
      (work) => works.push(work),
      { threads: 1 },
    );
  }
  const familyOf = await familiesOf(
    data,
    works.map(({ name }) => name),
  );
  const folk = folkFiles(data, "measure");
  const measuredFolk = new Set(folk.paths);
  const isMeasured = ({ name, set }: (typeof works)[number]) => {
    if (set === "pop") return Number.parseInt(basename(name), 10) % 5 === 0;
    if (set === "folk") return measuredFolk.has(name);
    if (set === "mcic" || set === "bmmdet") return true;
    return hashOf(basename(name)) % (set === "sheets" ? 3 : 2) === 0;
  };
  // A family follows its first member, unless it holds a song that must never be fitted on.
  const measured = new Map<string, boolean>();
  for (const work of works) {
    const family = familyOf(work.name);
    const isHeldOut = isMeasured(work) && ["pop", "mcic", "bmmdet"].includes(work.set);
    measured.set(family, isHeldOut || (measured.get(family) ?? isMeasured(work)));
  }
  return works.map((work) => ({
    ...work,
    family: familyOf(work.name).replace(data, ""),
    isLabelled:
      work.set === "folk" && rootOf(folk.familyOf(work.name)) !== folk.familyOf(work.name),
    split: measured.get(familyOf(work.name)) ? "measure" : "fit",
  }));
}

/** The songs have their lines, and no other notes. */
export async function realSongs(data: string): Promise<RealSong[]> {
  const path = join(KEPT, `songs-${ANALYSIS}-${hashOf(resolve(data))}.bin`);
  if (!existsSync(path)) {
    mkdirSync(KEPT, { recursive: true });
    writeFileSync(path, serialize(await readAll(resolve(data))));
  }
  return (deserialize(readFileSync(path)) as Stored[]).map(({ record, ...label }) => ({
    ...unpackSong(record),
    ...label,
  }));
}

/** What scans are measured against: a mixed collection that holds the disputes' earlier songs. */
export const isInCollection = ({ set, name }: RealSong): boolean =>
  set === "mcic"
    ? relative(join(name, "../.."), name).startsWith("earlier")
    : !["bands", "vocals", "bmmdet"].includes(set);

/** Some of those songs with all their notes. */
export async function inFull(songs: readonly RealSong[]): Promise<RealSong[]> {
  const works = await loadWorks(songs.map(({ name }) => name));
  const byName = new Map(works.map(({ id, song }) => [id, song.piece]));
  return songs.map((song) => ({ ...song, piece: byName.get(song.name)! }));
}
