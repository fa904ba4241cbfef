// Made-up accompaniments that belong to nobody: a bar's pattern, moved through a common run of chords.
// Real sets hold too few of them for a fit to learn that two songs can share one, note for note.
import { pick, type Random, randomIndex } from "../../src/base/random.ts";
import { type Note, notesFrom } from "../../src/music/notes.ts";
import type { Part } from "../../src/music/piece.ts";

type Chord = readonly [root: number, third: number];
/** The notes of one bar, from time 0 and in semitones above the key note. */
type Pattern = (chord: Chord, next: Chord) => [onset: number, pitch: number][];

const DIATONIC: Chord[] = [
  [0, 4],
  [0, 4],
  [5, 4],
  [-5, 4],
  [-3, 3],
  [2, 3],
];
const BLUES = [
  [0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 0],
  [0, 5, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7],
  [0, 0, 0, 0, 5, 5, 0, 0, 7, 7, 0, 0],
];
const SCALES = [
  [0, 2, 4, 5, 7, 9, 11],
  [0, 2, 3, 5, 7, 8, 10],
  [0, 3, 5, 6, 7, 10],
  [0, 2, 4, 6, 8, 10],
];
const EIGHTHS = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5];
/** In quarters, and in eighths that are even, swung and dotted. */
const PULSES = [
  [0, 1, 2, 3],
  ...[0, 1 / 3, 1 / 2].map((late) => EIGHTHS.map((at) => at + (at % 1) * late)),
];

const several = <T>(length: number, make: (i: number) => T) =>
  Array.from({ length }, (_, i) => make(i));
const rhythmOf = (random: Random, share: number) => EIGHTHS.filter((at) => !at || random() < share);
const pulseOrRhythm = (random: Random) =>
  random() < 0.7 ? pick(PULSES, random) : rhythmOf(random, 0.4);

/** A voicing that stays within an octave above its lowest note, or moves with the root. */
function voicer(random: Random): (chord: Chord) => number[] {
  const [lowest, seventh] = [random() < 0.5 && randomIndex(random, 12), random() < 0.25];
  const overRoot = random() < 0.4;
  return ([root, third]) => {
    const tones = [0, third, 7, ...(seventh ? [10] : [])].map((tone) => root + tone);
    const placed =
      lowest === false ? tones : tones.map((tone) => lowest + ((tone - lowest + 24) % 12));
    return [...(overRoot ? [root - 12] : []), ...placed.sort((a, b) => a - b)];
  };
}

/** A boogie or a walk: up and down the chord, its sixth and seventh, perhaps leading to the next root. */
function bass(random: Random): Pattern {
  const [pulse, leads] = [pulseOrRhythm(random), random() < 0.4];
  const held = pulse.length === EIGHTHS.length && random() < 0.4 ? 2 : 1;
  const figures = several(pick([1, 1, 2, 3], random), () => {
    let [at, way] = [0, 1];
    return several(pulse.length / held, (i) => {
      if (i && random() < 0.25) way = -way;
      if (i) at = Math.abs(Math.min(at + way * pick([1, 1, 1, 2], random), 5));
      return at;
    });
  });
  let bar = 0;
  return ([root, third], [next]) => {
    const figure = figures[bar++ % figures.length]!;
    const tones = [0, third, 7, 9, 10, 12];
    return pulse.map((onset, i) => [
      onset,
      leads && next !== root && i === pulse.length - 1
        ? next - 1
        : root + tones[figure[Math.floor(i / held)]!]!,
    ]);
  };
}

const PATTERNS: Record<string, (random: Random) => Pattern> = {
  bass,
  /** No two bars need be alike: the root, two notes of its scale, and a step into the next root. */
  "walking bass"(random) {
    const pulse = pick(PULSES, random);
    return ([root, third], [next]) =>
      pulse.map((onset, i) => {
        if (i === pulse.length - 1) return [onset, next + pick([-1, 1, 2, 7], random)];
        return [onset, root + (i && pick([2, third, third, 5, 7, 7, 9, 10, 12], random))];
      });
  },
  "broken chords"(random) {
    const [voiced, period] = [voicer(random), pick([4, 8], random)];
    const order = several(period, (i) => i && 1 + randomIndex(random, 4));
    const rhythm = pulseOrRhythm(random);
    return (chord) => {
      const tones = [...voiced(chord), ...voiced(chord).map((tone) => tone + 12)];
      return rhythm.map((onset, i) => [onset, tones[order[i % period]!]!]);
    };
  },
  "struck chords"(random) {
    const [voiced, rhythm] = [voicer(random), rhythmOf(random, pick([0, 0.3, 0.6, 1], random))];
    return (chord) =>
      rhythm.flatMap((at) => voiced(chord).map((tone): [number, number] => [at, tone]));
  },
  scale(random) {
    const [scale, pulse] = [pick(SCALES, random), pick(PULSES, random)];
    const top = pick([4, scale.length, 2 * scale.length], random);
    let count = 0;
    return () =>
      pulse.map((onset) => {
        const degree = top - Math.abs((count++ % (2 * top)) - top);
        return [onset, scale[degree % scale.length]! + 12 * Math.floor(degree / scale.length)];
      });
  },
  drums(random) {
    const hits = (onsets: number[], sound: number) =>
      onsets.map((onset): [number, number] => [onset, sound]);
    const beat = [
      ...hits(rhythmOf(random, 0.3), 36),
      ...hits([1, 3], 38),
      ...hits(pick(PULSES, random), pick([42, 51], random)),
    ];
    return () => beat;
  },
};

/** The same figure each time that it is played, by another hand and in another key. */
export function stockFigure(random: Random): { kind: string; play(): Part } {
  const kind = pick([...Object.keys(PATTERNS), "bass", "struck chords"], random);
  const [pattern, isBass] = [PATTERNS[kind]!(random), kind.endsWith("bass")];
  const loop =
    random() < (isBass ? 0.6 : 0.15)
      ? pick(BLUES, random).map((root): Chord => [root, 4])
      : several(pick([2, 4, 4], random), () => pick(DIATONIC, random));
  const bars = several(pick([4, 6, 8, 12, 16, 24], random), (bar) =>
    pattern(loop[bar % loop.length]!, loop[(bar + 1) % loop.length]!),
  );
  const drums = kind === "drums";
  const register = isBass ? pick([33, 33, 43], random) : pick([48, 60], random);
  const play = (): Part => {
    const [key, looseness] = [
      drums ? 0 : register + randomIndex(random, 7),
      pick([0, 0, 0.05], random),
    ];
    const rows = bars.flatMap((notes, bar) =>
      notes.map(
        ([onset, pitch]): Note => [4 * bar + onset + looseness * random(), 0.4, key + pitch],
      ),
    );
    return { name: "", drums, notes: notesFrom(rows) };
  };
  return { kind, play };
}
