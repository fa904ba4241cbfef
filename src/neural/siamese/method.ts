// `--method siamese`: the network as a way to compare songs.

import { InputError } from "../../base/errors.ts";
import { type Passage, type Span, spanOf } from "../../match/explain/passage.ts";
import type { Method, Query } from "../../match/method.ts";
import { reprise } from "../../match/reprise.ts";
import { logChance } from "../../match/score/chance-curve.ts";
import { POSSIBLE } from "../../match/score/significance.ts";
import { lineWhere } from "../../music/excerpt.ts";
import { barAt } from "../../music/grid.ts";
import type { Song } from "../../music/song.ts";
import { startRuntime } from "../runtime.ts";
import { traitsOf } from "./calibration.ts";
import { embedderOf } from "./embedder.ts";
import { readSiameseModel, shippedModelPath } from "./model.ts";
import { bestMatches, distinctWindows, type Embedded, embedMelody } from "./songs.ts";
import { scaleBars, WINDOW_BARS } from "./windows.ts";

const MOST_PASSAGES = 8;

const notesOf = (song: Song) => song.melody.lines[0]!.notes;

const countedMelody = (song: Query) =>
  scaleBars(notesOf(lineWhere(song, 0, (_, note) => !song.ignored?.[0]?.has(note))), song.grid);

/** The window that begins at a bar, as a song and as a span; nothing if it has no notes. */
function windowAt(song: Song, first: number): { song: Song; span: Span } | undefined {
  const inside = lineWhere(song, 0, (onset) => {
    const bar = barAt(song.grid, onset);
    return bar >= first && bar < first + WINDOW_BARS;
  });
  const { length } = notesOf(inside);
  return length ? { song: inside, span: spanOf(inside, 0, [0, length - 1]) } : undefined;
}

/** Those of the ascending first bars whose windows do not overlap. */
function apart(bars: readonly number[]): number[] {
  const kept: number[] = [];
  for (const bar of bars) if (bar >= (kept.at(-1) ?? -Infinity) + WINDOW_BARS) kept.push(bar);
  return kept;
}

/** Two windows as a passage. The network locates no notes, so the default method aligns them. */
function passageBetween(query: Song, ours: number[], source: Song, theirs: number[]) {
  const statements = (song: Song, bars: number[]) =>
    apart(bars).flatMap((bar) => windowAt(song, bar) ?? []);
  const [a, b] = [statements(query, ours), statements(source, theirs)];
  const aligned =
    a[0] && b[0] && reprise.explain(a[0].song, b[0].song, { always: true }).passages[0];
  if (!aligned) return undefined;
  const place = ([first, ...others]: typeof a) => ({
    ...first!.span,
    repeats: others.map(({ span }) => span),
    recurring: others.length > 0,
  });
  return {
    ...aligned,
    query: { ...aligned.query, ...place(a) },
    source: { ...aligned.source, ...place(b) },
  };
}

/** The method for a model's file; by default, for the one that ships. */
export async function siameseMethod(path = shippedModelPath()): Promise<Method<Embedded>> {
  const model = readSiameseModel(path);
  if (!model.calibration) {
    throw new InputError(`${path}: its training has not ended; run the same command to resume it`);
  }
  const { chance, background } = model.calibration;
  // A song's batch is too small to repay the messages between threads.
  await startRuntime({ device: "cpu", threads: 1 });
  const embedder = await embedderOf(model);
  const prepare = (song: Query) => embedMelody(embedder, countedMelody(song));
  return {
    name: "siamese",
    key: `siamese ${model.sha256}`,
    background,
    prepare,

    score(ours, theirs) {
      const [best] = bestMatches(embedder, ours, theirs);
      const log = best ? logChance(chance, best.evidence, traitsOf(ours, theirs)) : 0;
      return { score: Math.abs(log) / Math.LN10, chance: Math.exp(log) };
    },

    async explain(query, source, { always = false } = {}) {
      const [ours, theirs] = [await prepare(query), await prepare(source)];
      const ourWindows = distinctWindows(countedMelody(query));
      const theirWindows = distinctWindows(countedMelody(source));
      const passages: Passage[] = [];
      const shown: number[] = [];
      for (const match of bestMatches(embedder, ours, theirs)) {
        const odds = Math.exp(logChance(chance, match.evidence, traitsOf(ours, theirs)));
        const wanted = odds <= POSSIBLE || (always && !passages.length);
        if (!wanted || passages.length === MOST_PASSAGES) break;
        const { bars } = ourWindows[match.query]!;
        if (shown.some((bar) => Math.abs(bar - bars[0]!) < WINDOW_BARS)) continue;
        const passage = passageBetween(query, bars, source, theirWindows[match.source]!.bars);
        if (!passage) continue;
        passages.push({ ...passage, chance: odds });
        for (const bar of apart(bars)) shown.push(bar);
      }
      return { passages, same: passages.length > 0 && reprise.explain(query, source).same };
    },
  };
}
