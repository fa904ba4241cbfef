// Percent melodic identity (Savage et al. 2018; Yuan et al. 2023): two melodies' pitch classes are
// aligned from end to end, rhythm aside, and those that are equal are counted against their mean length.

/** The gaps' costs are the papers'. The other two are what their R library gives letters by default. */
const WORTH = { equal: 8, other: -6.3, gap: -12, gapNote: -6 };
/** The alignment strays by no more notes than this, beyond the difference of the lengths. */
const BAND = 40;
/** Scores are packed with the count of equal notes, which is below this, so that one `max` carries both. */
const COUNTS = 2 ** 16;

const packed = (worth: number) => Math.round(10 * worth) * COUNTS;

/** From 0 to 100, with `theirs` moved up by some semitones. */
export function melodicIdentity(
  ours: ArrayLike<number>,
  theirs: ArrayLike<number>,
  semitones: number,
): number {
  const [n, m] = [ours.length, theirs.length];
  const [equal, other, gap, gapNote] = [
    packed(WORTH.equal) + 1,
    packed(WORTH.other),
    packed(WORTH.gap),
    packed(WORTH.gapNote),
  ];
  const best = Float64Array.from({ length: m + 1 }, (_, j) => j && gap + j * gapNote);
  const down = new Float64Array(m + 1).fill(-Infinity);
  for (let i = 1; i <= n; i++) {
    const from = Math.max(i - BAND - Math.max(n - m, 0), 1);
    const to = Math.min(i + BAND + Math.max(m - n, 0), m);
    let [diagonal, across] = [best[from - 1]!, -Infinity];
    best[from - 1] = from === 1 ? gap + i * gapNote : -Infinity;
    for (let j = from; j <= to; j++) {
      down[j] = Math.max(down[j]!, best[j]! + gap) + gapNote;
      across = Math.max(across, best[j - 1]! + gap) + gapNote;
      const paired = diagonal + ((ours[i - 1]! - theirs[j - 1]! - semitones) % 12 ? other : equal);
      diagonal = best[j]!;
      best[j] = Math.max(paired, down[j]!, across);
    }
    if (to < m) best[to + 1] = -Infinity;
  }
  const count = ((best[m]! % COUNTS) + COUNTS) % COUNTS;
  return Math.round((2000 * count) / (n + m)) / 10;
}

/** The papers put both in one key first. Here that is the key in which they are most alike. */
export const identityInAnyKey = (ours: ArrayLike<number>, theirs: ArrayLike<number>): number =>
  Math.max(
    ...Array.from({ length: 12 }, (_, semitones) => melodicIdentity(ours, theirs, semitones)),
  );
