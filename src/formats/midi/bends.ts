// A bend that rests on another semitone is a note. Vibrato, scoops and falls are not.
import { allocateNotes, type Notes, pickNotes, type Quarters } from "../../music/notes.ts";
import { checkLimit } from "../limits.ts";

/** A channel's bends, in time order. */
export interface Bends {
  readonly times: ArrayLike<Quarters>;
  readonly semitones: ArrayLike<number>;
}

/** A pitch this near a semitone is on it. */
const IN_TUNE = 0.3;
/** A little under a sixteenth. */
const SHORTEST: Quarters = 0.2;
/** And under a thirty-second, for a step from one semitone straight to another. */
const SHORTEST_STEP: Quarters = 0.1;
/** Where the keys play the tune, a shorter stay is a singer's or a guitarist's ornament. */
const LONGEST_ORNAMENT: Quarters = 0.7;

/** A stay on one semitone. */
interface Stay {
  readonly from: Quarters;
  readonly shift: number;
}

/** Those of a whole channel, with NaN as the shift between them. */
function staysOf({ times, semitones }: Bends): Stay[] {
  const stays: Stay[] = [{ from: -Infinity, shift: 0 }];
  for (let first = 0, end = 1; first < times.length; first = end++) {
    const shift = Math.round(semitones[first]!);
    let rests = false;
    if (Math.abs(semitones[first]! - shift) <= IN_TUNE) {
      while (end < times.length && Math.abs(semitones[end]! - shift) <= IN_TUNE) end++;
      for (let i = first; i < end; i++)
        rests ||= i + 1 === times.length || times[i + 1]! - times[i]! >= SHORTEST;
      // A slow glide enters on one side of a semitone and leaves on the other.
      const crosses =
        first > 0 &&
        end < times.length &&
        (semitones[first - 1]! - shift) * (semitones[end]! - shift) < 0;
      rests ||= end - first < 3 || !crosses;
    }
    const next = rests ? shift : Number.NaN;
    if (!Object.is(next + 0, stays.at(-1)!.shift))
      stays.push({ from: times[first]!, shift: next + 0 });
  }
  return stays;
}

/** Calls `visit` with each note that is heard. `shortest` is the least length of a stay that counts. */
function hear(
  { length, onset, duration }: Notes,
  stays: readonly Stay[],
  shortest: (stay: number) => Quarters,
  visit: (note: number, from: Quarters, to: Quarters, shift: number) => void,
): void {
  let steps = 0;
  for (let i = 0, first = 0; i < length; i++) {
    const end = onset[i]! + duration[i]!;
    let from = onset[i]!;
    let shift: number | undefined;
    while (first + 1 < stays.length && stays[first + 1]!.from <= from) first++;
    for (let at = first; at < stays.length && stays[at]!.from < end; at++) {
      const stay = stays[at]!;
      if (at > first) checkLimit("marks", ++steps);
      if (Number.isNaN(stay.shift) || stay.shift === shift) continue;
      const begins = Math.max(stay.from, onset[i]!);
      const lasts = Math.min(stays[at + 1]?.from ?? end, end) - begins;
      if (lasts < Math.min(shortest(at), 0.75 * duration[i]!)) continue;
      if (shift !== undefined) {
        visit(i, from, begins, shift);
        from = begins;
      }
      shift = stay.shift;
    }
    visit(i, from, end, shift ?? 0);
  }
}

/** The notes that are heard. The same columns where no bend makes a difference. */
export function withBends(notes: Notes, bends: Bends): Notes {
  const stays = staysOf(bends);
  const isGlide = (at: number) => at >= 0 && at < stays.length && Number.isNaN(stays[at]!.shift);
  const finely = (at: number) => (isGlide(at - 1) || isGlide(at + 1) ? SHORTEST : SHORTEST_STEP);
  let [heard, sounding, bent] = [0, 0, 0];
  if (!stays.some(({ shift }) => shift)) return notes;
  hear(notes, stays, finely, (_note, from, to, shift) => {
    heard++;
    sounding += to - from;
    if (shift) bent += to - from;
  });
  if (!bent) return notes;
  // Ornaments leave most keys a note each, and most of the time at the key's own pitch.
  const carriesTune = heard >= 1.2 * notes.length && bent >= 0.35 * sounding;
  checkLimit("notes", heard);
  // Longer stays make fewer notes.
  const all = allocateNotes(heard);
  let length = 0;
  let isInOrder = true;
  hear(notes, stays, carriesTune ? finely : () => LONGEST_ORNAMENT, (note, from, to, shift) => {
    isInOrder &&= !length || from >= all.onset[length - 1]!;
    all.onset[length] = from;
    all.duration[length] = to - from;
    all.pitch[length] = Math.min(Math.max(notes.pitch[note]! + shift, 0), 127);
    all.velocity[length++] = notes.velocity[note]!;
  });
  const order = new Int32Array(length);
  for (let i = 0; i < length; i++) order[i] = i;
  return pickNotes(
    all,
    isInOrder ? order : order.sort((a, b) => all.onset[a]! - all.onset[b]! || a - b),
  );
}
