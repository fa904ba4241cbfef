// How much an overlay says. Each agreeing peak has a worth, which a small network gives: little for one
// that recurs all through both recordings, as a drum machine's does, or that agrees only roughly.
import { dot, logSum, median } from "../../base/arithmetic.ts";
import { Perceptron } from "../../base/perceptron.ts";
import table from "./evidence.table.json" with { type: "json" };
import { changeOf, gainAt, keptIn, mapped, type Overlay, PRECISION, reversed } from "./overlay.ts";
import { statementsOf } from "./repeats.ts";
import { closenessOf, type Sound } from "./sound.ts";

/** What is known of an agreeing peak. */
export const PEAK_INPUTS = [
  "lateness",
  "mistuning",
  "levelError",
  "rank",
  "otherRank",
  "pitch",
  "earlierAtPitch",
  "earlierAtTime",
  "ownAtPitch",
  "otherAtPitch",
  "neighboursAgreeing",
  "shareAgreeing",
  "shareOfStatements",
  "statements",
  "otherDensity",
] as const;

/** What is known of an overlay besides. The chance of a longer pair is left to `chance.ts`. */
export const TERMS = [
  "seconds",
  "agreeing",
  "agreeingReversed",
  "wholeSemitones",
  "unchanged",
  "resampled",
  "apart",
] as const;

export interface PeakEvidence {
  /** A row of `PEAK_INPUTS` for each agreeing peak of either recording. */
  readonly rows: readonly (readonly number[])[];
  readonly terms: readonly number[];
}

/** The most that is weighed of an overlay: its best seconds, and its clearest statements. */
const MOST = { seconds: 12, statements: 6 };
/** Peaks of one pitch are counted within so many seconds, and those of one time within so many. */
const NEARBY = { pitch: 6, time: 0.04 };
const NEIGHBOURS = 6;

/** The seconds of an overlay in which most peaks agree. */
function bestOf(one: Sound, other: Sound, overlay: Overlay): Overlay {
  if (overlay.to - overlay.from <= MOST.seconds) return overlay;
  const { times } = one.kept;
  const [first, end] = keptIn(one, overlay.from, overlay.to);
  const gains = new Float32Array(end);
  let best = { ...overlay, gain: -Infinity };
  for (let i = first, low = first, gain = 0; i < end; i++) {
    gains[i] = gainAt(one, i, other, overlay);
    for (gain += gains[i]!; times[low]! < times[i]! - MOST.seconds; ) gain -= gains[low++]!;
    if (gain > best.gain) best = { ...overlay, from: times[low]!, to: times[i]!, gain };
  }
  return best;
}

function countAt(sound: Sound, time: number, pitch: number): number {
  let count = 0;
  for (const peak of sound.around(pitch))
    count += +(Math.abs(sound.all.times[peak]! - time) < NEARBY.pitch);
  return count;
}

/** A kept peak, where it agrees most closely, and in how many statements it agrees at all. */
interface Agreement {
  readonly peak: number;
  partner: number;
  late: number;
  sharp: number;
  statements: number;
}

function agreementsOf(
  one: Sound,
  other: Sound,
  statements: readonly Overlay[],
  first: number,
  end: number,
) {
  const agreements: Agreement[] = [];
  for (let peak = first; peak < end; peak++) {
    const best = { peak, partner: -1, late: 0, sharp: 0, statements: 0 };
    for (const statement of statements) {
      const [time, pitch] = [
        mapped(statement, one.kept.times[peak]!),
        one.kept.pitches[peak]! + statement.semitones,
      ];
      const partner = other.nearest(time, pitch);
      if (partner < 0) continue;
      const [late, sharp] = [other.all.times[partner]! - time, other.all.pitches[partner]! - pitch];
      if (!best.statements++ || closenessOf(late, sharp) > closenessOf(best.late, best.sharp))
        Object.assign(best, { partner, late, sharp });
    }
    if (best.statements) agreements.push(best);
  }
  return agreements;
}

function rowsOf(one: Sound, other: Sound, overlay: Overlay) {
  const statements = statementsOf(one, other, overlay, MOST.statements);
  const [first, end] = keptIn(one, overlay.from, overlay.to);
  const agreements = agreementsOf(one, other, statements, first, end);
  const { times, pitches, levels, ranks } = one.kept;
  const louder = agreements.map(({ peak, partner }) => other.all.levels[partner]! - levels[peak]!);
  const usual = median(louder) ?? 0;
  const share = agreements.length / (end - first + 10);
  const rows = agreements.map(({ peak, partner, late, sharp, statements: heard }, k) => {
    let [atPitch, atTime, neighbours] = [0, 0, 0];
    for (let j = 0; j < agreements.length && agreements[j]!.peak <= peak + NEIGHBOURS; j++) {
      const earlier = agreements[j]!.peak;
      if (earlier >= peak - NEIGHBOURS) neighbours++;
      if (j >= k) continue;
      if (Math.abs(pitches[earlier]! - pitches[peak]!) < 0.15) atPitch++;
      if (times[peak]! - times[earlier]! < NEARBY.time) atTime++;
    }
    return [
      Math.log(2 + 1000 * Math.abs(late)),
      Math.log(1 + 100 * Math.abs(sharp)),
      Math.log1p(Math.abs(louder[k]! - usual)),
      ranks[peak]! / 10,
      Math.sqrt(other.all.ranks[partner]!),
      pitches[peak]! / 12,
      Math.log1p(atPitch),
      Math.log1p(atTime),
      Math.log1p((countAt(one, times[peak]!, pitches[peak]!) * one.kept.density) / one.all.density),
      Math.log1p(
        (countAt(other, other.all.times[partner]!, other.all.pitches[partner]!) *
          other.kept.density) /
          other.all.density,
      ),
      neighbours / NEIGHBOURS,
      share,
      heard / statements.length,
      Math.log(statements.length),
      other.all.density / other.kept.density,
    ];
  });
  return { rows, share };
}

export function evidenceOf(query: Sound, source: Sound, whole: Overlay): PeakEvidence {
  const overlay = bestOf(source, query, whole);
  const [forward, backward] = [
    rowsOf(source, query, overlay),
    rowsOf(query, source, reversed(overlay)),
  ];
  const { semitones } = overlay;
  const change = changeOf(overlay);
  return {
    rows: [...forward.rows, ...backward.rows],
    terms: [
      Math.log1p(overlay.to - overlay.from),
      forward.share,
      backward.share,
      +(Math.abs(semitones - Math.round(semitones)) < PRECISION.semitones),
      +(change === "none"),
      +(change === "speed"),
      +(change === "apart"),
    ],
  };
}

export interface EvidenceModel {
  readonly worth: Perceptron;
  readonly weights: ArrayLike<number>;
}

let fitted: EvidenceModel | undefined;

/** The log of the peaks' worth, plus the weighted terms. */
export function weigh({ rows, terms }: PeakEvidence, model?: EvidenceModel): number {
  model ??= fitted ??= { worth: new Perceptron(table.worth, PEAK_INPUTS), weights: table.weights };
  let worth = 0;
  for (const row of rows) worth += logSum(model.worth.run(row)[0]!, 0);
  return Math.log1p(worth) + dot(terms, model.weights);
}
