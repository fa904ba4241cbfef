import { mean } from "../../base/arithmetic.ts";
import type { Recording } from "../../music/recording.ts";
import { bestAttempt } from "./attempts.ts";
import { decoys } from "./decoys.ts";
import { evidenceOf, type PitchEvidence } from "./evidence.ts";
import { isWholeSong, type Profile, profileOf, sweep } from "./sweep.ts";

/** How well unrelated tunes fit a recording: most of them, and the best quarter. */
export interface Baseline {
  readonly usual: number;
  readonly high: number;
}

/** The sweep makes do with one decoy in so many. */
const SWEPT_DECOYS = 3;

/** A recording, as that in which a tune is looked for. Each of its forms is worked out when it is first needed. */
export class Listener {
  readonly recording: Recording;
  #profile?: Profile;
  #coarse?: Profile;
  #evidence?: PitchEvidence;
  #baseline?: Baseline;
  #roughBaseline?: number;

  constructor(recording: Recording) {
    this.recording = recording;
  }

  get profile(): Profile {
    this.#profile ??= profileOf(this.recording);
    return this.#profile;
  }

  get coarse(): Profile {
    this.#coarse ??= isWholeSong(this.recording)
      ? profileOf(this.recording, "coarse")
      : this.profile;
    return this.#coarse;
  }

  get evidence(): PitchEvidence {
    this.#evidence ??= evidenceOf(this.recording);
    return this.#evidence;
  }

  get baseline(): Baseline {
    if (!this.#baseline) {
      // The best is left out, since it may be the very tune.
      const [, ...scores] = decoys()
        .map((tune) => bestAttempt(this, tune, "oneKey").score)
        .sort((a, b) => b - a);
      this.#baseline = { usual: mean(scores), high: mean(scores.slice(0, scores.length / 4)) };
    }
    return this.#baseline;
  }

  get roughBaseline(): number {
    this.#roughBaseline ??= mean(
      decoys().flatMap((tune, i) => (i % SWEPT_DECOYS ? [] : sweep(this.profile, tune.steps))),
    );
    return this.#roughBaseline;
  }
}
