// The measures of musicality in words, for an audit and for `reproduce motifs`.
import type { Musicality } from "../originality/musicality.ts";

export const MUSICALITY: Record<string, (set: Musicality) => number | null | undefined> = {
  "Scale consistency": (set) => set.scaleConsistency,
  "Pitch-class entropy": (set) => set.pitchClassEntropy,
  "Groove consistency": (set) => set.grooveConsistency,
  Repetition: (set) => set.repetition?.value,
};

export const NOISE_WARNING =
  "These pieces repeat their figures hardly more than random notes do. Noise scores as highly original, so their originality is no sign of good music.";
