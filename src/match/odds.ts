// Two ways in which a pair of lines can be related, each with its own fitted weights: they share a
// passage, or they are versions of one tune. The log odds of the pair are those of either.
import type { Overlay } from "./aligner.ts";
import { sharedPassages } from "./shared-passage.ts";
import { dot } from "./significance.ts";
import type { Strand } from "./strand.ts";
import { couldBeVersions, versionFeatures } from "./versions.ts";
import { weights } from "./weights.ts";

export interface Features {
  readonly passage: Float64Array;
  /** Only for two melodies that could be versions of one tune. */
  readonly version?: Float64Array;
}

/** Aligns two strands at each overlay, and describes the best of what it finds. */
export function examine(query: Strand, source: Strand, overlays: readonly Overlay[]): Features {
  const { features, best } = sharedPassages(query, source, overlays);
  if (!couldBeVersions(query, source)) return { passage: features };
  return { passage: features, version: versionFeatures(query, source, overlays, best) };
}

export function logOdds({ passage, version }: Features): number {
  const a = dot(passage, weights.passage);
  const b = version ? dot(version, weights.version) : -Infinity;
  return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}
