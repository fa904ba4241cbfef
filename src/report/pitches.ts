const PITCH_CLASSES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

/** Such as "Bb3". */
export const pitchName = (pitch: number): string =>
  `${PITCH_CLASSES[pitch % 12]}${Math.floor(pitch / 12) - 1}`;

const MOST_NAMED = 40;

export const pitchNames = (pitches: readonly number[]): string =>
  pitches.slice(0, MOST_NAMED).map(pitchName).join(" ") + (pitches.length > MOST_NAMED ? " …" : "");
