// The audit of recordings, or against them. They have no bars, so it is one of melodies alone.
import { InputError, NothingReadError } from "../../base/errors.ts";
import { seededRandom } from "../../base/random.ts";
import type { Skipped } from "../../base/run.ts";
import type { Place } from "../../match/explain/passage.ts";
import { reaches } from "../../match/score/significance.ts";
import {
  type PassagesAgainstPeople,
  passagesAgainstPeople,
} from "../../originality/against-people.ts";
import { IS_RECORDING } from "../../sources/load.ts";
import type { Scan } from "../scan.ts";
import { type AuditOptions, audit } from "./index.ts";
import type { CopiedPiece } from "./passages.ts";
import type { Audit } from "./result.ts";

export interface CopiedMelody extends Omit<CopiedPiece, "place" | "sourcePlace"> {
  readonly place: Place;
  readonly sourcePlace: Place;
  readonly expect: number;
}

interface MelodyFigures {
  readonly pieces: number;
  /** How many of them have no tune, and so can copy none. */
  readonly tuneless: number;
  /** The share of pieces whose melody has a `strong` match in the training set. */
  readonly passageShare: number;
}

/** The figures of an `Audit` that only written bars can give. */
const NEEDS_BARS = [
  "bars",
  "sameKey",
  "anyKey",
  "melody",
  "runShares",
  "copies",
  "perBar",
] as const;

export interface RecordingAudit
  extends MelodyFigures,
    Partial<Record<(typeof NEEDS_BARS)[number], undefined>> {
  readonly needsBars: readonly string[];
  /** Every piece with a copied melody, the least likely by chance first. */
  readonly copiedPieces: CopiedMelody[];
  /** The search of each of those pieces, with all its passages. */
  readonly scans: Scan[];
  readonly unreadable: number;
  readonly training: { readonly works: number };
  readonly human?: MelodyFigures;
  readonly againstPeople?: PassagesAgainstPeople;
}

const BAR_OPTIONS = {
  promptBars: "--prompt-bars",
  candidates: "--candidates",
  grid: "--grid",
  reference: "--reference",
  perplexity: "--perplexity",
} as const;

const isCopied = ({ hits: [best] }: Scan) =>
  Boolean(best?.passages.length && reaches(best.level, "strong"));

function copyIn({ query, hits }: Scan): CopiedMelody {
  const { work, level, expect, passages } = hits[0]!;
  const { query: place, source: sourcePlace, equalPitches, semitones } = passages[0]!;
  return {
    work: query,
    source: work,
    kind: "melody",
    level: level === "same" ? level : "strong",
    place,
    sourcePlace,
    notes: equalPitches,
    semitones,
    expect,
  };
}

const figuresOf = (scans: readonly Scan[]): MelodyFigures => ({
  pieces: scans.length,
  tuneless: scans.filter(({ tuneful }) => !tuneful).length,
  passageShare: scans.filter(isCopied).length / scans.length,
});

const showing = (scans: readonly Scan[]) => ({
  pieces: scans.length,
  copying: scans.filter(isCopied).length,
  bars: scans.length,
});

async function auditMelodies(
  generated: readonly string[],
  options: AuditOptions,
): Promise<RecordingAudit> {
  for (const [name, flag] of Object.entries(BAR_OPTIONS)) {
    if (options[name as keyof typeof BAR_OPTIONS])
      throw new InputError(`${flag} needs written bars, which recordings lack`);
  }
  const { train, human = [], seed = 1 } = options;
  let unreadable = 0;
  const onSkip: AuditOptions["onSkip"] = (skipped) => {
    if (skipped.query) unreadable++;
    options.onSkip?.(skipped);
  };
  const { scanSets } = await import("../scan.ts");
  const sets = human.length ? [generated, human] : [generated];
  const [ours = [], theirs = []] = await scanSets(sets, { ...options, onSkip, in: train, top: 1 });
  const scans = ours.filter(isCopied).sort((a, b) => a.hits[0]!.expect - b.hits[0]!.expect);
  return {
    ...figuresOf(ours),
    needsBars: NEEDS_BARS,
    copiedPieces: scans.map(copyIn),
    scans: scans.map((each) => ({ ...each, nearest: [] })),
    unreadable,
    training: { works: ours.reduce((most, { searched }) => Math.max(most, searched), 0) },
    ...(theirs.length && {
      human: figuresOf(theirs),
      againstPeople: passagesAgainstPeople(showing(ours), showing(theirs), seededRandom(seed)),
    }),
  };
}

/**
 * Written music gets the audit of its bars, which skips any recordings among it. If that leaves a
 * SOURCE with nothing, the melodies of everything are audited instead.
 */
export async function auditAny(
  generated: readonly string[],
  options: AuditOptions,
): Promise<Audit | RecordingAudit> {
  const recordings: Skipped[] = [];
  const onSkip = (skipped: Skipped) =>
    skipped.reason === IS_RECORDING ? recordings.push(skipped) : options.onSkip?.(skipped);
  try {
    const result = await audit(generated, { ...options, onSkip });
    for (const skipped of recordings) options.onSkip?.(skipped);
    return result;
  } catch (error) {
    const isForLack =
      error instanceof NothingReadError &&
      (recordings.length > 0 || error.message.includes(IS_RECORDING));
    if (!isForLack) throw error;
    return auditMelodies(generated, options);
  }
}
