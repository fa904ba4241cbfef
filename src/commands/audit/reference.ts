// `audit --reference`: the paper's quality measures for any model's continuations.

import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { pitchedParts } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import {
  type Arrangement,
  arrange,
  barCount,
  namedTracks,
} from "../../neural/composer/arrangement.ts";
import { stemOf } from "../../neural/composer/corpus.ts";
import {
  barQuality,
  meanQuality,
  type Quality,
  type QualityFigures,
} from "../../neural/composer/quality.ts";
import { barOf } from "../../neural/composer/score.ts";
import { TRACKS } from "../../neural/composer/tokens.ts";
import { loadWorks, type Work } from "../../sources/works.ts";
import { barsOfPrompt, lastOfPrompt, type Prompt } from "./prompt.ts";

export interface ReferenceFigures {
  /** Generated pieces whose reference goes on after the prompt. */
  readonly pieces: number;
  /** Of the first bar after the prompt, as in the paper. */
  readonly nextBar: QualityFigures;
  /** Of every bar after the prompt that both pieces reach. */
  readonly allBars: QualityFigures;
}

/** Where two files have the same few parts, they are taken to be in the same order. */
function arrangeBoth(songs: [Song, Song]): Arrangement[] {
  const [ours, theirs] = songs.map(({ piece }) => pitchedParts(piece).length);
  const inOrder = ours === theirs && ours! <= TRACKS.length && !songs.every(namedTracks);
  return songs.map((song) => (inOrder ? arrange(song, (part) => part) : arrange(song)));
}

function scoreBars(generated: Song, reference: Song, prompt: Prompt): Quality[] {
  const promptBars = barsOfPrompt(generated, prompt);
  const [ours, theirs] = arrangeBoth([generated, reference]) as [Arrangement, Arrangement];
  const lastBar = (song: Arrangement) => barCount(song) - 1 + song.firstBar;
  const bounds = ({ barlines, firstBar }: Arrangement, bar: number) =>
    [barlines[bar - firstBar] ?? 0, barlines[bar + 1 - firstBar] ?? 0] as const;
  // A piece that ends with its prompt has predicted an empty bar.
  const bars = Math.min(Math.max(lastBar(ours), promptBars + 1), lastBar(theirs)) - promptBars;
  return Array.from({ length: bars }, (_, i) => {
    const bar = promptBars + 1 + i;
    const [from, to] = bounds(theirs, bar);
    return barQuality(barOf(ours, ...bounds(ours, bar)), barOf(theirs, from, to), to - from);
  });
}

/** A piece's reference has its name, whatever the ending; NAME-2 also continues NAME. */
function pairing(references: readonly Work[]): (id: string) => Work | undefined {
  const byStem = new Map<string, Work[]>();
  for (const work of references) {
    if (!byStem.get(stemOf(work.id))?.push(work)) byStem.set(stemOf(work.id), [work]);
  }
  return (id) => {
    const [work, other] =
      byStem.get(stemOf(id)) ?? byStem.get(stemOf(id).replace(/-\d+$/, "")) ?? [];
    if (other) throw new InputError(`${id} could continue either ${work!.id} or ${other.id}`);
    return work;
  };
}

export async function scoreAgainstReference(
  generated: readonly string[],
  reference: string,
  options: RunOptions & Prompt,
): Promise<ReferenceFigures> {
  const referenceOf = pairing(await loadWorks([reference], options));
  // The audit itself names the generated files that cannot be read.
  const works = await loadWorks(generated, { ...options, onSkip: undefined });
  const pieces = works.map(({ id, song }) => {
    const truth = referenceOf(id);
    const bars = truth ? scoreBars(song, truth.song, options) : [];
    return { id, bars: bars.map((quality) => ({ ...quality, song: truth!.id })) };
  });
  const scored = pieces.filter(({ bars }) => bars.length);
  const wanted = `a piece of the same name in ${reference} that goes on after ${lastOfPrompt(options)}`;
  if (!scored.length) throw new InputError(`no generated piece has ${wanted}`);
  if (scored.length < pieces.length) {
    const { id } = pieces.find(({ bars }) => !bars.length)!;
    options.onNotice?.(
      `Quality leaves out ${pieces.length - scored.length} of ${pieces.length} pieces, such as ${id}, for want of ${wanted}.`,
    );
  }
  return {
    pieces: scored.length,
    nextBar: meanQuality(scored.map(({ bars }) => bars[0]!)),
    allBars: meanQuality(scored.flatMap(({ bars }) => bars)),
  };
}
