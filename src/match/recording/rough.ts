// Scores that only order the works of one search, far more quickly than the method's own.
import { sizeOf } from "./chance.ts";
import { score } from "./method.ts";
import { directionsOf, type PairedWork } from "./side.ts";
import { type Profile, sweep } from "./sweep.ts";

/** What a longer tune gains by chance, for each unit of its size. */
const PER_SIZE = { voice: 0.6, mix: 1.5 };

const sweptWith = (profile: Profile, steps: Uint8Array) =>
  steps.length ? sweep(profile, steps) - PER_SIZE[profile.kind] * (sizeOf(steps) - 3) : -Infinity;

/** A written source may be just its steps. Recordings are set against the decoys, since some fit any tune. */
export function sweptScore(query: PairedWork, source: PairedWork | Uint8Array): number {
  if (source instanceof Uint8Array) return sweptWith(query.listener!.coarse, source);
  if (!source.listener) return sweptScore(query, source.tune.steps);
  const [direction] = directionsOf(query, source).directions;
  if (!direction) return -Infinity;
  const { listener, melody } = direction;
  return sweptWith(listener.profile, melody.tune.steps) / (listener.roughBaseline + 1);
}

/** Of a written source: a quick alignment with a voice, or the fine sweep of a mix. */
export function screenedScore(query: PairedWork, source: PairedWork): number {
  const { profile } = query.listener!;
  if (profile.kind === "voice") return score(query, source, "quick").score;
  return sweptWith(profile, source.tune.steps);
}
