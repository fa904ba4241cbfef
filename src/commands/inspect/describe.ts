// The task that describes one work, so that `inspect` can spread over threads.

import { InputError } from "../../base/errors.ts";
import type { Metadata } from "../../catalogue/collection.ts";
import { NO_PARTS } from "../../match/query.ts";
import { whyMoved } from "../../music/barlines/reason.ts";
import { barAt, type Grid } from "../../music/grid.ts";
import type { Line } from "../../music/line.ts";
import { linesOfPart } from "../../music/melody/index.ts";
import { type Notes, noteRows, type Quarters } from "../../music/notes.ts";
import { type Meter, noteCount, type Piece, type Tempo } from "../../music/piece.ts";
import type { Recording } from "../../music/recording.ts";
import type { Work } from "../../sources/load.ts";

/** How many notes, their lowest and highest pitch, and the bars of the first and the last. */
export interface Extent {
  readonly notes: number;
  readonly lowest: number;
  readonly highest: number;
  /** Null in a recording. */
  readonly fromBar: number | null;
  readonly toBar: number | null;
}

export interface InspectedPart extends Extent {
  readonly name: string;
  readonly drums: boolean;
  /** General MIDI program, and MIDI track and channel, from 0. */
  readonly program?: number;
  readonly track?: number;
  readonly channel?: number;
}

export interface InspectedLine extends Extent {
  readonly role: Line["role"];
  /** Numbered from 1, as `--part` takes them. */
  readonly parts: readonly number[];
}

/** What was understood of one work. */
export interface Inspection {
  readonly work: string;
  readonly title: string;
  readonly metadata?: Metadata;
  readonly format: Piece["format"];
  /** All notes, drums too. */
  readonly notes: number;
  readonly parts: readonly InspectedPart[];
  readonly meters: readonly Meter[];
  readonly tempos: readonly Tempo[];
  readonly syllables: number;
  readonly repairs: readonly string[];
  /** Not quantised. */
  readonly melody: readonly (readonly [onset: Quarters, duration: Quarters, pitch: number])[];
  /** Why that melody was chosen. */
  readonly reason: string;
  /** False when no part looks like a tune. */
  readonly tuneful: boolean;
  /** What is matched: the melody, then the other salient lines. */
  readonly lines: readonly InspectedLine[];
  readonly downbeats: readonly Quarters[];
  /** Where the downbeats came from. */
  readonly barlines: Grid["origin"] | "none";
  /** Why they are not the file's own, where the notes overruled those. */
  readonly barlinesReason?: string;
  /** Of a recording, whose times are seconds. */
  readonly recording?: Pick<Recording, "container" | "seconds" | "texture" | "tuning">;
}

export interface Inspected {
  readonly inspection: Inspection;
  /** The real path of the work's file. */
  readonly file: string;
  /** The melody alone, with the work's tempos and meters, when `withMidi` asks for it. */
  readonly midi?: Uint8Array;
  /** The melody and its bars, when `withTune` asks for them. */
  readonly tune?: { readonly notes: Notes; readonly grid: Grid };
}

export async function inspectWork(setup: { part?: string; withMidi: boolean; withTune: boolean }) {
  const { part, withMidi, withTune } = setup;
  const writer = withMidi ? await import("../../formats/midi/write.ts") : undefined;
  return ({ id, file, song, metadata }: Work): Inspected => {
    const { piece, grid } = song;
    const { recording } = piece;
    if (recording && part !== undefined) throw new InputError(NO_PARTS);
    if (recording && withTune)
      throw new InputError("it is a recording, and --images needs written bars");
    const { lines, reason, tuneful } =
      part === undefined ? song.melody : linesOfPart(piece, grid, part);
    const melody = lines[0]!.notes;
    const inspection: Inspection = {
      work: id,
      title: metadata?.title ?? piece.title,
      ...(metadata && { metadata }),
      format: piece.format,
      notes: noteCount(piece.parts),
      parts: piece.parts.map(({ name, notes, drums, program, track, channel }) => ({
        name,
        ...extentOf(notes, grid),
        drums,
        program,
        track,
        channel,
      })),
      meters: piece.meters,
      tempos: piece.tempos,
      syllables: piece.syllables.length,
      repairs: piece.repairs,
      melody: noteRows(melody),
      reason,
      tuneful,
      lines: lines
        .filter(({ notes }) => !recording || notes.length)
        .map(({ role, parts, notes }) => ({
          role,
          parts: parts.map((index) => index + 1),
          ...extentOf(notes, grid),
        })),
      downbeats: recording ? [] : Array.from(grid.downbeats),
      barlines: recording ? "none" : grid.origin,
      barlinesReason: recording ? undefined : whyMoved(piece, grid),
      ...(recording && {
        recording: {
          container: recording.container,
          seconds: recording.seconds,
          texture: recording.texture,
          tuning: recording.tuning,
        },
      }),
    };
    const program = piece.parts[lines[0]!.parts[0]!]?.program;
    const parts = [{ name: "Melody", notes: melody, drums: false, program }];
    const tune = withTune ? { notes: melody, grid } : undefined;
    const midi = melody.length ? writer?.writeMidi({ ...piece, parts }) : undefined;
    return { inspection, file, midi, tune };
  };
}

function extentOf({ length, onset, pitch }: Notes, grid: Grid): Extent {
  let lowest = 127;
  let highest = 0;
  for (let i = 0; i < length; i++) {
    lowest = Math.min(lowest, pitch[i]!);
    highest = Math.max(highest, pitch[i]!);
  }
  if (grid.barless) return { notes: length, lowest, highest, fromBar: null, toBar: null };
  const [fromBar, toBar] = [barAt(grid, onset[0]!), barAt(grid, onset[length - 1]!)];
  return { notes: length, lowest, highest, fromBar, toBar };
}
