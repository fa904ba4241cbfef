// Recurring phrases against MTC-ANN's motifs. Those are annotated across a tune family; the ones
// that stand twice in a melody are the ones that a search within one melody can find.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { findPhrases } from "../../src/match/explain/phrases.ts";
import type { Song } from "../../src/music/song.ts";
import { loadSong } from "../support/data.ts";
import type { Section } from "../support/section.ts";

/** Notes of a melody, by their places in it. */
interface Range {
  readonly first: number;
  readonly last: number;
}
interface Motif extends Range {
  readonly kind: string;
}
export interface Annotated {
  readonly song: Song;
  readonly motifs: Motif[];
}
/** Each phrase as its statements, the most salient first. */
type Finder = (song: Song) => Range[][];

/** Every other family, by name, is for choosing settings; the rest are for measuring. */
export async function annotated(data: string, split: "fit" | "measure"): Promise<Annotated[]> {
  const rows = parse<Record<string, string>>(
    readFileSync(join(data, "mtc-ann/MTC-ANN-motifs.csv")),
    { columns: true },
  );
  const families = [...new Set(rows.map((row) => row.tunefamily))].sort();
  const songs = new Map<string, Motif[]>();
  for (const { tunefamily, songid, startindex, endindex, motifclass } of rows) {
    if ((families.indexOf(tunefamily) % 2 === 0) !== (split === "fit")) continue;
    const motif = { first: Number(startindex), last: Number(endindex), kind: motifclass! };
    songs.set(songid!, [...(songs.get(songid!) ?? []), motif]);
  }
  return Promise.all(
    [...songs].map(async ([id, motifs]) => ({
      song: await loadSong(join(data, "mtc-fs-inst/krn", `${id}.krn`)),
      motifs,
    })),
  );
}

const size = ({ first, last }: Range) => last - first + 1;
const shared = (a: Range, b: Range) =>
  Math.max(0, Math.min(a.last, b.last) - Math.max(a.first, b.first) + 1);
/** Statements may differ by an ornament, so "the same place" allows this many notes. */
const SLACK = 2;

/** Whether two statements of the phrase hold most of each motif, at the same place in them. */
function links(phrase: Range[], a: Range, b: Range): boolean {
  const [x, y] = [a, b].map((motif) => phrase.find((s) => 2 * shared(s, motif) > size(motif)));
  return !!x && !!y && x !== y && Math.abs(a.first - x.first - (b.first - y.first)) <= SLACK;
}

const isFramed = (phrase: Range[], motif: Range) =>
  phrase.some((s) => 2 * shared(s, motif) >= size(s) + size(motif) - shared(s, motif));

export function measure(songs: Annotated[], find: Finder): string[] {
  const outcomes: boolean[][] = [[], [], [], []];
  let reported = 0;
  for (const { song, motifs } of songs) {
    const phrases = find(song);
    reported += phrases.length;
    for (const [i, a] of motifs.entries()) {
      for (const b of motifs.slice(i + 1).filter((other) => !shared(a, other))) {
        const linking = phrases.filter((phrase) => links(phrase, a, b));
        if (a.kind !== b.kind) {
          outcomes[3]!.push(linking.length > 0);
          continue;
        }
        outcomes[0]!.push(linking.length > 0);
        outcomes[1]!.push(linking.some((phrase) => phrases.indexOf(phrase) < 3));
        outcomes[2]!.push(linking.some((phrase) => isFramed(phrase, a) && isFramed(phrase, b)));
      }
    }
  }
  const share = (all: boolean[]) =>
    `${((100 * all.filter(Boolean).length) / all.length).toFixed(1)}% of ${all.length}`;
  return [...outcomes.map(share), (reported / songs.length).toFixed(1)];
}

export const recurringPhrases: Finder = ({ melody, grid }) =>
  findPhrases(melody.lines[0]!, grid).map(({ statements }) => statements);

/**
 * The baseline: runs of four notes or more whose intervals recur exactly, those that cover most
 * notes first, leaving out any that lies wholly within better ones.
 */
export const exactRepeats: Finder = ({ melody }) => {
  const { pitch } = melody.lines[0]!.notes;
  const intervals = Array.from(pitch.subarray(1), (each, i) => each - pitch[i]!);
  const runs = new Map<string, Range[]>();
  for (let first = 0; first < pitch.length; first++) {
    for (let last = first + 3; last < pitch.length; last++) {
      const key = intervals.slice(first, last).join();
      const earlier = runs.get(key) ?? [];
      if (first > (earlier.at(-1)?.last ?? -1)) runs.set(key, [...earlier, { first, last }]);
    }
  }
  const covered = new Uint8Array(pitch.length);
  return [...runs.values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => size(b[0]!) * b.length - size(a[0]!) * a.length)
    .filter((phrase) => {
      const isNew = phrase.some(({ first, last }) => covered.subarray(first, last + 1).includes(0));
      for (const { first, last } of phrase) covered.fill(1, first, last + 1);
      return isNew;
    });
};

const WORK = [
  "pairs of one annotated motif in a melody that a phrase links",
  "the same, by one of the three most salient phrases",
  "the same, by a phrase of about the motif's own extent",
  "pairs of different motifs that a phrase links (fewer is better)",
  "phrases listed for a melody",
];

const phrases: Section = async (data) => {
  const songs = await annotated(data, "measure");
  const [ours, exact] = [recurringPhrases, exactRepeats].map((find) => measure(songs, find));
  return WORK.map((work, i) => ({
    work: `MTC-ANN, ${songs.length} melodies: ${work}`,
    measured: ours![i]!,
    baseline: `exact repeats ${exact![i]}`,
  }));
};
export default phrases;
