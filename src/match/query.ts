// What a user asks to have matched: a work, perhaps only some bars or one part.

import { InputError } from "../base/errors.ts";
import { type BarRange, excerpt, excerptInSeconds } from "../music/excerpt.ts";
import { linesOfPart } from "../music/melody/index.ts";
import { silenced } from "../music/recording.ts";
import type { TimeRange } from "../music/seconds.ts";
import { isRecording, type Song } from "../music/song.ts";
import type { Query } from "./method.ts";

/** A song, and what results and messages call it. */
export interface NamedSong {
  readonly id: string;
  readonly song: Song;
}

export interface Selection {
  /** Only these bars of the query. */
  readonly bars?: BarRange;
  /** Only these seconds of it, in place of bars. */
  readonly time?: TimeRange;
  /** Only this part of the query: its number from 1, or its name. */
  readonly part?: string;
}

export const isNarrowed = ({ bars, time, part }: Selection): boolean =>
  (bars ?? time ?? part) !== undefined;

/** The selection among some options, and nothing else of them. */
export const selectionIn = ({ bars, time, part }: Selection): Selection => ({ bars, time, part });

export interface Notices {
  /** Something that the user should know, though the run goes on. */
  readonly onNotice?: (message: string) => void;
}

function ofRecording({ id, song }: NamedSong, selection: Selection, options: Notices): Query {
  if (selection.bars)
    throw new InputError(
      "it is a recording, which has no bars to choose from; --time chooses seconds",
    );
  if (selection.part !== undefined) throw new InputError(NO_PARTS);
  if (!song.melody.tuneful) options.onNotice?.(`No tune is heard in ${id}: ${song.melody.reason}.`);
  if (!selection.time) return song;
  const [from, to] = selection.time;
  const some = excerptInSeconds(song, selection.time);
  const recording = silenced(song.piece.recording!, [
    { from: 0, to: from },
    { from: to, to: Infinity },
  ]);
  return { ...some, piece: { ...some.piece, recording }, whole: song };
}

export const NO_PARTS = "it is a recording, which has no parts to choose from";

export function select({ id, song }: NamedSong, selection: Selection, options: Notices): Query {
  const { bars, time, part } = selection;
  try {
    if (bars && time) throw new InputError("choose either its bars or its times");
    if (isRecording(song)) return ofRecording({ id, song }, selection, options);
    const { piece, grid } = song;
    const melody = part === undefined ? song.melody : linesOfPart(piece, grid, part);
    if (!melody.tuneful && melody.lines.length) {
      options.onNotice?.(
        `No part of ${id} looks like a tune. If its voice was an audio track, the melody is not being checked.`,
      );
    }
    const whole = { piece, grid, melody };
    const cut = bars ? excerpt(whole, bars) : time && excerptInSeconds(whole, time);
    const some = cut ? { ...cut, whole } : whole;
    return part === undefined ? some : { ...some, onlyPart: melody.lines[0]!.parts[0] };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${id}: ${error.message}`) : error;
  }
}
