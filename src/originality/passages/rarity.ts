// Whether a shared passage is a copy, or a figure that any music might have.

/** A piece's passages with the works that share any. It is plain data, and of a bounded size. */
export interface Sightings<T extends Weighed> {
  /** The weightiest. Of equals, the one nearest its key, and then the first. */
  best?: T;
  /** Of the weightiest few, in falling order. */
  evidence: number[];
}

export interface Weighed {
  readonly evidence: number;
  readonly semitones: number;
  readonly drums: boolean;
  /** The share of the piece's notes that it has. */
  readonly share: number;
}

const MOST_KEPT = 100;

/** Adds what later works gave. */
export function addSightings<T extends Weighed>(
  into: Sightings<T>,
  { best, evidence }: Sightings<T>,
): void {
  if (!best || best.evidence <= (into.evidence[MOST_KEPT - 1] ?? 0)) return;
  const lead = into.best
    ? best.evidence - into.best.evidence || Math.abs(into.best.semitones) - Math.abs(best.semitones)
    : 1;
  if (lead > 0) into.best = best;
  into.evidence = [...into.evidence, ...evidence].sort((a, b) => b - a).slice(0, MOST_KEPT);
}

/** A passage with this share of a piece's notes is the whole piece. */
export const THROUGHOUT = 0.85;

/**
 * The evidence that a copy needs when one work alone has it; the share of it at which another work
 * has it too; and what each e-fold of such works adds. Drum patterns are few, so theirs is more. A
 * piece that is one work's from end to end, however plain, needs little.
 */
const NEEDED = {
  pitched: { evidence: 17, rival: 0.6, growth: 0.3 },
  drums: { evidence: 23, rival: 0.6, growth: 0.3 },
  throughout: { evidence: 7, rival: 0.9, growth: 0.5 },
};
/** Among more works than these, chance reaches further: each e-fold of them adds this share. */
const SIZE = { works: 300, growth: 0.08 };

/** How many works hold most of the best passage, or one as weighty. */
export const rivalsOf = ({ evidence }: Sightings<Weighed>, rival = NEEDED.pitched.rival): number =>
  evidence.filter((each) => each >= rival * evidence[0]!).length;

/** The best passage, if it is long enough for how many of the `works` have its like. */
export function copyIn<T extends Weighed>(sightings: Sightings<T>, works: number): T | undefined {
  const { best } = sightings;
  if (!best) return undefined;
  const forSize = 1 + SIZE.growth * Math.log(Math.max(works / SIZE.works, 1));
  const meets = ({ evidence, rival, growth }: typeof NEEDED.pitched) =>
    best.evidence >= evidence * forSize * (1 + growth * Math.log(rivalsOf(sightings, rival)));
  const isCopy =
    meets(NEEDED[best.drums ? "drums" : "pitched"]) ||
    (best.share >= THROUGHOUT && meets(NEEDED.throughout));
  return isCopy ? best : undefined;
}
