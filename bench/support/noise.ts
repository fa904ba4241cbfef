// Noise that passes for original music: random notes, and order-1 Markov chains fitted to real songs.
import { groupBy } from "../../src/base/group.ts";
import { pick, type Random, randomIndex } from "../../src/base/random.ts";
import { type Bars, barNote, setAt, setsFrom } from "../../src/originality/bars.ts";

/** A note, so many twelfths of a quarter after the one before. */
type Step = readonly [gap: number, pitch: number];
/** Begins a piece, and then gives its notes one by one. */
export type Player = (random: Random) => () => Step;

const BAR = 48;

function stepsOf(bars: Bars): Step[] {
  const notes = [...bars.numbers].flatMap((bar, i) =>
    Array.from(
      setAt(bars, i).filter((note) => note >> 7 < BAR),
      (note) => [bar * BAR + (note >> 7), note & 127],
    ),
  );
  return notes.slice(1).map(([time, pitch], i) => [Math.min(time! - notes[i]![0]!, BAR), pitch!]);
}

function chainOf<State extends number | Step>(runs: readonly State[][]) {
  const pairs = runs.flatMap((run) => run.slice(1).map((next, i) => [run[i]!, next] as const));
  const after = groupBy(pairs, ([state]) => String(state));
  return (random: Random) => {
    let [state] = pick(pairs, random);
    return () => {
      [, state] = pick(after.get(String(state)) ?? pairs, random);
      return state;
    };
  };
}

/** Moved to the key in which most of its notes are white. */
function onWhiteKeys(run: Step[]): Step[] {
  const white = (shift: number) =>
    run.filter(([, pitch]) => [0, 2, 4, 5, 7, 9, 11].includes((pitch + shift) % 12)).length;
  const [shift] = Array.from({ length: 12 }, (_, i) => i - 6).sort((a, b) => white(b) - white(a));
  return run.map(([gap, pitch]) => [gap, pitch + shift!]);
}

export function noiseLike(songs: readonly Bars[]): Record<string, Player> {
  const runs = songs.map(stepsOf);
  const gaps = chainOf(runs.map((run) => run.map(([gap]) => gap)));
  const pitches = chainOf(runs.map((run) => run.map(([, pitch]) => pitch)));
  const leaps = chainOf(runs.map((run) => run.slice(1).map(([, pitch], i) => pitch - run[i]![1])));
  return {
    "random notes": (random) => () => [pick([3, 6, 12], random), 48 + randomIndex(random, 36)],
    "random eighths of one scale": (random) => () => [
      6,
      pick([60, 62, 64, 65, 67, 69, 71], random),
    ],
    "chains of pitches and of gaps"(random) {
      const [gap, pitch] = [gaps(random), pitches(random)];
      return () => [gap(), pitch()];
    },
    "chains of intervals and of gaps"(random) {
      const [gap, leap] = [gaps(random), leaps(random)];
      let height = 24;
      return () => {
        height = (height + leap() + 144) % 48;
        return [gap(), 42 + height];
      };
    },
    "a chain of notes": chainOf(runs),
    "a chain of notes in one key": chainOf(runs.map(onWhiteKeys)),
  };
}

/** A piece of so many bars of 4/4. */
export function played(player: Player, length: number, random: Random): Bars {
  const next = player(random);
  const sets = Array.from({ length }, () => new Set<number>());
  for (let [time, pitch] = next(); time < length * BAR; ) {
    sets[Math.floor(time / BAR)]!.add(barNote(time % BAR, pitch));
    const [gap, following] = next();
    [time, pitch] = [time + gap, following];
  }
  const numbers = Int32Array.from(sets.keys()).filter((bar) => sets[bar]!.size);
  return { ...setsFrom([...numbers].map((bar) => Int32Array.from(sets[bar]!).sort())), numbers };
}
