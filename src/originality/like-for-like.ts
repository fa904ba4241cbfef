// Originality beside people's. It falls with the notes in a bar, so each human piece gives one
// excerpt that is as long, and as nearly as full, as a generated piece.
import { groupBy } from "../base/group.ts";
import { type Interval, intervalOf } from "./estimate.ts";
import type { Point, ScoredBar } from "./figures.ts";

export interface LikeForLike<Figures> {
  /** False when no excerpts of the human set are like the generated pieces. */
  readonly comparable: boolean;
  /** Means, of the generated pieces and of the human excerpts. */
  readonly notesPerBar: readonly [model: number, human: number];
  readonly barsPerPiece: readonly [model: number, human: number];
  /** The figures of those excerpts, if they are comparable. */
  readonly excerpts: (Pick<Point, "mean" | "lowest10"> & Figures) | null;
  /** The model's figure minus theirs. */
  readonly mean: Interval | null;
  readonly lowest10: Interval | null;
}

/** The sets are alike when they differ by no more than these factors. */
const MOST_RATIO = { notesPerBar: 1.3, barsPerPiece: 2 };

const byPiece = (bars: readonly ScoredBar[]) => [...groupBy(bars, ({ piece }) => piece).values()];
const fullness = (bars: readonly ScoredBar[]) =>
  bars.reduce((sum, { notes }) => sum + notes, 0) / bars.length;

function excerptLike(model: readonly ScoredBar[], human: readonly ScoredBar[]): ScoredBar[] {
  const wanted = fullness(model) * model.length;
  let [notes, least, end] = [0, Infinity, human.length];
  for (const [i, bar] of human.entries()) {
    notes += bar.notes - (human[i - model.length]?.notes ?? 0);
    if (i + 1 < model.length || Math.abs(notes - wanted) >= least) continue;
    [least, end] = [Math.abs(notes - wanted), i + 1];
  }
  return human.slice(Math.max(end - model.length, 0), end);
}

/** `resampled` is that of the model's bars. Neither set is empty. */
export function likeForLike<Figures extends { sameKey: Point; anyKey?: Point }>(
  model: readonly ScoredBar[],
  resampled: readonly Point[],
  human: readonly ScoredBar[],
  judge: (excerpts: ScoredBar[]) => { figures: Figures; resampled: Point[] },
): LikeForLike<Figures> {
  const [ours, theirs] = [byPiece(model), byPiece(human)];
  const pieceFor = (i: number) => ours[Math.floor(((i + 0.5) * ours.length) / theirs.length)]!;
  const cut = theirs.flatMap((piece, i) => excerptLike(pieceFor(i), piece));
  const sizes = {
    notesPerBar: [fullness(model), fullness(cut)],
    barsPerPiece: [model.length / ours.length, cut.length / theirs.length],
  } as const;
  const comparable = (["notesPerBar", "barsPerPiece"] as const).every(
    (name) => Math.max(...sizes[name]) <= MOST_RATIO[name] * Math.min(...sizes[name]),
  );
  if (!comparable) return { comparable, ...sizes, excerpts: null, mean: null, lowest10: null };
  const people = judge(cut);
  const { mean, lowest10 } = people.figures.anyKey ?? people.figures.sameKey;
  const difference = (name: "mean" | "lowest10") =>
    intervalOf(resampled.map((point, i) => point[name] - people.resampled[i]![name]));
  return {
    comparable,
    ...sizes,
    excerpts: { mean, lowest10, ...people.figures },
    mean: difference("mean"),
    lowest10: difference("lowest10"),
  };
}
