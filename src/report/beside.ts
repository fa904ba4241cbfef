// What stands beside a melodic finding, in words: how much, the form, the chords and the lyrics.
import { measuredPlace, type PassageInFull } from "../match/beside/in-full.ts";
import type { Moment } from "../match/beside/moment.ts";
import type { ChordRun, SharedProgression } from "../match/beside/progressions.ts";
import type { Comparison } from "../match/compare.ts";
import type { Place } from "../match/explain/passage.ts";
import { POSSIBLE } from "../match/score/significance.ts";
import type { Verdict } from "../match/verdict.ts";
import { bars, clock } from "./words.ts";

type Described = Omit<PassageInFull, "pairs">;

const percent = (share: number) => `${Math.round(100 * share)}%`;

export const NEVER_RAISES =
  "Chords and words are shown beside the finding, and have no part in its level.";

export const moment = ({ bar, seconds }: Moment): string => `bar ${bar} (${clock(seconds)})`;

export const runBars = ({ from, to }: ChordRun): string =>
  bars({ fromBar: from.bar, toBar: to.bar });

/** Such as "A’s melody". */
function lineName({ role, part }: Place, song: string): string {
  if (role !== "other") return `${song}’s ${role}`;
  return `the top line of ${/^all (parts|drums)$/.test(part) ? part : `part ${part}`} of ${song}`;
}

export function shareText({
  share,
  passages,
}: Pick<Verdict, "share"> & { passages: readonly Described[] }): string[] {
  const [ours, theirs] = [measuredPlace(passages, "query"), measuredPlace(passages, "source")];
  if (!ours || !theirs) return [];
  const bySound = passages[0]!.kind === "sound";
  const counted = passages.filter(
    ({ ignored, kind }) => !ignored && (!bySound || kind === "sound"),
  );
  const inLines = counted.filter(
    ({ query, source }) => query.line === ours.line || source.line === theirs.line,
  );
  const several = inLines.length > 1;
  let what = several ? "The passages make" : "The passage makes";
  if (inLines.some(({ wholeTune }) => wholeTune))
    what = `The notes that agree in pitch${several ? ", with the other passages," : ""} make`;
  else if (inLines.some(({ query, source }) => query.repeats[0] ?? source.repeats[0]))
    what = `With ${several ? "their" : "its"} repeats, ${what.toLowerCase()}`;
  const ofB = ours.role === theirs.role && ours.role !== "other" ? "B’s" : lineName(theirs, "B");
  return [
    `${what} up ${percent(share.query)} of ${bySound ? "A’s sound" : lineName(ours, "A")} and ${percent(share.source)} of ${ofB}.`,
  ];
}

export const identityText = (identity: number | undefined, of = ""): string[] =>
  identity === undefined ? [] : [`Percent melodic identity${of}: ${Math.round(identity)}%.`];

/** The sections that a passage lies in, where the files mark any. */
export function formText({ query, source }: Described): string[] {
  const told = Object.entries({ A: query, B: source })
    .filter(([, { sections }]) => sections.length)
    .map(([song, at]) => `${at.sections.map((name) => `“${name}”`).join(" and ")} of ${song}`);
  return told.length ? [`It lies in ${told.join(", and in ")}.`] : [];
}

/** Chords say something only under a finding, and where both songs have them. */
export const hasChordsToShow = ({ query, source, chance, ignored }: Described): boolean =>
  chance <= POSSIBLE && !ignored && query.chords.length > 0 && source.chords.length > 0;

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

/** The chords under a finding are shown with it. Other runs say something only if they are rare, or all there is. */
export const notableProgressions = ({
  progressions = [],
  chordsAlone,
}: Comparison): SharedProgression[] => progressions.filter(({ rare }) => chordsAlone || rare);
