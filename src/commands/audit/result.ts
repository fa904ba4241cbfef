import type { PassagesAgainstPeople } from "../../originality/against-people.ts";
import type { Figures } from "../../originality/figures.ts";
import type { LikeForLike } from "../../originality/like-for-like.ts";
import type { CopiedPiece, MelodicMatch } from "./passages.ts";
import type { ReportedFigures } from "./perplexity.ts";
import type { ReferenceFigures } from "./reference.ts";
import type { Copy, Run } from "./summary.ts";

export interface BarFigures {
  /** How many bars were scored: those with notes, after the prompt. */
  readonly bars: number;
  readonly sameKey: Figures;
  /** Over shifts of −12 to +12 semitones. */
  readonly anyKey?: Figures;
}

/** The figures of one set of pieces: the model's, or the human yardstick. */
export interface SetFigures extends BarFigures {
  readonly pieces: number;
  /** The same for the melody alone, where backing cannot dilute a copy. Only with `anyKey`. */
  readonly melody?: BarFigures;
  /** The share of pieces with a copied passage of at least so many bars. */
  readonly runShares: Readonly<Record<1 | 2 | 4 | 8, number>>;
  /** The share of pieces whose melody has a `strong` match in the training set. Only with `anyKey`. */
  readonly melodicShare?: number;
  /** The share of pieces with a copied passage: a training work's own notes, or such a match. */
  readonly passageShare: number;
}

export interface BarRow {
  readonly work: string;
  readonly bar: number;
  readonly notes: number;
  readonly sameKey: number;
  readonly anyKey?: number;
  /** The nearest training bar: in any key, if that was searched. */
  readonly source?: string;
  readonly sourceBar?: number;
  readonly shift?: number;
}

/** What `--reference` and `--perplexity` add. */
export interface ModelMeasures {
  readonly quality?: ReferenceFigures;
  readonly perplexity?: ReportedFigures;
}

export interface Audit extends SetFigures, ModelMeasures {
  /** Every piece with a copied passage, the longest first. */
  readonly copiedPieces: CopiedPiece[];
  /** The longest of those passages, and the training works with the most bars in them. */
  readonly runs: Run[];
  readonly mostCopied: { readonly work: string; readonly bars: number }[];
  /** The closest single bars: in any key, if that was searched. */
  readonly copies: Copy[];
  /** Generated pieces that are not among `pieces`: with no note after the prompt, or unreadable. */
  readonly emptyPieces: number;
  readonly unreadable: number;
  /** No generated piece has pitched notes, so the bars are those of the drums. */
  readonly drums?: true;
  readonly training: { readonly works: number; readonly bars: number; readonly motifShare: number };
  /** The steps a quarter on which both sides were compared, when not the measure's own twelfths. */
  readonly grid?: number;
  readonly promptBars: number;
  /** The paper's K, when the search was not exact. */
  readonly candidates?: number;
  readonly human?: SetFigures;
  readonly againstPeople?: PassagesAgainstPeople & LikeForLike;
  /** Generated pieces whose melody has a `strong` match. Only with `anyKey`. */
  readonly melodicMatches?: MelodicMatch[];
  readonly perBar?: BarRow[];
}
