import type { Overlay } from "../align/aligner.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { TERMS } from "./evidence.ts";

/** Writes the features that describe the pair itself, after the terms. Returns where they end. */
export function addPairFeatures(
  features: Float64Array,
  query: EncodedLine,
  source: EncodedLine,
  { speed }: Overlay,
): number {
  const [smaller, larger] = query.novelty <= source.novelty ? [query, source] : [source, query];
  const doubled = Math.abs(speed) === 4;
  let at = TERMS;
  features[at++] = 1;
  features[at++] = Math.log(Math.max(smaller.novelty, 10)) - 3.5;
  features[at++] = Math.log(Math.max(larger.novelty, 20)) - 4;
  features[at++] = +doubled;
  features[at++] = +(speed !== 0 && !doubled);
  features[at++] = smaller.surprise - 3;
  features[at++] = larger.surprise - 3;
  return at;
}
