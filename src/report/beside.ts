// What stands beside a melodic finding, in words: how much, the form, the chords and the lyrics.
import type { PassageInFull, PlaceInFull } from "../match/beside/in-full.ts";
import type { Moment } from "../match/beside/moment.ts";
import type { ChordRun } from "../match/beside/progressions.ts";
import type { Verdict } from "../match/verdict.ts";
import { plural } from "./text.ts";
import { bars, clock } from "./words.ts";

type Described = Omit<PassageInFull, "pairs">;

const percent = (share: number) => `${Math.round(100 * share)}%`;

export const NEVER_RAISES =
  "Chords and words are shown beside the finding, and have no part in its level.";

export const moment = ({ bar, seconds }: Moment): string => `bar ${bar} (${clock(seconds)})`;

export const runBars = ({ from, to }: ChordRun): string =>
  bars({ fromBar: from.bar, toBar: to.bar });

export const shareText = ({
  share,
  passages,
}: Pick<Verdict, "share"> & { passages: readonly Described[] }): string[] =>
  share.query || share.source
    ? [
        `With ${passages.length > 1 ? "their repeats, the passages make" : "its repeats, the passage makes"} up ${percent(share.query)} of A’s melody and ${percent(share.source)} of B’s.`,
      ]
    : [];

export const identityText = (identity: number | undefined, of = ""): string[] =>
  identity === undefined ? [] : [`Percent melodic identity${of}: ${Math.round(identity)}%.`];

/** Each song's section or, where it marks none, how often it has the passage. */
export function formText({ query, source }: Described): string[] {
  const told = (at: PlaceInFull, song: string) =>
    at.sections.length
      ? `in ${song} it lies in ${at.sections.map((name) => `“${name}”`).join(" and ")}`
      : `${song} has it ${at.repeats.length ? plural(at.repeats.length + 1, "time") : "once"}`;
  const text = `${told(query, "A")}; ${told(source, "B")}.`;
  return [text.charAt(0).toUpperCase() + text.slice(1)];
}

export function harmonyText({ chordAgreement, query, source }: Described): string[] {
  const estimated = [query.chordsEstimated && "A’s", source.chordsEstimated && "B’s"].filter(
    Boolean,
  );
  return [
    ...(chordAgreement === undefined
      ? []
      : [`The chords agree under ${percent(chordAgreement)} of the aligned notes.`]),
    ...(estimated.length
      ? [`${estimated.join(" and ")} chords are estimated from the notes, as major or minor.`]
      : []),
  ];
}

export const NO_MELODY = "There is no melody to compare, so only the chords are.";
