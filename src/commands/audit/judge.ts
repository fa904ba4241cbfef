// The figures of one set of pieces, from what the search found for them.
import type { Random } from "../../base/random.ts";
import type { Showing } from "../../originality/against-people.ts";
import { countOf } from "../../originality/bars.ts";
import { type Figures, figuresOf, type Point, type ScoredBar } from "../../originality/figures.ts";
import { type Asked, scoredBarsOf } from "../../originality/scored-bars.ts";
import type { Views } from "../../originality/sides.ts";
import type { ViewFound } from "./bar-search.ts";
import type { Examined } from "./passages.ts";
import type { BarFigures, BarRow, PassageFigures, SetBarFigures } from "./result.ts";
import type { AuditFound } from "./search.ts";
import { runShares } from "./summary.ts";
import type { Cut } from "./tasks.ts";

/** To set the length of a recording beside that of a score. */
const SECONDS_A_BAR = 2;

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

/** The figures of a set's written pieces. */
export function judgeBars(
  asked: Views<Asked>[],
  found: AuditFound,
  random: Random,
): Judged<SetBarFigures> {
  const merged = judgeView(
    asked.map((piece) => piece.merged),
    found.merged,
    random,
  );
  const melodies = asked.flatMap((piece) => piece.melody ?? []);
  const melody = melodies.some(countOf)
    ? judgeView(melodies, found.melody!, random).figures
    : undefined;
  return {
    ...merged,
    figures: {
      ...merged.figures,
      melody: melody && {
        bars: melody.bars,
        sameKey: withoutMotifs(melody.sameKey),
        anyKey: withoutMotifs(melody.anyKey!),
      },
    },
  };
}

/** The figures of all its pieces. `withMelodies` tells whether those were searched for. */
export function judgePassages(
  cuts: readonly Cut[],
  examined: readonly Examined[],
  withMelodies: boolean,
): Showing & { figures: PassageFigures } {
  const pieces = cuts.length;
  const copied = examined.flatMap(({ copy }) => copy ?? []);
  const lengthOf = ({ bars, query }: Cut) =>
    bars ? countOf(bars.merged) : query.piece.recording!.seconds / SECONDS_A_BAR;
  return {
    pieces,
    copying: copied.length,
    bars: cuts.reduce((sum, cut) => sum + lengthOf(cut), 0),
    figures: {
      pieces,
      tuneless: cuts.filter(({ bars, query }) => !bars && !query.melody.tuneful).length,
      melodicShare: withMelodies
        ? examined.filter(({ melodic }) => melodic).length / pieces
        : undefined,
      passageShare: copied.length / pieces,
      runShares: runShares(copied, pieces),
    },
  };
}

export function rowsOf(
  [sameKey, anyKey]: ScoredBar[][],
  pieces: string[],
  works: readonly { id: string }[],
): BarRow[] {
  return sameKey!.map((same, i) => {
    const { piece, bar, notes, source, shift } = anyKey?.[i] ?? same;
    const nearest = source && { source: works[source.work]!.id, sourceBar: source.bar, shift };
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
