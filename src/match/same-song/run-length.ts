// A long line holds most short runs of notes by chance, so the runs that identify it must be longer.

const LONGER = { pastNotes: 500, stepsADoubling: 3 };

/** The steps to add to a run that is looked for in a line of so many notes. */
export const furtherSteps = (notes: number): number =>
  Math.floor(LONGER.stepsADoubling * Math.max(Math.log2(notes / LONGER.pastNotes), 0));
