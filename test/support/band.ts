import { rows } from "./tunes.ts";

/** "Auld Lang Syne", traditional: 16 bars of 4/4 after a bar that ends in the pickup. */
export const AULD_LANG_SYNE = `r:3 C4:1 | F4:1.5 E4:0.5 F4:1 A4 | G4:1.5 F4:0.5 G4:1 A4:0.5 G4 |
  F4:1.5 F4:0.5 A4:1 C5 | D5:2 r:1 D5 | C5:1.5 A4:0.5 A4:1 F4 | G4:1.5 F4:0.5 G4:1 A4:0.5 G4 |
  F4:1.5 D4:0.5 D4:1 C4 | F4:2 r:1 D5 | C5:1.5 A4:0.5 A4:1 F4 | G4:1.5 F4:0.5 G4:1 D5 |
  C5:1.5 A4:0.5 A4:1 C5 | D5:2 r:1 D5 | C5:1.5 A4:0.5 A4:1 F4 | G4:1.5 F4:0.5 G4:1 A4:0.5 G4 |
  F4:1.5 D4:0.5 D4:1 C4 | F4:3`;

const [F, C, Bb] = [
  [53, 57, 60],
  [48, 52, 55],
  [46, 50, 53],
];
const HARMONY = [F, F, C, F, Bb, F, C, Bb, F, F, C, F, Bb, F, C, Bb, F];

/** Each bar's triad as a figure: `steps` lists the chord tones struck, `length` quarters apart. */
function figure(steps, length, semitones = 0) {
  return HARMONY.flatMap((triad, bar) =>
    Array.from({ length: 4 / length }, (_, i) =>
      steps[i % steps.length].map((tone) => [
        4 * bar + i * length,
        length,
        triad[tone] + semitones,
      ]),
    ).flat(),
  );
}

/** Note rows for the parts of a band that plays it. */
export const band = {
  tune: rows(AULD_LANG_SYNE),
  pad: figure([[0, 1, 2]], 4, 24),
  strum: figure([[0, 1, 2]], 0.5, 12),
  arpeggio: figure([[0], [1], [2], [1]], 0.25, 24),
  alberti: figure([[0], [2], [1], [2]], 0.5, -12),
  oomPah: [...figure([[0], []], 1, -12), ...figure([[], [0, 1, 2]], 1, 0)],
  bass: figure([[0], [0], [2], [1]], 1, -12),
};

export const transposed = (notes, semitones) =>
  notes.map(([onset, duration, pitch]) => [onset, duration, pitch + semitones]);

export const between = (notes, from, to) => notes.filter(([onset]) => onset >= from && onset < to);
