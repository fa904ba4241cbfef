// Where a score is broken into systems, so that each fits the page.
import { STEPS } from "./rhythm.ts";
import type { Placed, Stave } from "./staves.ts";

/** The score as one system at its tightest, in pixels. */
export interface Measured {
  /** Where each note begins, with its syllable. What lies before the first is repeated in each system. */
  readonly lefts: ReadonlyMap<Placed, number>;
  readonly right: number;
}

/** In pixels: what a quarter note should get beyond the least, so that spacing can show the rhythm. */
const AIR = 16;
/** A system that fills half of its room costs a quarter, and one that overflows more than any break. */
const COST = {
  withinOneBar: 0.15,
  withinAllBars: 1.2,
  withinBeat: 0.6,
  throughNote: 0.6,
  overflow: 100,
};

/** Of a break before this step. There is none inside a triplet. */
function breakCost(staves: readonly Stave[], step: number): number {
  const sounding = staves.flatMap(({ notes }) =>
    notes.filter(({ from, to }) => from <= step && step < to),
  );
  const cut = sounding.filter(({ from, opensBar }) => from < step || !opensBar);
  if (cut.some(({ triplet, from, onBeat }) => triplet !== undefined && (from < step || !onBeat)))
    return Infinity;
  if (!cut.length) return 0;
  return (
    (cut.length < sounding.length ? COST.withinOneBar : COST.withinAllBars) +
    (cut.some(({ from, onBeat }) => from === step && !onBeat) ? COST.withinBeat : 0) +
    (cut.some(({ from }) => from < step) ? COST.throughNote : 0)
  );
}

/** The steps at which systems begin, after the first: at barlines, or within a bar that is too wide. */
export function systemBreaks(
  staves: readonly Stave[],
  { lefts, right }: Measured,
  room: number,
): number[] {
  const notes = staves.flatMap((stave) => stave.notes).sort((a, b) => a.from - b.from);
  const leftAt = (step: number) =>
    Math.min(
      ...staves.map(({ notes }) => lefts.get(notes.find(({ from }) => from >= step)!) ?? right),
    );
  const onsets = new Set(notes.map(({ from }) => from));
  const places = [...onsets].map((step) => ({
    step,
    x: leftAt(step),
    cost: breakCost(staves, step),
  }));
  places.push({ step: Math.max(...notes.map(({ to }) => to)), x: right, cost: 0 });
  const margin = places[0]!.x;

  // For each place, the cheapest way to end a system there.
  const best = [{ cost: 0, starts: [] as number[] }];
  for (const end of places.slice(1)) {
    const ways = best.map(({ cost, starts }, i) => {
      const start = places[i]!;
      const least = margin + end.x - start.x;
      const wanted = least + (AIR * (end.step - start.step)) / STEPS;
      const overflow = least > room ? (COST.overflow * least) / room : 0;
      return { cost: cost + (wanted / room - 1) ** 2 + overflow + end.cost, starts, start };
    });
    const { cost, starts, start } = ways.reduce((a, b) => (b.cost < a.cost ? b : a));
    best.push({ cost, starts: [...starts, start.step] });
  }
  return best.at(-1)!.starts.slice(1);
}
