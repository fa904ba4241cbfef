import { type ConvolutionalNetwork, loadNetwork } from "../network.ts";
import { CRASH, FEATURES, type Frames, KICK, SNARE } from "./frames.ts";
import fitted from "./network.table.json" with { type: "json" };

/** About one frame in seven is a downbeat. */
const PRIOR = Math.log(1 / 6);
/** No single frame is taken as proof. */
const SUREST = 4;
const [ON_KICK, ON_SNARE, ON_CRASH, BESIDE_BACKBEAT] = [0.7, -1, 1, 0.7];

/** A short piece needs each frame heard in its context. A long one has evidence to spare. */
const SHORT_FRAMES = 256;

const networks: Partial<Record<keyof typeof fitted, ConvolutionalNetwork>> = {};

/** For each frame, how much likelier its notes make it a downbeat, as a logarithm. */
export function downbeatOdds({ features, drums }: Frames): Float32Array {
  const kind = drums.length <= SHORT_FRAMES ? "sequence" : "local";
  networks[kind] ??= loadNetwork(FEATURES, fitted[kind]);
  const odds = networks[kind].odds(features);
  for (let frame = 0; frame < odds.length; frame++) {
    const struck = drums[frame]!;
    odds[frame] =
      Math.max(Math.min(odds[frame]! - PRIOR, SUREST), -SUREST) +
      (struck & KICK ? ON_KICK : struck & SNARE ? ON_SNARE : 0) +
      (struck & CRASH ? ON_CRASH : 0) +
      (frame >= 2 && drums[frame - 2]! & SNARE ? BESIDE_BACKBEAT : 0) +
      (frame + 2 < odds.length && drums[frame + 2]! & SNARE ? BESIDE_BACKBEAT : 0);
  }
  return odds;
}
