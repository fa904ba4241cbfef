// The figures of one set of pieces, from what the search found for them.
import { mean } from "../../base/arithmetic.ts";
import { type Random, seededRandom } from "../../base/random.ts";
import type { Showing } from "../../originality/against-people.ts";
import { countOf } from "../../originality/bars.ts";
import { type Figures, figuresOf, type Point, type ScoredBar } from "../../originality/figures.ts";
import { likeForLike } from "../../originality/like-for-like.ts";
import { musicalityOf } from "../../originality/musicality.ts";
import { type Asked, scoredBarsOf } from "../../originality/scored-bars.ts";
import type { Views } from "../../originality/sides.ts";
import type { ViewFound } from "./bar-search.ts";
import { type CopiedPiece, type Examined, longestIn } from "./passages.ts";
import { type Barred, settle } from "./queries.ts";
import type { BarFigures, PassageFigures, SetBarFigures } from "./result.ts";
import type { AuditFound } from "./search.ts";
import type { Cut } from "./tasks.ts";

/** A piece, with what was asked about its bars and what was found of its passages. */
export interface Audited extends Examined {
  readonly cut: Cut;
  readonly asked?: Barred<Asked>;
}

/** To set the length of a recording beside that of a score. */
const SECONDS_A_BAR = 2;

export const lengthOf = ({ bars, query }: Cut, promptSeconds = 0): number =>
  bars ? countOf(bars.merged) : (query.piece.recording!.seconds - promptSeconds) / SECONDS_A_BAR;

export const tunelessIn = (cuts: readonly Cut[]): number =>
  cuts.filter(({ bars, query }) => !bars && !query.melody.tuneful).length;

interface Judged<Figures> {
  readonly figures: Figures;
  /** In the same key and then, if searched, in any key. */
  readonly scored: ScoredBar[][];
  /** Of the last of those. */
  readonly resampled: Point[];
}

type IsKept = (bar: ScoredBar) => boolean;

function judgeView(
  asked: Asked[],
  found: ViewFound,
  random: Random,
  isKept: IsKept,
): Judged<BarFigures> | undefined {
  const motifBase = found.motifBars / found.bars || 0;
  const scored = found.matches.map((each) => scoredBarsOf(asked, each, motifBase).filter(isKept));
  if (!scored[0]!.length) return undefined;
  const [sameKey, anyKey] = scored.map((bars) => figuresOf(bars, motifBase, random));
  const figures = {
    bars: scored[0]!.length,
    notesPerBar: mean(scored[0]!.map(({ notes }) => notes)),
    sameKey: sameKey!.figures,
    anyKey: anyKey?.figures,
  };
  return { figures, scored, resampled: (anyKey ?? sameKey)!.resampled };
}

/** The melody's search stops at any nearest bar, which says nothing about motifs. */
const withoutMotifs = (figures: Figures): Figures => ({
  ...figures,
  morr: null,
  intervals: { ...figures.intervals, morr: null },
  byRepeats: [],
});

function judgeViews(
  asked: Views<Asked>[],
  found: AuditFound,
  random: Random,
  isKept: IsKept = () => true,
): Judged<SetBarFigures> | undefined {
  const bars = asked.map((piece) => piece.merged);
  const merged = judgeView(bars, found.merged, random, isKept);
  const melodies = asked.flatMap((piece) => piece.melody ?? []);
  const ofMelody = found.melody && judgeView(melodies, found.melody, random, isKept)?.figures;
  const melody = ofMelody && {
    ...ofMelody,
    sameKey: withoutMotifs(ofMelody.sameKey),
    anyKey: withoutMotifs(ofMelody.anyKey!),
  };
  return merged && { ...merged, figures: { ...merged.figures, melody } };
}

/** The figures of a set's written pieces. Nothing, unless both it and the training set have bars. */
export function judgeBars(set: readonly Audited[], found: AuditFound, seed: number, drums = false) {
  if (!found.works.length) return undefined;
  const written = set.flatMap(({ cut, asked }) => (asked ? { work: cut.id, asked } : []));
  const asked = written.map(({ asked }) => settle(asked, found));
  const judged = judgeViews(asked, found, seededRandom(seed));
  if (!judged) return undefined;
  const musicality = drums ? undefined : musicalityOf(asked.map(({ merged }) => merged));
  const pieces = written.map(({ work, asked: own }, i) => ({
    work,
    barlines: asked[i] === own ? undefined : ("file" as const),
  }));
  return { ...judged, figures: { ...judged.figures, musicality }, asked, pieces };
}

export type JudgedBars = NonNullable<ReturnType<typeof judgeBars>>;

export function barsAgainstPeople(
  model: JudgedBars,
  human: JudgedBars,
  found: AuditFound,
  seed: number,
) {
  return likeForLike(model.scored.at(-1)!, model.resampled, human.scored.at(-1)!, (excerpts) => {
    if (excerpts.length === human.figures.bars) return human;
    const kept = new Set(excerpts.map(({ piece, bar }) => `${piece} ${bar}`));
    const isKept: IsKept = ({ piece, bar }) => kept.has(`${piece} ${bar}`);
    return judgeViews(human.asked, found, seededRandom(seed), isKept)!;
  });
}

function runShares(copied: readonly CopiedPiece[], pieces: number): Record<1 | 2 | 4 | 8, number> {
  const share = (least: number) =>
    copied.filter((copy) => longestIn(copy) >= least).length / pieces || 0;
  return { 1: share(1), 2: share(2), 4: share(4), 8: share(8) };
}

/** The figures of all its pieces. `withMelodies` tells whether those were searched for. */
export function judgePassages(
  set: readonly Audited[],
  withMelodies: boolean,
  promptSeconds = 0,
): Showing & { figures: PassageFigures } {
  const pieces = set.length;
  const bars = set.reduce((sum, { cut }) => sum + lengthOf(cut, promptSeconds), 0);
  const copies = set.flatMap(({ copy }) => copy ?? []);
  const copied = set.flatMap(({ cut, copy }) =>
    copy ? copy.share * lengthOf(cut, promptSeconds) : [],
  );
  return {
    pieces,
    copied,
    barsPerPiece: bars / pieces,
    figures: {
      pieces,
      tuneless: tunelessIn(set.map(({ cut }) => cut)),
      melodicShare: withMelodies
        ? set.filter(({ melodic }) => melodic).length / pieces || 0
        : undefined,
      passageShare: copies.length / pieces || 0,
      copiedShare: copied.reduce((a, b) => a + b, 0) / bars || 0,
      runShares: runShares(copies, pieces),
    },
  };
}
