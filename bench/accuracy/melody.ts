import { mean } from "../../src/base/arithmetic.ts";
import { seededRandom } from "../../src/base/random.ts";
import { findGrid } from "../../src/music/barlines/index.ts";
import type { Lines } from "../../src/music/line.ts";
import { findLines } from "../../src/music/melody/index.ts";
import { chordEnd } from "../../src/music/melody/voice.ts";
import { type Notes, pickNotes } from "../../src/music/notes.ts";
import { type Piece, pitchedParts } from "../../src/music/piece.ts";
import { pop909 } from "../support/data.ts";
import * as known from "../support/melody.ts";
import { backingOf, blanked, merged, passedAround, quoting } from "../support/rearrange.ts";
import type { Row, Section } from "../support/section.ts";

const linesOf = (piece: Piece): Lines => findLines(piece, findGrid(piece, "auto"));

/** The baseline: the highest note at each onset of all pitched parts. */
function highestNotes(piece: Piece): Notes {
  const notes = known.notesOf(pitchedParts(piece));
  const tops: number[] = [];
  for (let first = 0; first < notes.length; first = chordEnd(notes, first)) {
    const chord = notes.pitch.subarray(first, chordEnd(notes, first));
    tops.push(first + chord.indexOf(Math.max(...chord)));
  }
  return pickNotes(notes, tops);
}

type Change = (song: known.Labelled) => Piece;

function f1Row(work: string, songs: known.Labelled[], change: Change): Row {
  const scores = songs.map((song) => {
    const piece = change(song);
    const truth = song.tune.length > 1 ? known.tuneOf(song) : song.tune[0]!.notes;
    return [linesOf(piece).lines[0]!.notes, highestNotes(piece)].map((n) => known.noteF1(n, truth));
  });
  const [measured, baseline] = [0, 1].map((i) => mean(scores.map((s) => s[i]!)).toFixed(3));
  return {
    work: `Note F1: ${work} (${songs.length})`,
    measured: measured!,
    baseline: `top line ${baseline}`,
  };
}

const shareRow = (work: string, outcomes: boolean[]): Row => ({
  work: `${work} (${outcomes.length})`,
  measured: `${(100 * mean(outcomes.map(Number))).toFixed(0)}%`,
});

function flattened(piece: Piece): Piece {
  piece.parts[0]!.notes.velocity.fill(80);
  return piece;
}

const melody: Section = async (data) => {
  const random = seededRandom(1);
  const hidden = (piece: Piece) => blanked(piece, random);
  const rwc = await known.rwc(data);
  const web = (await known.selfLabelled(data)).heldOut;
  const bands = [...rwc, ...web];
  const pop = await known.pop909Songs(pop909(data).heldOut);
  const quoted = (newPart: boolean) =>
    pop.map((source, i) => {
      const { piece, quote } = quoting(rwc[i % rwc.length]!, known.tuneOf(source), random, newPart);
      return known.bestCover(linesOf(piece), quote) >= 0.8;
    });
  const whole = (song: known.Labelled) =>
    known.bestCover(linesOf(hidden(song.piece)), known.tuneOf(song)) >= 0.9;
  return [
    f1Row("RWC, names and lyrics blanked, channels shuffled", rwc, (s) => hidden(s.piece)),
    f1Row("RWC as it is", rwc, (s) => s.piece),
    f1Row("held-out web-midi and CoCoPops, blanked", web, (s) => hidden(s.piece)),
    f1Row("RWC blanked, the tune passed between two parts", rwc, (s) =>
      hidden(passedAround(s, random, false)),
    ),
    f1Row("RWC blanked, the tune changing places with an accompanying part", rwc, (s) =>
      hidden(passedAround(s, random, true)),
    ),
    f1Row("held-out POP909 merged into one part", pop, (s) => merged(s.piece)),
    f1Row("the same with velocities flattened", pop, (s) => flattened(merged(s.piece))),
    f1Row("held-out POP909 in three parts, blanked", pop, (s) => hidden(s.piece)),
    shareRow("Blanked bands with 90% of the tune in one line", bands.map(whole)),
    shareRow("8 bars quoted in a new part of an RWC song, 80% in one line", quoted(true)),
    shareRow("The same inside an accompanying part", quoted(false)),
    shareRow(
      "Blanked bands said to have no tune",
      bands.map((s) => !linesOf(hidden(s.piece)).tuneful),
    ),
    shareRow(
      "The same with the tune removed",
      bands.map((s) => !linesOf(hidden(backingOf(s))).tuneful),
    ),
  ];
};

export default melody;
