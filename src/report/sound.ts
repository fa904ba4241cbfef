// A finding of the same sound in plain words, for the terminal and the page alike.
import type { Passage, Place, WorkSpan } from "../match/explain/passage.ts";
import type { Verdict } from "../match/verdict.ts";
import { count, plural } from "./text.ts";

type Changed = Pick<Passage, "semitones" | "tempo">;
type Shared = Omit<Passage, "pairs">;

/** To one decimal place, or to the first that is not 0. */
const roughly = (value: number) => Number(value < 1 ? value.toPrecision(1) : value.toFixed(1));

/** Such as "8% faster", where the pitch follows the speed as on a tape; or "" for no change. */
export function changeText({ semitones, tempo = 1 }: Changed): string {
  const percent = 100 * Math.abs(tempo - 1);
  const speed = `${percent < 3 ? roughly(percent) : Math.round(percent)}% ${tempo > 1 ? "faster" : "slower"}`;
  const pitch = `${plural(roughly(Math.abs(semitones)), "semitone")} ${semitones > 0 ? "higher" : "lower"}`;
  if (!semitones) return tempo === 1 ? "" : `${speed} at the same pitch`;
  if (tempo === 1) return `${pitch} at the same speed`;
  const follows = Math.abs(12 * Math.log2(tempo) - semitones) < 0.03;
  return follows ? `${speed} and so ${pitch}` : `${speed} and ${pitch}`;
}

export const secondsText = ({ fromSeconds, toSeconds }: WorkSpan): string =>
  `${count(Math.max(Math.round(toSeconds! - fromSeconds!), 1))} s`;

const TIMES = ["", "", "twice", "three times", "four times", "five times", "six times"];
/** Statements are a loop when most begin within this many of their lengths of the one before. */
const LOOPED = 1.6;

function statementsText(place: Place): string {
  const starts = [place, ...place.repeats].map((span) => span.fromSeconds!).sort((a, b) => a - b);
  if (starts.length < 2) return "";
  const reach = LOOPED * (place.toSeconds! - place.fromSeconds!);
  const following = starts.filter((start, i) => i && start - starts[i - 1]! < reach).length;
  const times = TIMES[starts.length] ?? `${count(starts.length)} times`;
  return `${2 * following >= starts.length ? "looped" : "heard"} ${times}`;
}

/** A recording that is this much of the other's sound is an excerpt, and holds no mere sample. */
const EXCERPT = 0.8;

export const NOT_BY_MELODY = "No melody was compared.";

interface Heard extends Pick<Verdict, "level" | "share"> {
  readonly passages: readonly Shared[];
  readonly bySoundAlone?: true;
}

/** What two recordings share, such as "A and B share a sample of 3 s, looped four times in A". */
export function soundFinding(
  { level, share, passages, bySoundAlone }: Heard,
  a: string,
  b: string,
): string | undefined {
  const [best] = passages;
  if (level === "chance" && bySoundAlone)
    return `${a} and ${b} share no sound beyond chance. ${NOT_BY_MELODY}`;
  if (best?.kind !== "sound" || level === "chance") return undefined;
  const change = changeText(best);
  const clauses = (...all: string[]) => `${all.filter(Boolean).join(", ")}.`;
  if (level === "same") return clauses(`${a} is the same recording as ${b}`, change);
  const length = secondsText(best.source);
  if (level === "possible")
    return `${a} and ${b} may share ${length} of sound, which is worth a listen.`;
  if (share.query >= EXCERPT && !best.query.repeats.length && passages.length === 1)
    return clauses(`${a} is ${length} of the same recording as ${b}`, change);
  if (share.source >= EXCERPT && !best.query.repeats.length)
    return clauses(`${a} holds nearly all of the recording ${b}`, change);
  const more = passages.filter(({ kind }) => kind === "sound").length - 1;
  return clauses(
    `${a} shares sound with ${b}: a sample of ${length}`,
    statementsText(best.query),
    change,
    more ? `and ${plural(more, "more passage")}` : "",
  );
}

export const peaksText = ({ peaks, source }: Shared): string =>
  `By sound, not melody: ${plural(peaks!, "peak")} of B’s spectrum over ${secondsText(source)} are in A too.`;
