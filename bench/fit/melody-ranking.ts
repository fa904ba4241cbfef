/**
 * Fits the linear weights that rank a piece's voices, on arrangements that name their tune.
 * RWC is not used. Run after melody-network.ts: tsx bench/fit/melody-ranking.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { writtenGrid } from "../../src/music/grid.ts";
import { measuresOf } from "../../src/music/melody/candidate.ts";
import { settingOf } from "../../src/music/melody/setting.ts";
import { survey, TRAIT_VALUES } from "../../src/music/melody/traits.ts";
import { topLine, type Voice } from "../../src/music/melody/voice.ts";
import type { Notes } from "../../src/music/notes.ts";
import { type Part, type Piece, pitchedParts } from "../../src/music/piece.ts";
import { seededRandom } from "../../src/music/random.ts";
import { pop909 } from "../support/data.ts";
import {
  type Labelled,
  loadPiece,
  noteF1,
  passedAround,
  selfLabelled,
  tuneOf,
} from "../support/melody.ts";
import { type Choice, fitChoices, type Option } from "./choice.ts";

const PROGRAM = TRAIT_VALUES;
const FAMILY = PROGRAM + 128;
const SEPARATED = FAMILY + 16;
const POP909_SONGS = 80;
const random = seededRandom(1);
const NO_WEIGHTS = new Float64Array(TRAIT_VALUES);

/** A doubling at the octave is nearly as good as the tune; a part that shares half of it is poor. */
const gainOf = (notes: Notes, tune: Notes): number =>
  (0.7 * noteF1(notes, tune, 12) + 0.3 * noteF1(notes, tune)) ** 3;

function optionsOf(piece: Piece, tune: Notes): Option[] {
  const voices = piece.parts.map((part) => (part.drums ? undefined : topLine(part.notes)));
  const setting = settingOf(piece, writtenGrid(piece), voices);
  const option = (voice: Voice, part: Part): Option => {
    const tally = new Float64Array(TRAIT_VALUES);
    const found = survey(voice, setting, NO_WEIGHTS, tally);
    const program = part.program ?? 0;
    const terms = Array.from(tally, (count, i) => [i, count / voice.notes.length] as const);
    terms.push([PROGRAM + program, 1], [FAMILY + (program >> 3), 1]);
    if (voice.kind === "separated") terms.push([SEPARATED, 1]);
    return {
      measures: measuresOf(voice, found, part, setting),
      terms: terms.filter(([, value]) => value),
      gain: gainOf(voice.notes, tune),
    };
  };
  return voices.flatMap((voice, i) => (voice ? [option(voice, piece.parts[i]!)] : []));
}

/** The song as it is, and as a backing track in which nothing is the tune. */
function choicesOf(song: Labelled, weight: number): Choice[] {
  const tune = tuneOf(song);
  const options = optionsOf(song.piece, tune);
  const choices = [{ options, gainOfNone: 0, weight }];
  const moving = passedAround(song, random, random() < 0.3);
  choices.push({ options: optionsOf(moving, tune), gainOfNone: 0, weight: weight / 4 });
  const parts = pitchedParts(song.piece).filter(
    (part, i) => !song.tune.includes(part) && options[i]!.gain < 0.03,
  );
  if (parts.length) {
    const backing = optionsOf({ ...song.piece, parts }, tune).map((each) => ({ ...each, gain: 0 }));
    choices.push({ options: backing, gainOfNone: 1, weight: weight / 2 });
  }
  return choices.filter(
    (choice) => choice.gainOfNone || choice.options.some(({ gain }) => gain > 0.1),
  );
}

const data = process.argv[2]!;
const songs = (await selfLabelled(data)).train;
for (const path of pop909(data).train.slice(0, POP909_SONGS)) {
  const piece = await loadPiece(path);
  songs.push({ path, piece, tune: piece.parts.filter(({ name }) => name === "MELODY") });
}
const choices = songs.flatMap((song) => choicesOf(song, 1));
const ridge = Array.from({ length: SEPARATED + 1 }, (_, i) =>
  i < PROGRAM ? 0.3 : i < FAMILY ? 6 : 3,
);
const { curves, terms } = fitChoices(choices, ridge, 4);
const programs = terms
  .slice(PROGRAM, FAMILY)
  .map((weight, program) => +(weight + terms[FAMILY + (program >> 3)]!).toFixed(2));
writeFileSync(
  new URL("../../src/music/melody/ranking.table.json", import.meta.url),
  `${JSON.stringify({ traits: terms.slice(0, PROGRAM), curves, programs, separated: terms[SEPARATED] })}\n`,
);
console.log(`Fitted on ${songs.length} songs.`);
