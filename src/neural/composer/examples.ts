// Training batches: drawn from excerpts as examples, and padded into tensors for the shared loop.
import { type Random, randomIndex } from "../../base/random.ts";
import type { HostTensors } from "../tensor.ts";
import { type Excerpt, tokenise } from "./corpus.ts";
import type { ComposerSettings } from "./presets.ts";
import { PAD, PITCHES } from "./tokens.ts";

/** One excerpt of a batch. */
export interface Example {
  readonly tokens: Int32Array;
  /** The token after each. */
  readonly targets: Int32Array;
  /** How much each target's loss counts. */
  readonly shares: Float32Array;
  /** Decides what dropout drops. */
  readonly seed: number;
}

const MAX_TRANSPOSITION = 5;

/** A shift of up to five semitones that keeps every note a MIDI pitch. */
function drawShift(excerpt: Excerpt, settings: ComposerSettings, random: Random): number {
  const pitches = tokenise(excerpt, settings).notes.map(({ pitch }) => pitch);
  const down = Math.min(MAX_TRANSPOSITION, ...pitches);
  const up = Math.min(MAX_TRANSPOSITION, PITCHES - 1 - Math.max(...pitches));
  return randomIndex(random, down + up + 1) - down;
}

/** One step's examples, whose shares add up to `total`. With one seed, all mitigations see the same excerpts. */
export function drawExamples(
  excerpts: readonly Excerpt[],
  settings: ComposerSettings,
  random: Random,
  total = 1,
): Example[] {
  const drawn = Array.from({ length: settings.batch }, () => ({
    excerpt: excerpts[randomIndex(random, excerpts.length)]!,
    seed: randomIndex(random, 2 ** 31),
  }));
  const examples = drawn.map(({ excerpt, seed }) => {
    const shift = settings.transpose ? drawShift(excerpt, settings, random) : 0;
    const { tokens, bars } = tokenise(excerpt, settings, shift);
    const weight = (bar: number) =>
      1 / ((settings.weightRepeats && excerpt.song.repeats[bar]) || 1);
    return {
      tokens: Int32Array.from(tokens.slice(0, -1)),
      targets: Int32Array.from(tokens.slice(1)),
      shares: Float32Array.from(bars.slice(1), weight),
      seed,
    };
  });
  const sum = examples.reduce((all, { shares }) => shares.reduce((a, b) => a + b, all), 0);
  return examples.map((example) => ({
    ...example,
    shares: example.shares.map((share) => (share * total) / sum),
  }));
}

/** The runtime compiles once for each length, so lengths are rounded up to a quarter of the context. */
export function toBatch(examples: readonly Example[], context: number): HostTensors {
  const longest = Math.max(...examples.map(({ tokens }) => tokens.length));
  const length = (Math.ceil((4 * longest) / context) * context) / 4;
  const padded = (field: "tokens" | "targets" | "shares") => {
    const data = new (field === "shares" ? Float32Array : Int32Array)(examples.length * length);
    for (const [i, example] of examples.entries()) data.set(example[field], i * length);
    return { shape: [examples.length, length], data };
  };
  return {
    tokens: padded("tokens"),
    targets: padded("targets"),
    shares: padded("shares"),
    seeds: { shape: [examples.length], data: Int32Array.from(examples, ({ seed }) => seed) },
  };
}

/** The inverse of `toBatch`. */
export function toExamples({ tokens, targets, shares, seeds }: HostTensors): Example[] {
  const length = tokens!.shape[1]!;
  return Array.from(seeds!.data, (seed, i) => {
    const start = i * length;
    const end =
      start + tokens!.data.subarray(start, start + length).findLastIndex((t) => t !== PAD) + 1;
    return {
      tokens: Int32Array.from(tokens!.data.subarray(start, end)),
      targets: Int32Array.from(targets!.data.subarray(start, end)),
      shares: Float32Array.from(shares!.data.subarray(start, end)),
      seed,
    };
  });
}
