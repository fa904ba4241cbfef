// Findings in a musician's words, for the terminal and the page alike.

import type { CopiedPassage } from "../commands/audit/passages.ts";
import type { Found } from "../commands/find/index.ts";
import type { FigureHit } from "../commands/find/task.ts";
import type { PassageInFull } from "../match/beside/in-full.ts";
import type { Comparison } from "../match/compare.ts";
import type { Passage, Place, WorkSpan } from "../match/explain/passage.ts";
import type { Selection } from "../match/query.ts";
import type { Verdict } from "../match/verdict.ts";
import { clock } from "../music/seconds.ts";
import { changeText, peaksText, secondsText, soundFinding } from "./sound.ts";
import { count, plural } from "./text.ts";

export const fileName = (work: string): string => work.replace(/^.*[\\/](?=.)/s, "");

export { clock };

type Where = Pick<WorkSpan, "fromBar" | "toBar" | "fromSeconds" | "toSeconds">;

/** Such as "bars 9–16" or, in a recording, "0:45–1:10". */
export function bars({ fromBar, toBar, fromSeconds = 0, toSeconds = 0 }: Where): string {
  if (fromBar === null) return `${clock(fromSeconds)}–${clock(toSeconds)}`;
  return fromBar === toBar ? `bar ${fromBar}` : `bars ${fromBar}–${toBar}`;
}

/** Rarer figures are beyond what the fit has measured, and so only a bound. */
const RAREST = 1e-6;

/** "about 1 in 4,000", to the one digit that the fit supports; or, for a bound, "fewer than" that. */
export function oneIn(chance: number, isBound = false): string {
  if (chance < RAREST) return "fewer than 1 in a million";
  const cases = 1 / chance;
  if (!isBound) return `about 1 in ${count(Math.round(Number(cases.toPrecision(1))))}`;
  const unit = 10 ** Math.floor(Math.log10(cases));
  return `fewer than 1 in ${count(unit * Math.floor(cases / unit))}`;
}

export type Expected = Pick<Verdict, "expect" | "expectIsBound" | "identical">;

export const pairOdds = ({ expect, expectIsBound }: Expected): string =>
  expect > 0.5
    ? "Most pairs of unrelated songs are this alike."
    : `Among unrelated songs, ${oneIn(expect, expectIsBound)} pairs is this alike.`;

export const searchOdds = ({ expect, expectIsBound }: Expected): string =>
  expect > 0.5
    ? "A search of this size usually finds such a hit by chance."
    : `Chance gives a hit this good in ${oneIn(expect, expectIsBound)} searches of this size.`;

/** The same, for a column "By chance". */
export function shortOdds({ expect, expectIsBound, identical }: Expected): string {
  if (identical) return "";
  return expect > 0.5 ? "usual" : oneIn(expect, expectIsBound).replace("about ", "");
}

/** A tempo within this share of the other is the same to a listener. */
const SAME_TEMPO = 0.04;

export function shift({
  semitones,
  stretch = 1,
  tempo = 1,
  kind,
}: Pick<Passage, "semitones" | "kind"> & Partial<Pick<Passage, "stretch" | "tempo">>): string {
  if (kind === "sound") return changeText({ semitones, tempo }) || "at the same pitch and speed";
  const key =
    semitones === 0
      ? "at the same pitch"
      : `${plural(Math.abs(semitones), "semitone")} ${semitones > 0 ? "higher" : "lower"}`;
  if (Math.abs(tempo - 1) > SAME_TEMPO)
    return `${key}, ${Math.round(100 * Math.abs(tempo - 1))}% ${tempo > 1 ? "faster" : "slower"}`;
  if (stretch === 1) return key;
  const values = { 2: "doubled", 0.5: "halved" }[stretch] ?? (stretch > 1 ? "longer" : "shorter");
  return `${key}, note values ${values}`;
}

/** Such as "bars 9–16 of A", with their times, and the part if that is not the melody. */
export function place(at: Place, song: string): string {
  const line = at.role === "bass" ? "bass" : "another line";
  const details = [
    at.fromBar !== null &&
      at.fromSeconds !== undefined &&
      `${clock(at.fromSeconds)}–${clock(at.toSeconds!)}`,
    at.role !== "melody" &&
      (/^all (parts|drums)$/.test(at.part) ? at.part : `${line}, part ${at.part}`),
  ].filter(Boolean);
  return `${bars(at)} of ${song}${details.length ? ` (${details.join("; ")})` : ""}`;
}

const MOST_REPEATS = 6;

/** How often each song has a passage, in one sentence. Of a recording, only what was heard is known. */
export function recurrence({ query, source, wholeTune }: Described): string[] {
  if (wholeTune && !query.repeats.length && !source.repeats.length) return [];
  const told = Object.entries({ A: query, B: source }).flatMap(([song, { repeats, fromBar }]) => {
    if (!repeats.length) return fromBar === null ? [] : `${song} has the passage once`;
    const more = repeats.length > MOST_REPEATS ? ", …" : "";
    const listed = repeats.slice(0, MOST_REPEATS).map(bars).join(", ") + more;
    return `${song} has the passage ${plural(repeats.length + 1, "time")} (also ${listed})`;
  });
  if (told.length === 2 && !query.repeats.length && !source.repeats.length)
    return ["Each song has the passage once."];
  return told.length ? [`${told.join("; ").replace(/(; B has) the passage/, "$1 it")}.`] : [];
}

/** A shorter run of equal notes is not worth a remark. */
const NOTABLE_RUN = 8;
const PHRASE_NOTES = 5;

type Described = Omit<PassageInFull, "pairs">;

/** Such as "note for note", where a passage or a long run of it is. */
export function exactness({ notes, exactRun, copiedNotes }: Described): string | undefined {
  if (copiedNotes) return `${count(copiedNotes)} notes are the same in both`;
  if (exactRun === notes && notes > 1)
    return `all ${count(notes)} notes are the same, note for note`;
  return exactRun >= NOTABLE_RUN
    ? `${count(exactRun)} notes in a row are the same, note for note`
    : undefined;
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function agreement(passage: Described): string {
  const {
    notes,
    equalPitches,
    equalRhythms,
    exactRun,
    unaligned,
    wholeTune,
    runTimes = 1,
  } = passage;
  if (passage.kind === "sound") return peaksText(passage);
  const exact = exactness(passage);
  if (passage.copiedNotes) return `${exact}. Of a chord, the highest is shown.`;
  if (exact && exactRun === notes) return `${capital(exact)}.`;
  // Where all of them agree, something else must have cut the run short.
  const inOtherOctaves = Math.min(equalPitches, equalRhythms) === notes && !unaligned;
  const again =
    runTimes > 1 && exactRun >= PHRASE_NOTES ? `: one phrase, which agrees ${runTimes} times` : "";
  return [
    wholeTune && "The tunes are aligned from end to end.",
    `Of ${plural(notes, "note")} aligned, ${equalPitches} agree in pitch${inOtherOctaves ? ", octaves aside," : ""} and ${equalRhythms} in rhythm${unaligned ? `; ${count(unaligned)} more ${unaligned > 1 ? "have" : "has"} no partner` : ""}.`,
    exact
      ? `${capital(exact)}${again}.`
      : wholeTune &&
        `At most ${plural(exactRun, "note")} in a row ${exactRun === 1 ? "is" : "are"} the same${again}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export interface Judged extends Pick<Verdict, "level" | "share" | "sharesSound" | "identical"> {
  readonly passages: readonly Omit<Passage, "pairs">[];
  readonly bySoundAlone?: true;
}

/** Such as "bars 9–12 of part 2 of A". */
export function selection({ bars: range, time, part }: Selection = {}, song: string): string {
  const stretch = range ? bars({ fromBar: range[0], toBar: range[1] }) : time?.map(clock).join("–");
  const ofBars = stretch ? `${stretch} of ` : "";
  return `${ofBars}${part === undefined ? "" : `part ${part} of `}${song}`;
}

const PICKED_BY_EAR =
  "Bars that were picked because they sound alike flatter the odds: the figure for the whole songs is the fair one.";

export type Selected = Partial<Comparison["selected"]>;

export const pickedByEar = (selected: Selected): string[] =>
  [selected?.query, selected?.source].some((each) => each?.bars ?? each?.time)
    ? [PICKED_BY_EAR]
    : [];

/** Songs that repeat a melody differently are `same` with less than this share of their notes in line. */
const THROUGHOUT = 0.7;

export function sameMelody({ sharesSound, share }: Judged, selected?: Selected): string {
  const isThroughout = !selected && Math.min(share.query, share.source) >= THROUGHOUT;
  return `the same ${sharesSound === false ? "tune in another recording" : "melody"}${isThroughout ? ", nearly throughout" : ""}`;
}

/** Said of a finding of melody between two recordings. */
export const otherSound = ({ level, sharesSound }: Judged): string[] =>
  sharesSound === false && level !== "chance" && level !== "same"
    ? ["The likeness is one of melody: no sound of one recording was found in the other."]
    : [];

export const IDENTICAL = "are identical in content";
export const NOT_COMPARED = "A and B could not be compared, so they have no level.";

/** What two songs share, in one sentence. */
export function pairFinding(
  verdict: Judged,
  query: string,
  source: string,
  selected?: Selected,
): string {
  const { level, passages } = verdict;
  const best = passages.find(({ ignored }) => !ignored);
  const [ours, theirs] = [selection(selected?.query, query), selection(selected?.source, source)];
  const both = `${capital(ours)} and ${theirs}`;
  const bySound = soundFinding(verdict, capital(ours), theirs);
  if (verdict.identical) return `${both} ${IDENTICAL}.`;
  if (bySound) return bySound;
  if (level === "same") return `${both} have ${sameMelody(verdict, selected)}.`;
  if (level === "chance") {
    const apart = passages.some(({ ignored }) => ignored) ? ", ignored material aside" : "";
    return `${both} share no more than unrelated music does${apart}.`;
  }
  const how =
    level === "strong" ? "more closely than chance explains" : "enough to be worth a listen";
  if (!best) return `${both} resemble each other ${how}.`;
  if (best.wholeTune) return `${both}, taken from end to end, resemble each other ${how}.`;
  const verb = best.query.fromBar === best.query.toBar ? "resembles" : "resemble";
  const within = (at: Place, { part }: Selection = {}, song: string) =>
    `${bars(at)} of ${selection({ part }, song)}`;
  return `${capital(within(best.query, selected?.query, query))} ${verb} ${within(best.source, selected?.source, source)} ${how}.`;
}

export function figureFinding({ hits, songs, searched, rhythm, notes, chords }: Found): string {
  const figure = `these ${count((notes ?? chords)!.length)} ${notes ? "notes" : "chords"}, in any key${rhythm ? " and in their rhythm" : ""}`;
  const among = `${plural(searched, "work")} searched`;
  if (!hits.length) return `None of ${among} has ${figure}. This clears nothing outside them.`;
  const versions =
    songs < hits.length ? ` With versions counted once, that is ${plural(songs, "song")}.` : "";
  const year = hits[0]!.metadata?.year;
  return `${count(hits.length)} of ${among} ${hits.length > 1 ? "have" : "has"} ${figure}.${versions}${year ? ` The earliest that is dated is from ${year}.` : ""}`;
}

export const figurePlace = ({
  role,
  chordsEstimated,
  played,
}: Pick<FigureHit, "role" | "chordsEstimated" | "played">): string =>
  (role
    ? { melody: "melody", bass: "bass", other: "another line" }[role]
    : `${chordsEstimated ? "estimated" : "written"} chords`) +
  (played ? ", across a repeat or jump" : "");

/** What agrees in a copied passage. */
export const copiedNotes = ({ notes, kind, place }: CopiedPassage): string =>
  ({
    notes: plural(notes, "note"),
    melody: `${plural(notes, "note")} of the melody`,
    sound: `${secondsText(place)} of its sound`,
  })[kind];

export const AUDIT_KEY =
  "In brackets: 95% intervals, resampled by piece. MORr is above 1 when the least original bars come from much-repeated training bars more often than their share.";

export const CAUTION = "This measures similarity; it is not proof of copying, nor a legal verdict.";
