// Which keys and stretches of a tune the exact alignment tries: those that the sweep points to.
import { mean } from "../../base/arithmetic.ts";
import type { Recording } from "../../music/recording.ts";
import { REST, type Tune } from "../prepare/tune.ts";
import type { PitchEvidence } from "./evidence.ts";
import { type Attempt, follow } from "./follow.ts";
import { type Peak, type Profile, peaksOf } from "./sweep.ts";

/**
 * How many of the sweep's keys are tried; how far an attempt reaches before and after the sweep's peak,
 * in lengths of the recording; and how many semitones a voice may drift.
 */
const EFFORTS = {
  full: { keys: 2, before: 1.5, after: 0.5, drift: Infinity },
  oneKey: { keys: 1, before: 1.5, after: 0.5, drift: Infinity },
  quick: { keys: 1, before: 1.25, after: 0.15, drift: 0.5 },
};
export type Effort = keyof typeof EFFORTS;

/** A key is tried if it scores within so much of the best. */
const WITHIN = 2;
const MOST_STEPS = { before: 128, after: 64 };
/** A mix is searched in each octave that puts the tune's mean pitch between these. */
const REGISTER = { low: 50, high: 81 };

function attemptAt(
  { seconds }: Tune,
  { step, key }: Peak,
  length: number,
  effort: Effort,
): Attempt {
  const { before, after, drift } = EFFORTS[effort];
  const first = Math.max(step - MOST_STEPS.before, 0);
  const end = Math.min(step + MOST_STEPS.after, seconds.length);
  let [from, to] = [step, step + 1];
  for (let left = before * length; from > first && left > 0; ) left -= seconds[--from]!;
  for (let left = after * length; to < end && left > 0; ) left -= seconds[to++]!;
  return { from, to, key, drift };
}

function inEachOctave({ pitch }: Tune, attempt: Attempt): Attempt[] {
  const middle = mean(pitch.slice(attempt.from, attempt.to).filter((each) => each !== REST));
  const lowest = attempt.key + 12 * Math.ceil((REGISTER.low - middle - attempt.key) / 12);
  return [0, 12, 24].flatMap((up) =>
    middle + lowest + up < REGISTER.high ? { ...attempt, key: lowest + up } : [],
  );
}

interface Prepared {
  readonly recording: Recording;
  readonly profile: Profile;
  readonly evidence: PitchEvidence;
}

function attemptsFor({ profile, recording }: Prepared, tune: Tune, effort: Effort): Attempt[] {
  const peaks = peaksOf(profile, tune.steps);
  const attempts: Attempt[] = [];
  for (const peak of peaks) {
    if (attempts.length === EFFORTS[effort].keys || peak.score < peaks[0]!.score - WITHIN) break;
    // A voice's attempt drifts over the neighbouring keys anyway.
    const covers = ({ key, from, to }: Attempt) =>
      Math.abs(((key - peak.key + 18) % 12) - 6) < 1 && peak.step >= from && peak.step < to;
    if (!attempts.some(covers)) attempts.push(attemptAt(tune, peak, recording.seconds, effort));
  }
  return profile.kind === "voice" ? attempts : attempts.flatMap((each) => inEachOctave(tune, each));
}

export function bestAttempt(
  listener: Prepared,
  tune: Tune,
  effort: Effort = "full",
): Attempt & { score: number } {
  return attemptsFor(listener, tune, effort).reduce<Attempt & { score: number }>(
    (best, attempt) => {
      const { score } = follow(listener.evidence, tune, attempt);
      return score > best.score ? { ...attempt, score } : best;
    },
    { from: 0, to: 0, key: 0, drift: 0, score: 0 },
  );
}
