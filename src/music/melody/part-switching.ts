/** Follows a tune that moves between parts: each bar goes to one voice, and a change costs. */
import { countUpTo } from "../../base/arithmetic.ts";
import type { Piece } from "../piece.ts";
import { measureBars } from "./bars.ts";
import type { Candidate } from "./candidate.ts";
import type { Context } from "./context.ts";
import { sumOfCurves } from "./curves.ts";
import fitted from "./part-switching.table.json" with { type: "json" };
import { stitch, type VoiceSpan } from "./stitch.ts";

/** Only the best few voices, and none this far in log odds behind the best, can take the tune. */
const MOST_VOICES = 5;
const FURTHEST_BEHIND = 6;
/** In log odds. */
const CHANGE_COST = 2.5;
const SUNG_BAR = 3;
/** What the leading voice is worth in a bar where it plays: never less than silence. */
const LEAST_OF_LEADER = 0.5;

export const contenders = (ranked: readonly Candidate[]): Candidate[] =>
  ranked.slice(0, MOST_VOICES).filter(({ score }) => score > ranked[0]!.score - FURTHEST_BEHIND);

/** What the file says outright: that the leader is the tune throughout, or when there is singing. */
export interface Told {
  readonly named: boolean;
  readonly sung: boolean;
}

/** The tune as spans in time order. `voices[0]` leads. */
export function followTune(
  voices: readonly Candidate[],
  piece: Piece,
  context: Context,
  told: Told,
): VoiceSpan[] {
  const leader = voices[0]!;
  if (voices.length === 1) return [{ voice: leader, from: 0, to: leader.notes.length }];
  const bars = context.barEnds.length;
  const sungBars = new Uint8Array(bars);
  if (told.sung) for (const time of piece.syllables) sungBars[countUpTo(context.barEnds, time)] = 1;
  const worth = new Float64Array(bars * voices.length);
  voices.forEach((voice, v) => {
    measureBars(voice, leader, piece, context, (bar, stance, measures) => {
      let odds = told.named ? CHANGE_COST : sumOfCurves(fitted.stances[stance]!, measures);
      if (told.sung) odds += sungBars[bar] ? SUNG_BAR : -SUNG_BAR;
      if (v === 0)
        odds = told.named || told.sung ? 4 * CHANGE_COST : Math.max(odds, LEAST_OF_LEADER);
      worth[bar * voices.length + v] = odds;
    });
  });
  return stitch(voices, worth, context.barEnds, CHANGE_COST);
}
