// Draws one bar, a token at a time, from the tokens that are legal at each point.
import type { Random } from "../../base/random.ts";
import type { Shape } from "./shape.ts";
import {
  BEAT,
  BEATS_PER_BAR,
  DURATION,
  decode,
  END,
  encode,
  PITCH,
  POSITION,
  START,
  STEPS_PER_BAR,
  type StepNote,
  TOKENS_PER_NOTE,
  TRACK,
  VOCABULARY,
} from "./tokens.ts";

/** A bar of 4/4, its times counted from its downbeat, in the tokens' order. */
export type Bar = readonly StepNote[];

export interface Sampling {
  /** 0 always takes the likeliest token. */
  readonly temperature: number;
  /** Draws from only so many of the likeliest tokens. */
  readonly topK?: number;
}

/** A computation that yields token sequences, and is sent the logits of the token after each. */
export type Drawing<Result> = Generator<readonly number[], Result, Float32Array>;

/** Where each of a note's kinds of token begins, and then where the last ends. */
const KINDS = [BEAT, POSITION, TRACK, PITCH, DURATION, VOCABULARY];

export function choose(
  logits: Float32Array,
  legal: number[],
  { temperature, topK }: Sampling,
  random: Random,
): number {
  const best = legal.reduce((a, b) => (logits[b]! > logits[a]! ? b : a));
  if (temperature === 0) return best;
  const pool = topK ? legal.sort((a, b) => logits[b]! - logits[a]!).slice(0, topK) : legal;
  const odds = pool.map((token) => Math.exp((logits[token]! - logits[best]!) / temperature));
  let left = random() * odds.reduce((a, b) => a + b);
  for (const [i, token] of pool.entries()) {
    left -= odds[i]!;
    if (left < 0) return token;
  }
  return best;
}

/** The least beat, position, track and pitch that come after a note's, counting as an odometer does. */
function successor(note: readonly number[]): number[] {
  const least = note.slice(0, 4);
  least[3]!++;
  for (let kind = 3; kind > 0 && least[kind] === KINDS[kind + 1]; kind--) {
    least[kind] = KINDS[kind]!;
    least[kind - 1]!++;
  }
  return least;
}

function range(from: number, to: number): number[] {
  const tokens = [];
  for (let token = from; token < to; token++) tokens.push(token);
  return tokens;
}

/**
 * The bar after `earlier`, with at least one note. The model sees as many of the latest bars as its
 * excerpts and its context hold, with their beats renumbered.
 */
export function* drawBar(
  earlier: readonly Bar[],
  shape: Shape,
  sampling: Sampling,
  random: Random,
): Drawing<Bar> {
  const window = earlier.slice(Math.max(earlier.length - shape.bars + 1, 0));
  const bar: StepNote[] = [];
  const tokensOf = () => [
    START,
    ...[...window, bar].flatMap((notes, i) => encode(notes, -i * STEPS_PER_BAR)),
  ];
  for (let tokens = tokensOf(); ; ) {
    while (tokens.length + TOKENS_PER_NOTE >= shape.context) {
      if (!window.shift()) return bar;
      tokens = tokensOf();
    }
    const firstBeat = BEAT + window.length * BEATS_PER_BAR;
    const nextBar = firstBeat + BEATS_PER_BAR;
    let least = bar.length ? successor(tokens.slice(-TOKENS_PER_NOTE)) : [firstBeat];
    for (let kind = 0; kind < TOKENS_PER_NOTE; kind++) {
      const legal = range(least[kind] ?? KINDS[kind]!, kind ? KINDS[kind + 1]! : nextBar);
      // The end token or a later beat ends the bar.
      if (!kind && bar.length)
        legal.push(END, ...range(nextBar, BEAT + shape.bars * BEATS_PER_BAR));
      const token = choose(yield tokens, legal, sampling, random);
      if (!kind && (token === END || token >= nextBar)) return bar;
      if (token !== least[kind]) least = [];
      tokens.push(token);
    }
    bar.push(...decode(tokens.slice(-TOKENS_PER_NOTE), -window.length * STEPS_PER_BAR));
  }
}
