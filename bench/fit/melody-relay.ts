/**
 * Fits the linear weights that give each bar to a voice, on arrangements that name their tune.
 * RWC is not used. Run after melody-ranking.ts: tsx bench/fit/melody-relay.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { writtenGrid } from "../../src/music/grid.ts";
import { rankVoices } from "../../src/music/melody/rank.ts";
import { contenders, measureBars } from "../../src/music/melody/relay.ts";
import { countUpTo, type Notes } from "../../src/music/notes.ts";
import type { Piece } from "../../src/music/piece.ts";
import { seededRandom } from "../../src/music/random.ts";
import { hits, passedAround, selfLabelled, tuneOf } from "../support/melody.ts";
import { type Choice, fitChoices, type Option } from "./choice.ts";

/** Neighbouring bars say much the same, so a sample of them is enough. */
const SHARE_OF_BARS = 0.3;
const random = seededRandom(2);

function choicesOf(piece: Piece, tune: Notes, weight: number): Choice[] {
  const { ranked, setting } = rankVoices(piece, writtenGrid(piece));
  const bars = Array.from(setting.barEnds, (): Option[] => []);
  for (const voice of contenders(ranked)) {
    const right = new Float64Array(bars.length);
    hits(voice.notes, tune, 12).forEach((hit, i) => {
      if (hit) right[countUpTo(setting.barEnds, voice.notes.onset[i]!)]!++;
    });
    measureBars(voice, ranked[0]!, piece, setting, (bar, measures) => {
      const gain = right[bar]! > 0.7 * voice.survey.barNotes[bar]! ? 1 : 0;
      bars[bar]!.push({ measures: [...measures], terms: [], gain });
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
  const moving = passedAround(song, random, random() < 0.4);
  return [...choicesOf(song.piece, tune, 1), ...choicesOf(moving, tune, 0.5)];
});
const { curves } = fitChoices(choices, [], 3);
writeFileSync(
  new URL("../../src/music/melody/relay.table.json", import.meta.url),
  `${JSON.stringify({ curves })}\n`,
);
console.log(`Fitted on ${choices.length} bars of ${songs.length} songs.`);
