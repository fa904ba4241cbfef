import type { AgainstPeople } from "../../originality/against-people.ts";
import type { Figures } from "../../originality/figures.ts";
import type { ReportedFigures } from "./perplexity.ts";
import type { ReferenceFigures } from "./reference.ts";
import type { Evidence } from "./summary.ts";
import type { MelodicMatch } from "./tunes.ts";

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
  /** The share of pieces with at least so many consecutive copied bars. */
  readonly runShares: Readonly<Record<1 | 2 | 4 | 8, number>>;
  /** The share of pieces whose melody has a `strong` match in the training set. Only with `anyKey`. */
  readonly melodicShare?: number;
  /** The share of pieces with a copied passage: four copied bars in a row, or such a match. */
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

/** Copies and runs are those in any key, if that was searched. */
export interface Audit extends SetFigures, Evidence, ModelMeasures {
  readonly training: { readonly works: number; readonly bars: number; readonly motifShare: number };
  /** The steps a quarter on which both sides were compared, when not the measure's own twelfths. */
  readonly grid?: number;
  readonly promptBars: number;
  /** The paper's K, when the search was not exact. */
  readonly candidates?: number;
  readonly human?: SetFigures;
  readonly againstPeople?: AgainstPeople;
  /** Generated pieces whose melody has a `strong` match. Only with `anyKey`. */
  readonly melodicMatches?: MelodicMatch[];
  readonly perBar?: BarRow[];
}
