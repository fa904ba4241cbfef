import type { RunOptions } from "../base/run.ts";
import { type Span, spanOf } from "../match/explain/passage.ts";
import { findPhrases } from "../match/explain/phrases.ts";
import { linesOfPart } from "../music/melody/index.ts";
import { pitchedParts } from "../music/piece.ts";
import { barsOf } from "../originality/bars.ts";
import { clustersOf, MOTIF_REPEATS } from "../originality/repeats.ts";
import type { Work } from "../sources/load.ts";

export interface MotifsOptions extends RunOptions {
  /** Takes this part as the melody: its number from 1, or its name in any letter case. */
  readonly part?: string;
}

/** Bars that are alike: joined, directly or through others, by J ≥ 0.8. */
export interface Cluster {
  /** r: how many bars it has. */
  readonly repeats: number;
  readonly bars: number[];
}

export interface RecurringPhrase {
  readonly notes: number;
  /** The nats of surprise that its repeats save. */
  readonly salience: number;
  /** `semitones` is measured from the first. */
  readonly occurrences: (Span & { readonly semitones: number })[];
}

export interface Motifs {
  readonly work: string;
  /** The numbers of the bars that have notes. */
  readonly bars: number[];
  /** r of each of those bars. */
  readonly repeats: number[];
  /** The clusters with r ≥ 5, which the paper calls motifs, the largest first. */
  readonly motifs: Cluster[];
  /** Every cluster of two bars or more, the largest first. */
  readonly clusters: Cluster[];
  /** The parts that were taken for the melody, the one with most of its notes first. */
  readonly melodyParts: { readonly number: number; readonly name: string }[];
  /** The melody's recurring phrases, the most salient first. */
  readonly phrases: RecurringPhrase[];
}

/** The task that finds one work's motifs. */
export const motifsOfWork =
  ({ part }: Pick<MotifsOptions, "part">) =>
  ({ id, song: whole }: Work): Motifs => {
    const { piece, grid } = whole;
    const melody = part === undefined ? whole.melody : linesOfPart(piece, grid, part);
    const song = { piece, grid, melody };
    const bars = barsOf(pitchedParts(piece), grid);
    const { clusters, repeats } = clustersOf(bars);
    const members = new Map<number, number[]>();
    for (const [i, cluster] of clusters.entries()) {
      if (!members.get(cluster)?.push(bars.numbers[i]!)) members.set(cluster, [bars.numbers[i]!]);
    }
    const repeated = [...members.values()]
      .filter(({ length }) => length > 1)
      .sort((a, b) => b.length - a.length)
      .map((numbers) => ({ repeats: numbers.length, bars: numbers }));
    return {
      work: id,
      bars: [...bars.numbers],
      repeats: [...repeats],
      motifs: repeated.filter((cluster) => cluster.repeats >= MOTIF_REPEATS),
      clusters: repeated,
      melodyParts: melody.lines[0]!.parts.map((i) => ({
        number: i + 1,
        name: piece.parts[i]!.name.trim(),
      })),
      phrases: findPhrases(melody.lines[0]!, grid).map(({ salience, statements }) => ({
        notes: statements[0]!.last - statements[0]!.first + 1,
        salience: Math.round(10 * salience) / 10,
        occurrences: statements.map(({ first, last, semitones }) => ({
          ...spanOf(song, 0, [first, last]),
          semitones,
        })),
      })),
    };
  };
