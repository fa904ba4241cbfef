import type { Accounted } from "../../base/account.ts";
import type { PassagesAgainstPeople } from "../../originality/against-people.ts";
import type { Figures } from "../../originality/figures.ts";
import type { LikeForLike } from "../../originality/like-for-like.ts";
import type { Musicality } from "../../originality/musicality.ts";
import type { CopiedPiece, MelodicMatch } from "./passages.ts";
import type { ReportedFigures } from "./perplexity.ts";
import type { Prompt } from "./prompt.ts";
import type { ReferenceFigures } from "./reference.ts";

export interface Copy {
  readonly work: string;
  readonly bar: number;
  readonly notes: number;
  readonly originality: number;
  readonly source: string;
  readonly sourceBar: number;
  /** Semitones: the generated bar minus the source. */
  readonly shift: number;
  /** How many training songs hold the source bar in some key; versions of one song count once. */
  readonly songs: number;
  /** `bar` counts the file's own bars, which show more copies than those found in its notes. */
  readonly barlines?: "file";
}

/** A copied passage, in bars. */
export interface Run {
  readonly work: string;
  readonly fromBar: number;
  readonly toBar: number;
  readonly bars: number;
  readonly source: string;
  /** The same as `bars` and `fromBar`, since all of a passage is from one source. */
  readonly fromSource: number;
  readonly bar: number;
  readonly sourceBar: number;
  readonly shift: number;
}

export interface BarFigures {
  /** How many bars were scored: those with notes, after the prompt. */
  readonly bars: number;
  readonly notesPerBar: number;
  readonly sameKey: Figures;
  /** Over shifts of −12 to +12 semitones. */
  readonly anyKey?: Figures;
}

export interface SetBarFigures extends BarFigures {
  /** The same for the melody alone, where backing cannot dilute a copy. Only with `anyKey`. */
  readonly melody?: BarFigures;
  /** Whether the pieces are music or noise, which scores as highly original. */
  readonly musicality?: Musicality;
}

export interface PassageFigures {
  readonly pieces: number;
  /** How many recordings have no tune. Those that could not be compared by sound are no `pieces`. */
  readonly tuneless: number;
  /** The share of pieces with a copied passage of at least so many bars. */
  readonly runShares: Readonly<Record<1 | 2 | 4 | 8, number>>;
  /** The share of pieces with a line that has a `strong` match in the training set. Only with `anyKey`. */
  readonly melodicShare?: number;
  /** The share of pieces with a copied passage: a training work's own notes, or such a match. */
  readonly passageShare: number;
  /** How much of all their music is copied, from 0 to 1. */
  readonly copiedShare: number;
}

/** The figures of one set of pieces: the model's, or the human yardstick. Those of bars cover its written pieces. */
export interface SetFigures extends PassageFigures, SetBarFigures {}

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

/** What every audit gives. */
interface PassageAudit extends PassageFigures, ModelMeasures, Accounted, Required<Prompt> {
  /** With `each`: the SOURCE that this result is of. */
  readonly generated?: string;
  /** Every piece with a copied passage, the longest first. */
  readonly copiedPieces: CopiedPiece[];
  /** The longest of their passages that are written, and the training works with the most bars in them. */
  readonly runs: Run[];
  readonly mostCopied: { readonly work: string; readonly bars: number }[];
  /** Pieces with a line that has a `strong` match. Only with `anyKey`. */
  readonly melodicMatches?: MelodicMatch[];
  /** Generated pieces with no note after the prompt. They are not among `pieces`. */
  readonly emptyPieces: number;
  /** How many entries `unchecked` has. */
  readonly unreadable: number;
  readonly training: {
    readonly works: number;
    /** How many of them have no tune, such as drum loops. */
    readonly tuneless: number;
    readonly bars: number;
    readonly motifShare: number;
  };
  /** How many of the pieces and of the training works are recordings, which the figures of bars leave out. */
  readonly recordings: { readonly pieces: number; readonly training: number };
  /** It has the figures of bars where the audit has, and some of its pieces are written. */
  readonly human?: PassageFigures & Partial<SetBarFigures>;
  /** The human pieces that are versions of training works. They count in no figure. */
  readonly humanLeaks?: { readonly work: string; readonly source: string }[];
  readonly againstPeople?: PassagesAgainstPeople &
    Partial<LikeForLike<SetBarFigures>> & {
      /** It is "unclear" only because inputs went unchecked, which `allowUnchecked` can accept. */
      readonly withheld?: true;
    };
}

export interface Audit extends PassageAudit, SetBarFigures {
  /** The closest single bars: in any key, if that was searched. */
  readonly copies: Copy[];
  /** No generated piece has pitched notes, so the bars are those of the drums. */
  readonly drums?: true;
  /** The steps a quarter on which both sides were compared, when not the measure's own twelfths. */
  readonly grid?: number;
  /** The paper's K, when the search was not exact. */
  readonly candidates?: number;
  readonly perBar?: BarRow[];
}

/** The figures of an `Audit` that only written bars can give. */
export const NEEDS_BARS = ["bars", "sameKey", "anyKey", "melody", "copies", "perBar"] as const;

/** The same audit where the pieces, or the training works, are all recordings. */
export interface RecordingAudit
  extends PassageAudit,
    Partial<Record<(typeof NEEDS_BARS)[number], undefined>> {
  readonly needsBars: readonly string[];
}

export type AnyAudit = Audit | RecordingAudit;
