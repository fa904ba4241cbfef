// How often a set of pieces is called noise: people's, models', random notes and Markov chains.
import { join } from "node:path";
import { mean, spread } from "../../src/base/arithmetic.ts";
import { type Random, randomIndex, seededRandom, shuffled } from "../../src/base/random.ts";
import { pitchedParts } from "../../src/music/piece.ts";
import type { Song } from "../../src/music/song.ts";
import { type Bars, barsOf, countOf, someBars } from "../../src/originality/bars.ts";
import { musicalityOf } from "../../src/originality/musicality.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { filesIn } from "../support/data.ts";
import { noiseLike, played } from "../support/noise.ts";
import type { Row, Section } from "../support/section.ts";

const SETS: [name: string, folder: string, files: RegExp, melodyAlone?: true][] = [
  ["POP909", "pop909", /\d\.mid$/],
  ["POP909's melodies", "pop909", /\d\.mid$/, true],
  ["Band MIDI", "cocopops/midi", /\.mid$/i],
  ["web-midi", "web-midi", /\.midi?$/i],
  ["MTC-FS-INST", "mtc-fs-inst", /\.krn$/],
  ["Nottingham", "nottingham/MIDI", /^[^\\/]*\.mid$/],
  ["Lead sheets", "formats/lead-sheets", /\.mxl$/],
  ["Lieder", "musescore", /\.mxl$/],
  ["Transformers' outputs", "generated/generated", /\.mid$/],
];
/** Pieces in a set, and bars in a piece. */
const SIZES = [
  [20, 16],
  [20, 8],
  [8, 16],
] as const;
const DRAWS = 40;
const SONGS = 200;

function excerpt(bars: Bars, length: number, random: Random): Bars {
  const first = randomIndex(random, Math.max(countOf(bars) - length, 1));
  return someBars(bars, (i) => i >= first && i < first + length);
}

function row(work: string, draw: (pieces: number, bars: number) => Bars[]): Row {
  const drawn = SIZES.map(([pieces, bars]) =>
    Array.from({ length: DRAWS }, () => musicalityOf(draw(pieces, bars))!),
  );
  const counts = drawn.map((sets, i) => {
    const judged = sets.filter(({ noise }) => noise !== null);
    return `${judged.filter(({ noise }) => noise).length} of ${judged.length} (${SIZES[i]!.join(" × ")})`;
  });
  const means = (["scaleConsistency", "pitchClassEntropy", "grooveConsistency"] as const)
    .map((name) => mean(drawn[0]!.map((set) => set[name]!)))
    .concat(mean(drawn[0]!.flatMap(({ repetition }) => repetition?.value ?? [])));
  return {
    work,
    measured: `noise in ${counts.join(", ")}`,
    baseline: `scale, entropy, groove, repetition: ${means.map((value) => value.toFixed(3)).join(", ")}`,
  };
}

const musicality: Section = async (data) => {
  const rows: Row[] = [];
  const random = seededRandom(1);
  for (const [name, folder, pattern, melodyAlone] of SETS) {
    // The rule was chosen on the other half.
    const files = filesIn(join(data, folder), pattern).filter((_, i) => i % 2);
    const voices = (song: Song) =>
      melodyAlone ? song.melody.lines.slice(0, 1) : pitchedParts(song.piece);
    const works = await loadWorks(spread(files, SONGS));
    const songs = works.map(({ song }) => barsOf(voices(song), song.grid));
    const some = (count: number) => shuffled(songs, random).slice(0, count);
    rows.push(row(name, (count, bars) => some(count).map((song) => excerpt(song, bars, random))));
    for (const [kind, player] of Object.entries(noiseLike(songs))) {
      rows.push(
        row(`${name}: ${kind}`, (length, bars) =>
          Array.from({ length }, () => played(player, bars, random)),
        ),
      );
    }
  }
  return rows;
};
export default musicality;
