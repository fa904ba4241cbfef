// The opening of a generated piece that the model was given, and did not write.
import { InputError } from "../../base/errors.ts";
import { declaredMeter } from "../../music/barlines/trust.ts";
import { between } from "../../music/excerpt.ts";
import { EARLY, type Grid, writtenGrid } from "../../music/grid.ts";
import type { Quarters } from "../../music/notes.ts";
import { silenced } from "../../music/recording.ts";
import { timeAt } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";

export interface Prompt {
  /** So many bars at the start of each generated piece are left out. They are its file's own. */
  readonly promptBars?: number;
  /** The same in seconds, for recordings too. */
  readonly promptSeconds?: number;
}

export function promptIn({ promptBars = 0, promptSeconds = 0 }: Prompt): Required<Prompt> {
  if (promptBars && promptSeconds)
    throw new InputError("choose either --prompt-bars or --prompt-seconds");
  return { promptBars, promptSeconds };
}

/** For a message: "bar 4" or "second 10". */
export const lastOfPrompt = ({ promptBars = 0, promptSeconds }: Prompt): string =>
  promptSeconds ? `second ${promptSeconds}` : `bar ${promptBars}`;

/** A meter that only counts beats, as 1/4 does, gives no bars, so those that were found stand in. */
function endOf({ piece, grid }: Song, { promptBars, promptSeconds }: Prompt): Quarters {
  if (promptSeconds) return timeAt(piece, promptSeconds);
  if (!promptBars) return -Infinity;
  const isOverruled = grid.origin === "notes" && (!piece.meters.length || declaredMeter(piece));
  return (isOverruled ? writtenGrid(piece) : grid).downbeats[promptBars] ?? Infinity;
}

/** How many bars of a grid begin within the prompt. */
export function barsOfPrompt(song: Song, prompt: Prompt, { downbeats }: Grid = song.grid): number {
  const end = endOf(song, prompt);
  const { length } = downbeats.filter((downbeat) => downbeat < end - EARLY);
  return end < Infinity ? length : Math.max(length, prompt.promptBars ?? 0);
}

export function afterPrompt(song: Song, prompt: Prompt): Song {
  const { piece, grid, melody } = song;
  const end = endOf(song, prompt);
  // The audit refuses bars of a recording, once it has read every piece.
  if (end <= 0 || (isRecording(song) && prompt.promptBars)) return { piece, grid, melody };
  const rest = between(song, end, Infinity);
  if (!piece.recording) return rest;
  const recording = silenced(piece.recording, [{ from: 0, to: prompt.promptSeconds! }]);
  return { ...rest, piece: { ...rest.piece, recording } };
}
