// Writes pieces bar by bar, many at once, and redraws whatever a guard turns back.
import { availableParallelism } from "node:os";
import { seededRandom } from "../../base/random.ts";
import type { RunOptions } from "../../base/run.ts";
import { Guard, type GuardedWork, type GuardOptions } from "../../guard/index.ts";
import { streamJobs } from "../../threads/pool.ts";
import { inGroups } from "./corpus.ts";
import { type Cache, Decoder, type Request } from "./cpu/decoder.ts";
import type { Trained } from "./model.ts";
import { type Bar, type Drawing, drawBar, type Sampling } from "./sampling.ts";
import { trackNotes } from "./score.ts";
import type { Shape } from "./shape.ts";
import { TRACKS } from "./tokens.ts";

/** Says whether new music copies. */
export interface Checks {
  barCopies(bar: Bar): boolean;
  phraseCopies(bars: readonly Bar[]): boolean;
}

/** Bars are checked with all their tracks, and phrases by the melody and by the second line. */
export const checksOf = (guard: Guard): Checks => ({
  barCopies: (bar) => !!guard.checkBar(TRACKS.flatMap((_, track) => trackNotes([bar], track))),
  phraseCopies: (bars) => [0, 1].some((track) => guard.checkPhrase(trackNotes(bars, track))),
});

export interface GenerationRequest {
  readonly prompt: readonly Bar[];
  /** How many bars to add. */
  readonly bars: number;
  readonly seed: number;
}

export interface Composition {
  /** The new bars. One is empty only if every draw of it copied. */
  readonly bars: Bar[];
  readonly redrawnBars: number;
  readonly redrawnPhrases: number;
}

const PHRASE_BARS = 4;
export const BAR_DRAWS = 32;
const PHRASE_DRAWS = 6;
/** A first redraw this cool changes only choices that were nearly tied, and so costs little. */
const FIRST_HEAT = 0.3;
const HEAT_STEP = 0.05;
/** Any hotter, and a bar would pass by being noise. */
const MOST_HEAT = 1.25;
/** The most pieces that one thread decodes together. A further thread gains more than a larger batch. */
const BATCH = 16;
const BATCHES_A_THREAD = 4;
/** About what the shipped model takes. */
const BAR_MS = 10;

/** The sampling after so many draws were turned back: freer each time. */
function heated(sampling: Sampling, refusals: number): Sampling {
  if (!refusals) return sampling;
  const heat = Math.min(FIRST_HEAT + HEAT_STEP * (refusals - 1), MOST_HEAT);
  return {
    temperature: Math.max(sampling.temperature, heat),
    topK: sampling.topK && sampling.topK + refusals,
  };
}

function* drawPiece(
  { prompt, bars: wanted, seed }: GenerationRequest,
  shape: Shape,
  sampling: Sampling,
  checks?: Checks,
): Drawing<Composition> {
  const random = seededRandom(seed);
  const bars: Bar[] = [];
  let redrawnBars = 0;
  let redrawnPhrases = 0;

  function* originalBar(refusals: number): Drawing<Bar> {
    const earlier = [...prompt.slice(-shape.bars), ...bars.slice(-shape.bars)];
    for (let draw = 0; draw < BAR_DRAWS; draw++) {
      const bar = yield* drawBar(earlier, shape, heated(sampling, refusals + draw), random);
      if (!checks?.barCopies(bar)) return bar;
      redrawnBars++;
    }
    return [];
  }

  for (let start = 0; start < wanted; start = bars.length) {
    const end = Math.min(start + PHRASE_BARS, wanted);
    for (let draw = 0; draw < PHRASE_DRAWS && bars.length < end; draw++) {
      while (bars.length < end) bars.push(yield* originalBar(draw * PHRASE_BARS));
      // With the phrase before it, so that a copy across their join is seen too.
      if (!checks?.phraseCopies(bars.slice(Math.max(start - PHRASE_BARS, 0)))) break;
      redrawnPhrases++;
      bars.length = start;
    }
    while (bars.length < end) bars.push([]);
  }
  return { bars, redrawnBars, redrawnPhrases };
}

/** Draws pieces side by side. A piece does not depend on the others in its batch. */
export function composerOf({ settings, weights }: Trained, sampling: Sampling, checks?: Checks) {
  const decoder = new Decoder(settings, weights);
  const caches: Cache[] = [];
  return (requests: readonly GenerationRequest[]): Composition[] => {
    const pieces: Composition[] = [];
    let drawing = requests.map((request, index) => {
      caches[index] ??= decoder.newCache();
      // Another piece's tokens were read in other blocks, and could round differently.
      caches[index].tokens.length = 0;
      return {
        index,
        cache: caches[index],
        steps: drawPiece(request, settings, sampling, checks),
      };
    });
    for (let logits: Float32Array[] = []; drawing.length; ) {
      const requests: Request[] = [];
      drawing = drawing.filter(({ index, cache, steps }, i) => {
        const step = steps.next(logits[i]!);
        if (step.done) pieces[index] = step.value;
        else requests.push({ cache, tokens: step.value });
        return !step.done;
      });
      logits = decoder.next(requests);
    }
    return pieces;
  };
}

/** How pieces are to be drawn. It is plain data. */
export interface ComposerSetup {
  readonly model: Trained;
  readonly sampling: Sampling;
  readonly avoid?: GuardOptions & { readonly works: readonly GuardedWork[] };
}

/** The task that composes a batch. */
export const composeBatch = ({ model, sampling, avoid }: ComposerSetup) =>
  composerOf(model, sampling, avoid && checksOf(new Guard(avoid.works, avoid)));

/** Hands each piece to `take`, in the requests' order. */
export async function composeAll(
  setup: ComposerSetup,
  requests: readonly GenerationRequest[],
  take: (piece: Composition, index: number) => void,
  { threads = availableParallelism(), onProgress }: RunOptions,
): Promise<void> {
  const total = requests.length;
  // Each thread builds a guard of its own, which only full batches pay for.
  const isSpread = threads > 1 && !setup.avoid;
  const size = isSpread
    ? Math.min(BATCH, Math.ceil(total / (BATCHES_A_THREAD * threads)) || 1)
    : BATCH;
  const leastMs = isSpread ? BAR_MS * requests.reduce((sum, { bars }) => sum + bars, 0) : 0;
  const takeBatch = (pieces: Composition[], batch: number) => {
    for (const [i, piece] of pieces.entries()) take(piece, batch * size + i);
    onProgress?.({ stage: "Composing", done: batch * size + pieces.length, total });
  };
  await streamJobs(composeBatch, setup, inGroups(requests, size), takeBatch, {
    threads,
    leastMs,
  });
}
