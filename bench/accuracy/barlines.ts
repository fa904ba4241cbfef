import { basename, join } from "node:path";
import { mean } from "../../src/base/arithmetic.ts";
import { seededRandom } from "../../src/base/random.ts";
import type { Barlines } from "../../src/base/run.ts";
import { readPieces } from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { findGrid } from "../../src/music/barlines/index.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import { barLength, secondsPerQuarter } from "../../src/music/piece.ts";
import {
  annotated,
  asWritten,
  type Barred,
  downbeatF,
  firstOnset,
  isOffByABeat,
  leadSheets,
  meterless,
  retimed,
  sampleOf,
} from "../support/barred.ts";
import { filesIn, pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

function found(work: string, songs: Barred[]): Row {
  const f = (barlines: Barlines) =>
    mean(songs.map((song) => downbeatF(song, findGrid(song.piece, barlines).downbeats))).toFixed(3);
  const baseline = `the file's bars ${f("file")}`;
  return { work: `Downbeat F: ${work} (${songs.length})`, measured: f("auto"), baseline };
}

function kept(work: string, songs: Barred[]): Row {
  const grids = songs.map(({ piece }) => findGrid(piece, "auto"));
  const same = grids.filter(({ origin }) => origin === "file").length;
  const nudged = grids.filter(
    (grid, i) => grid.origin !== "file" && downbeatF(songs[i]!, grid.downbeats) === 1,
  );
  const measured = `${((100 * same) / songs.length).toFixed(1)}% (${same} of ${songs.length}; ${nudged.length} more only nudged)`;
  return { work: `Grids kept: ${work}`, measured };
}

/** Songs in free rhythm have no grid to keep. */
async function throughMidi(songs: Barred[]): Promise<Barred[]> {
  const metered = songs.filter(({ piece }) => piece.meters.length);
  const pieces = await Promise.all(metered.map(({ piece }) => readPieces(writeMidi(piece))));
  return pieces.flat().map((piece) => ({ piece, downbeats: writtenGrid(piece).downbeats }));
}

/** Played at about its own tempo, drifting by up to 8%, each note up to 15 ms off, recorded at 120. */
function unclicked(song: Barred, seed: number): Barred {
  const random = seededRandom(seed);
  const pace = 2 * secondsPerQuarter(song.piece) * (0.9 + 0.2 * random());
  const [slow, quick] = [8 + 8 * random(), 2 + random()];
  const { piece, downbeats } = retimed(
    song,
    (time) =>
      pace *
      (1 + time + 0.05 * slow * Math.sin(time / slow) + 0.03 * quick * Math.sin(time / quick)),
  );
  for (const { notes } of piece.parts) {
    notes.onset.set(notes.onset.map((time) => time + 0.06 * (random() - 0.5)).sort());
  }
  return {
    piece: { ...piece, format: "midi", meters: COMMON_TIME, tempos: [], downbeats: undefined },
    downbeats,
  };
}

const COMMON_TIME = [{ time: 0, beats: 4, unit: 4 }];
const isTriple = ({ piece }: Barred) =>
  piece.meters.length === 1 && barLength(piece.meters[0]!) === 3;

function inCommonTime(song: Barred): Barred {
  const { piece, downbeats } = meterless(song);
  return { piece: { ...piece, meters: COMMON_TIME }, downbeats };
}

/** MTC-ANN's MIDI files, with the bars of the kern files of the same names. */
async function folkTunes(data: string): Promise<Barred[]> {
  const tunes: Barred[] = [];
  for (const path of filesIn(join(data, "mtc-ann"), /\.mid$/)) {
    const kern = join(data, "mtc-fs-inst", "krn", `${basename(path, ".mid")}.krn`);
    const [midi, score] = await asWritten([path, kern]);
    if (!midi || !score?.piece.meters.length) continue;
    const shift = firstOnset(midi.piece) - firstOnset(score.piece);
    tunes.push({ piece: midi.piece, downbeats: score.downbeats.map((time) => time + shift) });
  }
  return tunes;
}

const barlines: Section = async (data) => {
  const midiIn = (set: string) => asWritten(filesIn(join(data, set), /\.mid$/i));
  const pop = await annotated(pop909(data).heldOut);
  const sheets = leadSheets(data);
  const heldOutSheets = await asWritten(sheets.heldOut);
  const bands = await midiIn("cocopops");
  const someBands = bands.filter((_, i) => i % 4 === 1);
  const kern = await asWritten(sampleOf(data, "mtc-fs-inst", /\.krn$/, 10, 1));
  const abc = await asWritten(filesIn(join(data, "nottingham"), /cleaned.*\.abc$/i));
  const late = (song: Barred, i: number) => retimed(song, (time) => time + 1 + (i % 3));
  return [
    found("POP909, held out", pop),
    found(
      "the same, less annotations that are off by a beat",
      pop.filter((song) => !isOffByABeat(song)),
    ),
    found("MTC-ANN's meterless MIDI", await folkTunes(data)),
    found("held-out lead sheets, without meter or pickup", heldOutSheets.map(meterless)),
    found("cocopops, 1 to 3 beats late under its own meter", someBands.map(late)),
    found("POP909, held out, as if played without a click", pop.map(unclicked)),
    found("cocopops, as if played without a click", someBands.map(unclicked)),
    found(
      "Nottingham's tunes in 3/4 and 6/8, declared as 4/4",
      abc.filter(isTriple).map(inCommonTime),
    ),
    kept(
      "MIDI from the lead sheets",
      await throughMidi([...heldOutSheets, ...(await asWritten(sheets.train))]),
    ),
    kept("MIDI from a tenth of the kern files", await throughMidi(kern)),
    kept("MIDI from Nottingham's ABC", await throughMidi(abc)),
    kept("cocopops, some of whose grids are wrong", bands),
    kept("generated", await midiIn("generated")),
  ];
};

export default barlines;
