import { countUpTo } from "../notes.ts";
import type { Part, Piece } from "../piece.ts";
import { sumOfCurves } from "./curves.ts";
import ranking from "./ranking.table.json" with { type: "json" };
import { DEFAULT_VOLUME, type Setting } from "./setting.ts";
import { type Survey, survey } from "./traits.ts";
import type { Voice } from "./voice.ts";

const TRAIT_WEIGHTS = Float64Array.from(ranking.traits);

/** A voice that might be the tune. */
export interface Candidate extends Voice {
  /** Index into the piece's parts. */
  readonly part: number;
  readonly survey: Survey;
  /** Log odds that this is the tune rather than that the piece has none. */
  readonly score: number;
}

export function measuresOf(voice: Voice, found: Survey, part: Part, setting: Setting): number[] {
  const { length, onset } = voice.notes;
  const { barEnds, firstBar, lastBar } = setting;
  const bars = lastBar - firstBar + 1;
  return [
    found.activeBars / bars,
    Math.log2(length / bars),
    length / found.activeBars,
    found.breaths / found.activeBars,
    (countUpTo(barEnds, onset[0]!) - firstBar) / bars,
    (lastBar - countUpTo(barEnds, onset[length - 1]!)) / bars,
    found.meanPitch,
    found.pitchSpread,
    found.pitchEntropy,
    found.stepShare,
    found.evenShare,
    found.newFigures,
    found.newRhythms,
    found.meanVelocity - setting.velocity,
    (part.volume ?? DEFAULT_VOLUME) - setting.volume,
    Math.log2(1 + (part.bends ?? 0) / length),
    length / part.notes.length,
    setting.voices,
  ];
}

export function candidateOf(voice: Voice, piece: Piece, part: number, setting: Setting): Candidate {
  const source = piece.parts[part]!;
  const found = survey(voice, setting, TRAIT_WEIGHTS);
  const score =
    found.noteScore +
    sumOfCurves(ranking.curves, measuresOf(voice, found, source, setting)) +
    ranking.programs[source.program ?? 0]! +
    (voice.kind === "separated" ? ranking.separated : 0);
  const { notes, stack, kind, layered } = voice;
  return { notes, stack, kind, layered, part, survey: found, score };
}
