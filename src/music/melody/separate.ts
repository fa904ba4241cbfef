/**
 * Tells a tune from its accompaniment inside one part. One network judges each note by its
 * surroundings, and a second follows the likely ones through the whole piece.
 */

import { type ConvolutionalNetwork, loadNetwork } from "../network.ts";
import { type Notes, pickNotes } from "../notes.ts";
import { bestOfChords, DRAFT_INPUTS, describeDraft } from "./draft.ts";
import { louderLine } from "./louder.ts";
import fitted from "./network.table.json" with { type: "json" };
import { poolRepeats } from "./repeats.ts";
import { describeNotes, TEXTURE_INPUTS } from "./texture.ts";
import type { Voice } from "./voice.ts";

/** In log odds. A little under even, since a missed note costs a match more than a stray one. */
const IN_TUNE = -0.15;

let networks: [ConvolutionalNetwork, ConvolutionalNetwork] | undefined;

function likelyNotes(notes: Notes, seconds: number): ArrayLike<number> {
  networks ??= [
    loadNetwork(TEXTURE_INPUTS, fitted.first),
    loadNetwork(DRAFT_INPUTS, fitted.second),
  ];
  const [first, second] = networks;
  const texture = describeNotes(notes, seconds);
  const draft = describeDraft(notes, seconds, texture, first.odds(texture.inputs));
  const odds = poolRepeats(notes, draft, second.odds(draft.inputs));
  return bestOfChords(draft.chord, odds, IN_TUNE).map((entry) => draft.note[entry]!);
}

/** `seconds` is the length of a quarter. The result may have no notes. */
export function separateTune(notes: Notes, seconds: number): Voice {
  const tune = louderLine(notes) ?? likelyNotes(notes, seconds);
  return {
    notes: pickNotes(notes, tune),
    stack: new Uint8Array(tune.length).fill(1),
    kind: "separated",
    layered: false,
  };
}
