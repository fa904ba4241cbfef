// What the browser views show. It is plain JSON, and times in it are musical quarter notes.

import type { Provenance, Unchecked } from "../../base/account.ts";
import type { CopiedPassage } from "../../commands/audit/passages.ts";
import type { Copy } from "../../commands/audit/result.ts";
import type { FigureHit } from "../../commands/find/task.ts";
import type { Motifs } from "../../commands/motifs.ts";
import type { PriorArtSearch, PriorWork, SharedStretch } from "../../commands/prior-art.ts";
import type { Hit } from "../../commands/scan.ts";
import type { SharedProgression } from "../../match/beside/progressions.ts";
import type { Comparison } from "../../match/compare.ts";
import type { WorkSpan } from "../../match/explain/passage.ts";
import type { Selection } from "../../match/query.ts";
import type { Level } from "../../match/score/significance.ts";
import type { Estimate } from "../../originality/estimate.ts";
import type { Figures } from "../../originality/figures.ts";
import type { ScanExtent } from "../scan-words.ts";
import type { HeardPassage, SharedPeak, ShownRecording } from "./heard.ts";

/** Times are stored in whole ticks, this many to a quarter note. */
export const TICKS = 48;

/** Notes as columns of small integers, which compress well. */
export interface PackedNotes {
  /** Ticks since the note before. */
  readonly gaps: readonly number[];
  readonly lengths: readonly number[];
  readonly pitches: readonly number[];
}

export interface Named {
  readonly work: string;
  /** Its title where that can be trusted, or else its file's name. */
  readonly name: string;
  /** Whatever else is known, such as its artist and year. */
  readonly about: string;
  readonly year?: number;
}

/** A song, or some bars of it. */
export interface PackedTune extends Named {
  readonly quartersPerMinute: number;
  /** In 6/8 or the like, where a beat is three eighths. */
  readonly compound: boolean;
  /** It is a score, whose rests are as written. */
  readonly written?: boolean;
  /** Where its bars are not the file's own. */
  readonly barsFrom?: "annotation" | "notes";
  /** Its first verse: each syllable's tick, and its text. */
  readonly syllables?: readonly (readonly [tick: number, text: string])[];
  readonly firstBar: number;
  /** The start of each bar and the end of the last, each in ticks since the one before. */
  readonly barlines: readonly number[];
  /** By line number. A line that the report does not use is null. */
  readonly lines: readonly (PackedNotes | null)[];
  /** A recording's quarters are seconds, and its one bar is no bar. */
  readonly recording?: ShownRecording;
}

/** The bits of a pair's `traits`. */
export const PAIR = { equalPitch: 1, equalRhythm: 2, telling: 4 } as const;

/** Of the works searched that have chords, how many have these. */
export interface Holders {
  readonly chords: readonly string[];
  readonly songs: number;
  readonly of: number;
  readonly isSample: boolean;
}

export type ShownProgression = SharedProgression & { holders?: Holders };

export interface ShownPassage extends Omit<Hit["passages"][number], "pairs"> {
  /** The aligned notes by their places in their lines, each as the step from the pair before. */
  readonly pairs: Readonly<Record<"query" | "source" | "traits", readonly number[]>>;
  /** Where either work is a recording, this stands in for the pairs. */
  readonly heard?: HeardPassage;
  /** For the kind "sound", these do. */
  sharedPeaks?: readonly SharedPeak[];
  /** Of the query's chords under it. */
  holders?: Holders;
}

export interface ShownSelection extends Selection {
  /** Its `time`, in the tune's own quarters. */
  readonly stretch?: { readonly from: number; readonly to: number };
}

export interface ShownHit
  extends ShownSelection,
    Pick<
      Hit,
      | "share"
      | "words"
      | "sharesSound"
      | "identical"
      | "expectIsBound"
      | "metadata"
      | "content"
      | "earlierFile"
      | "decision"
      | "note"
      | "lapsed"
    > {
  readonly tune: PackedTune;
  readonly score: number;
  readonly expect: number;
  readonly level: Level;
  readonly passages: readonly ShownPassage[];
}

/** Its selection says what was checked of it. */
export interface ShownQuery extends ShownSelection {
  readonly tune: PackedTune;
  readonly ignored: readonly (WorkSpan & { readonly work: string; readonly line: number })[];
}

export interface ShownProvenance extends Omit<Provenance, "settings"> {
  /** What its maker calls the report, and who that is. */
  readonly title?: string;
  readonly author?: string;
  readonly settings: Readonly<Record<string, string>>;
}

interface Common {
  readonly title: string;
  /** In one plain sentence. */
  readonly finding: string;
  /** What the reader should know, such as files that were skipped. */
  readonly notices: readonly string[];
  readonly unchecked?: readonly Unchecked[];
  readonly provenance: ShownProvenance;
}

/** Its `holders` are the first few of a `total`. */
export interface ShownStretch extends SharedStretch {
  readonly total: number;
  /** Not all of them are listed under its passage already. */
  readonly addsHolders: boolean;
}

export interface ShownPriorArt extends Pick<PriorArtSearch, "searchedWith"> {
  readonly finding: readonly string[];
  readonly works: readonly (Pick<ShownHit, "tune" | "passages"> & Pick<PriorWork, "versionOf">)[];
  readonly stretches: readonly ShownStretch[];
}

export interface ComparisonReport extends Common, Pick<Comparison, "identity" | "chordsAlone"> {
  readonly kind: "compare";
  /** False where no method could, and the level of `source` means nothing. */
  readonly isCompared: boolean;
  readonly progressions?: readonly ShownProgression[];
  readonly query: ShownQuery;
  readonly source: ShownHit;
  readonly priorArt?: ShownPriorArt;
}

export interface ShownScan extends ScanExtent {
  readonly content?: string;
  readonly query: ShownQuery;
  readonly hits: readonly ShownHit[];
  /** The best works at the level of chance that are not among the hits, where it has none beyond chance. */
  readonly nearest: readonly ShownHit[];
}

export interface ScanReport extends Common {
  readonly kind: "scan";
  /** The most hits that were asked for. */
  readonly top: number;
  readonly scans: readonly ShownScan[];
}

/** Generated bars and the training bars around their source, each as one line. */
interface Clips {
  readonly ours: PackedTune;
  readonly theirs: PackedTune;
}
export type ShownCopy = Copy & Clips;
export interface ShownPiece extends CopiedPassage, Clips {
  /** The onsets of the notes that agree, in each of the two. */
  readonly together: readonly [ours: readonly number[], theirs: readonly number[]];
}
/** Where either work is a recording, a passage is shown as a comparison's is. */
export type ShownCopied =
  ShownPiece | (CopiedPassage & { readonly ours: PackedTune; readonly hit: ShownHit });
type Charted = Readonly<Partial<Record<"anyKey" | "sameKey" | "melody", Figures>>>;

export interface ShownBars {
  /** The figures of originality, in sentences. */
  readonly originality: string;
  readonly model: Charted;
  /** Of excerpts like the generated pieces, if there are such. */
  readonly human?: Charted;
  readonly grid?: number;
  readonly copies: readonly ShownCopy[];
}

export interface ShownAudit {
  readonly generated?: string;
  readonly finding: string;
  readonly scope: readonly string[];
  /** The share of pieces with a copied passage. */
  readonly copying: Estimate;
  /** The table of figures, its headings first; and the whole model card. */
  readonly card: readonly (readonly string[])[];
  readonly markdown: string;
  readonly passages: readonly ShownCopied[];
  readonly mostCopied: readonly (Named & { readonly bars: number })[];
  readonly bars?: ShownBars;
}

export interface AuditReport extends Common {
  readonly kind: "audit";
  /** One or, with `each`, one for each set. */
  readonly audits: readonly ShownAudit[];
  /** Their table, and the share of human pieces with a copied passage. */
  readonly each?: { rows: ShownAudit["card"]; notes: readonly string[]; human?: number };
  readonly humanLeaks: readonly { readonly work: string; readonly source: string }[];
}

export interface ShownMotifs extends Pick<Motifs, "bars" | "repeats" | "phrases"> {
  readonly tune: PackedTune;
  /** Which part was taken for the melody, in a sentence. */
  readonly melody: string;
  /** The groups of like bars, the largest first, each with its first bar. */
  readonly clusters: readonly { readonly bars: readonly number[]; readonly clip: PackedTune }[];
}

export interface MotifsReport extends Common {
  readonly kind: "motifs";
  readonly songs: readonly ShownMotifs[];
}

export interface ShownVersion {
  /** The first bars of its melody. */
  readonly opening: PackedTune;
  readonly bars: number;
  readonly parts: number;
  readonly notes: number;
  /** Such as "Keep". */
  readonly label: string;
  /** It is a duplicate of the one to keep, or of a work in the other set. */
  readonly isSpare: boolean;
}

export interface DedupeReport extends Common {
  readonly kind: "dedupe";
  /** How to read the groups. */
  readonly guide: string;
  /** The version to keep comes first in each. */
  readonly groups: readonly (readonly ShownVersion[])[];
}

interface ShownFigure extends Omit<FigureHit, "metadata"> {
  /** Its bars, with the line that has it. */
  readonly clip: PackedTune;
  /** How many other versions of the song have it too, and the first few. */
  readonly versions: number;
  readonly named: readonly Named[];
}

export interface FindReport extends Common {
  readonly kind: "find";
  readonly pattern?: PackedTune;
  /** What was made of typed notes. */
  readonly reading?: string;
  readonly chords?: readonly string[];
  readonly songs: number;
  /** One for each of the first songs. */
  readonly hits: readonly ShownFigure[];
}

export type Report =
  ComparisonReport | ScanReport | FindReport | AuditReport | MotifsReport | DedupeReport;
