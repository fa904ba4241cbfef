// How predictable a composer finds each bar of a song.

import { countUpTo } from "../../base/arithmetic.ts";
import type { RunOptions } from "../../base/run.ts";
import type { BarPerplexity } from "../../originality/perplexity.ts";
import { mapWorks } from "../../sources/works.ts";
import { runJobs } from "../../threads/pool.ts";
import { barCount, notesBefore } from "./arrangement.ts";
import { arrangeWork, type CorpusSong, type Excerpt, tokenise } from "./corpus.ts";
import { surprisals } from "./cpu/excerpt.ts";
import { CpuTransformer } from "./cpu/network.ts";
import { readComposer, type Trained } from "./model.ts";
import type { Shape } from "./shape.ts";
import { END, STEPS_PER_BAR, TOKENS_PER_NOTE } from "./tokens.ts";

/** An excerpt, and the bar before which it is scored. */
export interface Tile extends Excerpt {
  readonly until: number;
}

/** Excerpts that score each bar once. Each takes the whole bars that fit, or the start of one. */
export function tilesOf(song: CorpusSong, { bars, context }: Shape): Tile[] {
  const tiles: Tile[] = [];
  const { barlines } = song;
  const most = Math.floor((context - 2) / TOKENS_PER_NOTE);
  for (let bar = 0, until = 0; bar < barCount(song); bar = until) {
    const notesUpTo = (end: number) =>
      notesBefore(song, barlines[end]!) - notesBefore(song, barlines[bar]!);
    until = Math.max(countUpTo(barlines, barlines[bar]! + bars * STEPS_PER_BAR) - 1, bar + 1);
    while (until > bar + 1 && notesUpTo(until) > most) until--;
    if (notesUpTo(until)) tiles.push({ song, bar, until });
  }
  return tiles;
}

/** The perplexity of each of a tile's bars that has notes. */
function tilePerplexities(network: CpuTransformer, tile: Tile): BarPerplexity[] {
  const { tokens, bars } = tokenise(tile, network.shape);
  const scored = tokens.filter((token, i) => token !== END && bars[i]! < tile.until);
  if (scored.length < 2) return [];
  const losses = surprisals(network, scored);
  return [...new Set(bars.slice(1, scored.length))].map((bar) => {
    const own = losses.filter((_, i) => bars[i + 1] === bar);
    return {
      song: tile.song.id,
      bar: bar + tile.song.firstBar,
      repeats: tile.song.repeats[bar]!,
      perplexity: Math.exp(own.reduce((sum, loss) => sum + loss) / own.length),
    };
  });
}

/** The task that scores a tile. */
export function scoreTile({ settings, weights }: Trained) {
  const network = new CpuTransformer(settings, weights);
  return (tile: Tile) => tilePerplexities(network, tile);
}

export async function scoreTiles(model: Trained, tiles: readonly Tile[], options: RunOptions) {
  return (await runJobs(scoreTile, model, tiles, { ...options, stage: "Scoring bars" })).flat();
}

export interface PerplexityOptions extends RunOptions {
  /** A model that `train composer` wrote. Default: the one that ships in the package. */
  readonly model?: string;
}

export async function barPerplexities(
  sources: readonly string[],
  options: PerplexityOptions = {},
): Promise<BarPerplexity[]> {
  const model = readComposer(options.model);
  const songs = await mapWorks(sources, arrangeWork, undefined, options);
  return scoreTiles(
    model,
    songs.flatMap((song) => tilesOf(song, model.settings)),
    options,
  );
}
