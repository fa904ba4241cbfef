// The figures of one set of pieces, from what the search found for them.
import type { Random } from "../../base/random.ts";
import type { Showing } from "../../originality/against-people.ts";
import { countOf } from "../../originality/bars.ts";
import { type Figures, figuresOf, type Point, type ScoredBar } from "../../originality/figures.ts";
import { type Asked, scoredBarsOf } from "../../originality/scored-bars.ts";
import type { Views } from "../../originality/sides.ts";
import type { ViewFound } from "./bar-search.ts";
import type { Examined } from "./passages.ts";
import type { BarFigures, BarRow, SetFigures } from "./result.ts";
import type { AuditFound } from "./search.ts";
import { runShares } from "./summary.ts";

interface Judged<Figures> {
  readonly figures: Figures;
  /** In the same key and then, if searched, in any key. */
  readonly scored: ScoredBar[][];
  /** Of the last of those. */
  readonly resampled: Point[];
}

function judgeView(asked: Asked[], found: ViewFound, random: Random): Judged<BarFigures> {
  const motifBase = found.motifBars / found.bars || 0;
  const scored = found.matches.map((matches) => scoredBarsOf(asked, matches, motifBase));
  const [sameKey, anyKey] = scored.map((bars) => figuresOf(bars, motifBase, random));
  const figures = { bars: scored[0]!.length, sameKey: sameKey!.figures, anyKey: anyKey?.figures };
  return { figures, scored, resampled: (anyKey ?? sameKey)!.resampled };
}

/** The melody's search stops at any nearest bar, which says nothing about motifs. */
const withoutMotifs = (figures: Figures): Figures => ({
  ...figures,
  morr: null,
  intervals: { ...figures.intervals, morr: null },
  byRepeats: [],
});

export function judgeSet(
  asked: Views<Asked>[],
  examined: readonly Examined[],
  found: AuditFound,
  random: Random,
): Judged<SetFigures> & Showing {
  const merged = judgeView(
    asked.map((piece) => piece.merged),
    found.merged,
    random,
  );
  const melodies = asked.flatMap((piece) => piece.melody ?? []);
  const melody = melodies.some(countOf)
    ? judgeView(melodies, found.melody!, random).figures
    : undefined;
  const pieces = asked.length;
  const copied = examined.flatMap(({ copy }) => copy ?? []);
  return {
    ...merged,
    pieces,
    copying: copied.length,
    bars: merged.figures.bars,
    figures: {
      ...merged.figures,
      pieces,
      melody: melody && {
        bars: melody.bars,
        sameKey: withoutMotifs(melody.sameKey),
        anyKey: withoutMotifs(melody.anyKey!),
      },
      melodicShare: melody && examined.filter(({ melodic }) => melodic).length / pieces,
      passageShare: copied.length / pieces,
      runShares: runShares(copied, pieces),
    },
  };
}

export function rowsOf(
  [sameKey, anyKey]: ScoredBar[][],
  pieces: string[],
  works: string[],
): BarRow[] {
  return sameKey!.map((same, i) => {
    const { piece, bar, notes, source, shift } = anyKey?.[i] ?? same;
    const nearest = source && { source: works[source.work]!, sourceBar: source.bar, shift };
    return {
      work: pieces[piece]!,
      bar,
      notes,
      sameKey: same.originality,
      anyKey: anyKey?.[i]?.originality,
      ...nearest,
    };
  });
}
