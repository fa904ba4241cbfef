// Which keys and stretches of a tune the exact alignment tries: those that the sweep points to.
import { mean } from "../../base/arithmetic.ts";
import type { Recording } from "../../music/recording.ts";
import type { Evidence } from "./evidence.ts";
import { type Attempt, follow } from "./follow.ts";
import { type Peak, type Profile, peaksOf } from "./sweep.ts";
import { REST, type Tune } from "./tune.ts";

/** So many of the sweep's keys are tried, if they score within so much of its best. */
const KEYS = { most: 2, within: 2 };
/** How far an attempt reaches from the sweep's peak: in lengths of the recording, and in steps. */
const BEFORE = { lengths: 1.5, steps: 128 };
const AFTER = { lengths: 0.5, steps: 64 };
/** A mix is searched in each octave that puts the tune's mean pitch between these. */
const REGISTER = { low: 50, high: 81 };

function attemptAt({ seconds }: Tune, { step, key }: Peak, length: number): Attempt {
  let [from, to] = [step, step + 1];
  for (let left = BEFORE.lengths * length; from > 0 && left > 0 && step - from < BEFORE.steps; ) {
    left -= seconds[--from]!;
  }
  for (
    let left = AFTER.lengths * length;
    to < seconds.length && left > 0 && to - step < AFTER.steps;
  ) {
    left -= seconds[to++]!;
  }
  return { from, to, key };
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
  readonly evidence: Evidence;
}

function attemptsFor({ profile, recording }: Prepared, tune: Tune, keys = KEYS.most): Attempt[] {
  const peaks = peaksOf(profile, tune.steps);
  const attempts: Attempt[] = [];
  for (const peak of peaks) {
    if (attempts.length === keys || peak.score < peaks[0]!.score - KEYS.within) break;
    // A voice's attempt drifts over the neighbouring keys anyway.
    const covers = ({ key, from, to }: Attempt) =>
      Math.abs(((key - peak.key + 18) % 12) - 6) < 1 && peak.step >= from && peak.step < to;
    if (!attempts.some(covers)) attempts.push(attemptAt(tune, peak, recording.seconds));
  }
  return profile.kind === "voice" ? attempts : attempts.flatMap((each) => inEachOctave(tune, each));
}

export function bestAttempt(
  listener: Prepared,
  tune: Tune,
  keys?: number,
): Attempt & { score: number } {
  return attemptsFor(listener, tune, keys).reduce<Attempt & { score: number }>(
    (best, attempt) => {
      const { score } = follow(listener.evidence, tune, attempt);
      return score > best.score ? { ...attempt, score } : best;
    },
    { from: 0, to: 0, key: 0, score: 0 },
  );
}
