// What every row is asked: prompts from the test songs, each with the bars that truly follow.

import { spread } from "../../base/arithmetic.ts";
import { randomIndex, scramble, seededRandom } from "../../base/random.ts";
import { barCount } from "../../neural/composer/arrangement.ts";
import type { GenerationRequest } from "../../neural/composer/compose.ts";
import { type CorpusSong, type Excerpt, tokenise } from "../../neural/composer/corpus.ts";
import type { Bar } from "../../neural/composer/sampling.ts";
import { barOf } from "../../neural/composer/score.ts";
import type { Shape } from "../../neural/composer/shape.ts";
import { STEPS_PER_BAR } from "../../neural/composer/tokens.ts";

/** Only the last bar of its continuation is scored. */
export interface Trial extends GenerationRequest {
  /** An index into the test songs. */
  readonly song: number;
  /** The song's own continuation. */
  readonly truth: Bar[];
}

/** The scored bar is one of so many after a prompt. */
const CONTINUATION_BARS = 7;

const barsFrom = (song: CorpusSong, first: number, length: number): Bar[] =>
  Array.from({ length }, (_, i) =>
    barOf(song, song.barlines[first + i]!, song.barlines[first + i + 1]!),
  );

/** Every place where so many bars of four beats begin, the first of them with notes. */
function startsOf(songs: readonly CorpusSong[], bars: number): (Excerpt & { index: number })[] {
  return songs.flatMap((song, index) =>
    Array.from({ length: barCount(song) - bars + 1 }, (_, bar) => ({ song, bar, index })).filter(
      ({ bar }) =>
        song.repeats[bar] &&
        song.barlines
          .subarray(bar, bar + bars + 1)
          .every((step, i, all) => step === all[0]! + i * STEPS_PER_BAR),
    ),
  );
}

/** For originality: a prompt of one bar, and a random bar of its continuation. */
export function continuations(songs: readonly CorpusSong[], count: number, seed: number): Trial[] {
  const random = seededRandom(seed);
  const trials = startsOf(songs, 1)
    .map((start) => ({ ...start, bars: 1 + randomIndex(random, CONTINUATION_BARS) }))
    .filter(({ song, bar, bars }) => song.repeats[bar + bars]);
  return spread(trials, count).map(({ song, bar, index, bars }, i) => ({
    song: index,
    prompt: barsFrom(song, bar, 1),
    bars,
    seed: scramble(scramble(seed) + i),
    truth: barsFrom(song, bar + 1, bars),
  }));
}

/** For quality: the last bar of an excerpt that fits the context, after the others. */
export function predictions(
  songs: readonly CorpusSong[],
  shape: Shape,
  count: number,
  seed: number,
): Trial[] {
  const fitting = startsOf(songs, shape.bars).filter((excerpt) => tokenise(excerpt, shape).whole);
  return spread(fitting, count).map(({ song, bar, index }, i) => ({
    song: index,
    prompt: barsFrom(song, bar, shape.bars - 1),
    bars: 1,
    seed: scramble(scramble(seed) - i - 1),
    truth: barsFrom(song, bar + shape.bars - 1, 1),
  }));
}
