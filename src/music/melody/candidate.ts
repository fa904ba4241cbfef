import { countUpTo } from "../../base/arithmetic.ts";
import type { Part, Piece } from "../piece.ts";
import { type Context, DEFAULT_VOLUME } from "./context.ts";
import { sumOfCurves } from "./curves.ts";
import ranking from "./ranking.table.json" with { type: "json" };
import type { Voice } from "./voice.ts";
import { type VoiceFeatures, voiceFeatures } from "./voice-features.ts";

const TRAIT_WEIGHTS = Float64Array.from(ranking.traits);

/** A voice that might be the tune. */
export interface Candidate extends Voice {
  /** Index into the piece's parts. */
  readonly part: number;
  readonly survey: VoiceFeatures;
  /** Log odds that this is the tune rather than that the piece has none. */
  readonly score: number;
}

export function measuresOf(
  voice: Voice,
  found: VoiceFeatures,
  part: Part,
  context: Context,
): number[] {
  const { length, onset } = voice.notes;
  const { barEnds, firstBar, lastBar } = context;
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
    found.meanVelocity - context.velocity,
    (part.volume ?? DEFAULT_VOLUME) - context.volume,
    Math.log2(1 + (part.bends ?? 0) / length),
    length / part.notes.length,
    context.voices,
  ];
}

export function candidateOf(voice: Voice, piece: Piece, part: number, context: Context): Candidate {
  const source = piece.parts[part]!;
  const found = voiceFeatures(voice, context, TRAIT_WEIGHTS);
  const score =
    found.noteScore +
    sumOfCurves(ranking.curves, measuresOf(voice, found, source, context)) +
    ranking.programs[source.program ?? 0]! +
    (voice.kind === "separated" ? ranking.separated : 0);
  const { notes, stack, kind, layered } = voice;
  return { notes, stack, kind, layered, part, survey: found, score };
}
