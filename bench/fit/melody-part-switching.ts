/**
 * Fits the linear weights that give each bar to a voice, on arrangements that name their tune.
 * RWC is not used. Run after melody-ranking.ts: tsx bench/fit/melody-part-switching.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { countUpTo } from "../../src/base/arithmetic.ts";
import { seededRandom } from "../../src/base/random.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import { BAR_MEASURES, measureBars, STANCES } from "../../src/music/melody/bars.ts";
import { contenders } from "../../src/music/melody/part-switching.ts";
import { rankTopLines, withSeparated } from "../../src/music/melody/rank.ts";
import { BAR_COLUMNS, NOTES } from "../../src/music/melody/voice-features.ts";
import type { Notes } from "../../src/music/notes.ts";
import type { Piece } from "../../src/music/piece.ts";
import { hits, selfLabelled, tuneOf } from "../support/melody.ts";
import { passedAround } from "../support/rearrange.ts";
import { type Choice, fitChoices, type Option } from "./choice.ts";

/** Neighbouring bars say much the same, so a sample of them is enough. */
const SHARE_OF_BARS = 0.2;
const random = seededRandom(2);

function choicesOf(piece: Piece, tune: Notes, weight: number): Choice[] {
  const { ranked, context } = withSeparated(piece, rankTopLines(piece, writtenGrid(piece)));
  const bars = Array.from(context.barEnds, (): Option[] => []);
  for (const voice of contenders(ranked)) {
    const right = new Float64Array(bars.length);
    hits(voice.notes, tune, 12).forEach((hit, i) => {
      if (hit) right[countUpTo(context.barEnds, voice.notes.onset[i]!)]!++;
    });
    measureBars(voice, ranked[0]!, piece, context, (bar, stance, measures) => {
      const gain = right[bar]! > 0.7 * voice.survey.bars[bar * BAR_COLUMNS + NOTES]! ? 1 : 0;
      const absent = new Array(stance * BAR_MEASURES);
      bars[bar]!.push({ measures: [...absent, ...measures], terms: [], gain });
    });
  }
  return bars
    .filter((options) => options.length && random() < SHARE_OF_BARS)
    .map((options) => ({
      options,
      gainOfNone: options.some(({ gain }) => gain) ? 0 : 1,
      weight: (weight * 20) / bars.length,
    }));
}

const songs = (await selfLabelled(process.argv[2]!)).train;
const choices = songs.flatMap((song) => {
  const tune = tuneOf(song);
  const moving = [false, true].map((swap) => passedAround(song, random, swap));
  return [
    ...choicesOf(song.piece, tune, 1),
    ...moving.flatMap((each) => choicesOf(each, tune, 0.4)),
  ];
});
const { curves } = fitChoices(choices, [], 3);
const stances = Array.from({ length: STANCES }, (_, stance) =>
  curves.slice(stance * BAR_MEASURES, (stance + 1) * BAR_MEASURES),
);
writeFileSync(
  new URL("../../src/music/melody/part-switching.table.json", import.meta.url),
  `${JSON.stringify({ stances })}\n`,
);
console.log(`Fitted on ${choices.length} bars of ${songs.length} songs.`);
