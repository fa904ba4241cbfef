import { notesFrom } from "../../src/music/notes.ts";

const SEMITONES = { C: 0, D: 2, E: 4, F: 5, G: 7, A: 9, B: 11 };

/**
 * Note rows from text such as "C4 D4:0.5 Eb4 r:2 C4+E4+G4:1/3". A length, in quarters, holds until
 * the next one is given; "r" is a rest, "+" joins a chord and "|" is only for the reader.
 */
export function rows(text, { start = 0, semitones = 0, stretch = 1 } = {}) {
  const result = [];
  let time = start;
  let length = 1;
  for (const token of text.split(/[\s|]+/).filter(Boolean)) {
    const [names, given] = token.split(":");
    if (given) length = given.split("/").reduce((a, b) => a / b) * 1;
    for (const name of names === "r" ? [] : names.split("+")) {
      const [, letter, accidental, octave] = name.match(/^([A-G])([#b]?)(\d)$/);
      const pitch = 12 * (+octave + 1) + SEMITONES[letter] + ({ "#": 1, b: -1 }[accidental] ?? 0);
      result.push([time, length * stretch, pitch + semitones]);
    }
    time += length * stretch;
  }
  return result;
}

/** A piece in 4/4 from `{ partName: text or rows }`. A part named "drums" is unpitched. */
export function piece(parts, overrides = {}) {
  return {
    format: "midi",
    title: "",
    parts: Object.entries(parts).map(([name, notes]) => ({
      name,
      notes: notesFrom(typeof notes === "string" ? rows(notes) : notes),
      drums: name === "drums",
    })),
    meters: [{ time: 0, beats: 4, unit: 4 }],
    tempos: [],
    syllables: [],
    repairs: [],
    ...overrides,
  };
}
