/**
 * Fits the linear weights that rank a piece's voices, on arrangements that name their tune.
 * RWC is not used. Run after melody-network.ts: tsx bench/fit/melody-ranking.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { countUpTo } from "../../src/base/arithmetic.ts";
import { randomIndex, seededRandom } from "../../src/base/random.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import { measuresOf } from "../../src/music/melody/candidate.ts";
import { mergedPart, rankTopLines, tuneWithin } from "../../src/music/melody/rank.ts";
import { topLine, type Voice } from "../../src/music/melody/voice.ts";
import { TRAIT_VALUES, voiceFeatures } from "../../src/music/melody/voice-features.ts";
import { type Notes, pickNotes } from "../../src/music/notes.ts";
import { type Part, type Piece, pitchedParts } from "../../src/music/piece.ts";
import { pop909 } from "../support/data.ts";
import { type Labelled, noteF1, pop909Songs, selfLabelled, tuneOf } from "../support/melody.ts";
import { backingOf, merged, passedAround } from "../support/rearrange.ts";
import { type Choice, fitChoices, type Option } from "./choice.ts";

const PROGRAM = TRAIT_VALUES;
const FAMILY = PROGRAM + 128;
const SEPARATED = FAMILY + 16;
/** Has no use later: it lets excerpts, which have no measures, find their own level. */
const EXCERPT = SEPARATED + 1;
const EXCERPTS = 8;
const EXCERPT_QUARTERS = 12;
const POP909_SONGS = 80;
const random = seededRandom(1);
const NO_WEIGHTS = new Float64Array(TRAIT_VALUES);

/** A doubling at the octave is nearly as good as the tune; a part that shares half of it is poor. */
const gainOf = (notes: Notes, tune: Notes): number =>
  (0.7 * noteF1(notes, tune, 12) + 0.3 * noteF1(notes, tune)) ** 3;

const sharesOf = (tally: Float64Array, notes: number) =>
  Array.from(tally, (count, i) => [i, count / notes] as const).filter(([, share]) => share);

function optionsOf(piece: Piece, tune: Notes): Option[] {
  const { ranked, context } = rankTopLines(piece, writtenGrid(piece));
  const option = (voice: Voice, part: Part): Option => {
    const tally = new Float64Array(TRAIT_VALUES);
    const found = voiceFeatures(voice, context, NO_WEIGHTS, tally);
    const program = part.program ?? 0;
    const terms = sharesOf(tally, voice.notes.length);
    terms.push([PROGRAM + program, 1], [FAMILY + (program >> 3), 1]);
    if (voice.kind === "separated") terms.push([SEPARATED, 1]);
    return {
      measures: measuresOf(voice, found, part, context),
      terms,
      gain: gainOf(voice.notes, tune),
    };
  };
  // In the parts' order and by pitch, so that the weights being replaced have no say.
  const tops = ranked.toSorted((a, b) => a.part - b.part);
  const options = tops.map((voice) => option(voice, piece.parts[voice.part]!));
  const top = mergedPart(
    piece,
    tops.toSorted((a, b) => b.survey.meanPitch - a.survey.meanPitch),
  );
  const part = top && piece.parts[top.part]!;
  const inner = part && tuneWithin(part.notes, top, context.secondsPerQuarter);
  return inner ? [...options, option(inner, part)] : options;
}

/** The song as it is, and as a backing track in which nothing is the tune. */
function choicesOf(song: Labelled): Choice[] {
  const tune = tuneOf(song);
  const options = optionsOf(song.piece, tune);
  const choices = [{ options, gainOfNone: 0, weight: 1 }];
  const moving = passedAround(song, random, random() < 0.3);
  choices.push({ options: optionsOf(moving, tune), gainOfNone: 0, weight: 0.25 });
  const band = backingOf(song);
  if (pitchedParts(band).length) {
    const backing = optionsOf(band, tune).map((each) => ({ ...each, gain: 0 }));
    choices.push({ options: backing, gainOfNone: 1, weight: 0.5 });
  }
  return choices.filter(
    (choice) => choice.gainOfNone || choice.options.some(({ gain }) => gain > 0.1),
  );
}

/** The tune and the piano in one part, against the piano alone. */
function soloChoicesOf(song: Labelled): Choice[] {
  const tune = tuneOf(song);
  const isPiano = (part: Part) => (part.program ?? 0) < 8 && part.notes.length > tune.length;
  const backing = pitchedParts(song.piece).filter(
    (part) => isPiano(part) && !song.tune.includes(part) && noteF1(part.notes, tune, 12) < 0.3,
  );
  if (!backing.length) return [];
  const solo = (parts: Part[]) => optionsOf(merged({ ...song.piece, parts }), tune);
  const options = solo([...song.tune, ...backing]);
  const none = solo(backing).map((each) => ({ ...each, gain: 0 }));
  return [
    ...(options.some(({ gain }) => gain > 0.1) ? [{ options, gainOfNone: 0, weight: 0.4 }] : []),
    { options: none, gainOfNone: 1, weight: 0.2 },
  ];
}

/** A few bars at a time, by their traits alone: the same weights must follow a tune that moves. */
function excerptChoicesOf(song: Labelled): Choice[] {
  const tune = tuneOf(song);
  const { ranked, context } = rankTopLines(song.piece, writtenGrid(song.piece));
  const choices = Array.from({ length: EXCERPTS }, (): Choice => {
    const start = tune.onset[randomIndex(random, tune.length)]! - EXCERPT_QUARTERS / 2;
    const cut = ({ notes, stack }: Pick<Voice, "notes" | "stack">): Voice => {
      const from = countUpTo(notes.onset, start);
      const to = countUpTo(notes.onset, start + EXCERPT_QUARTERS);
      const kept = Array.from({ length: to - from }, (_, i) => from + i);
      return {
        notes: pickNotes(notes, kept),
        stack: stack.slice(from, to),
        kind: "top",
        layered: false,
      };
    };
    const truth = cut(topLine(tune)).notes;
    const options = ranked
      .toSorted((a, b) => a.part - b.part)
      .map(cut)
      .filter(({ notes }) => notes.length > 3)
      .map((voice): Option => {
        const tally = new Float64Array(TRAIT_VALUES);
        voiceFeatures(voice, context, NO_WEIGHTS, tally);
        const terms = sharesOf(tally, voice.notes.length);
        return { measures: [], terms: [...terms, [EXCERPT, 1]], gain: gainOf(voice.notes, truth) };
      });
    return { options, gainOfNone: 0, weight: 0.3 };
  });
  return choices.filter(({ options }) => options.some(({ gain }) => gain > 0.3));
}

const data = process.argv[2]!;
const songs = [
  ...(await selfLabelled(data)).train,
  ...(await pop909Songs(pop909(data).train.slice(0, POP909_SONGS))),
];
const choices = songs.flatMap((song) => [
  ...choicesOf(song),
  ...soloChoicesOf(song),
  ...excerptChoicesOf(song),
]);
const ridge = Array.from({ length: EXCERPT + 1 }, (_, i) => (i < PROGRAM ? 1 : i < FAMILY ? 6 : 3));
const { curves, terms } = fitChoices(choices, ridge, 4);
const programs = terms
  .slice(PROGRAM, FAMILY)
  .map((weight, program) => +(weight + terms[FAMILY + (program >> 3)]!).toFixed(2));
const tuneScores = choices
  .flatMap(({ options }) => options.filter(({ measures, gain }) => !measures.length && gain > 0.9))
  .map((option) =>
    option.terms.reduce((sum, [i, share]) => sum + (i < PROGRAM ? terms[i]! * share : 0), 0),
  )
  .sort((a, b) => a - b);
/** All but one in twenty excerpts of true tunes score above this. */
const tuneLevel = +tuneScores[Math.floor(tuneScores.length / 20)]!.toFixed(2);
writeFileSync(
  new URL("../../src/music/melody/ranking.table.json", import.meta.url),
  `${JSON.stringify({ traits: terms.slice(0, PROGRAM), curves, programs, separated: terms[SEPARATED], tuneLevel })}\n`,
);
console.log(`Fitted on ${songs.length} songs.`);
