import type { Metadata } from "../../catalogue/collection.ts";
import { hasTune, kindOfWork } from "../../match/methods.ts";
import { type Sketch, sketchOf } from "../../match/same-song/sketch.ts";
import { barAt } from "../../music/grid.ts";
import type { Line } from "../../music/line.ts";
import type { Stretch } from "../../music/piece.ts";
import { secondsAt } from "../../music/seconds.ts";
import { isRecording } from "../../music/song.ts";
import { type Figure, finderOf } from "../../search/figure.ts";
import type { Work } from "../../sources/load.ts";

/** A work that has the figure, and the first place where: in its melody, if that has it. */
export interface FigureHit {
  readonly work: string;
  readonly metadata?: Metadata;
  /** The onsets of its first and last notes or chords, and their bars. */
  readonly from: number;
  readonly to: number;
  readonly fromBar: number;
  readonly toBar: number;
  readonly fromSeconds: number;
  /** Where it lies across a repeat or a jump, so that `to` may come before `from`: the stretches that it is played in. */
  readonly played?: Stretch[];
  /** The pattern minus the work. */
  readonly semitones: number;
  /** How often the work has it. */
  readonly times: number;
  /** For notes: which of the work's lines, 0 being the melody, and what that is. */
  readonly line?: number;
  readonly role?: Line["role"];
  /** For chords: the work writes none out, so they come from its notes. */
  readonly chordsEstimated?: boolean;
  /** Versions of one song have the same number. */
  readonly song: number;
}

export interface WorkSearched {
  readonly year?: number;
  /** False for a recording, and for a work without chords where chords are sought. */
  readonly isSearchable: boolean;
  /** Its id, if it is a recording in which a tune is heard. */
  readonly unwritten?: string;
  /** It was read whole and has no tune. */
  readonly isTuneless: boolean;
  readonly hit?: Omit<FigureHit, "song">;
  /** Which of the figures the hit is of. */
  readonly figure?: number;
  readonly sketch?: Sketch;
}

/** The task that looks in a work for the first that it has of some figures, which are all of notes or all of chords. */
export function findInWork(figures: readonly Figure[]) {
  const finders = figures.map(finderOf);
  return ({ id, metadata, song }: Work): WorkSearched => {
    const kind = kindOfWork(song);
    const isTuneless = !hasTune(kind) && (isRecording(song) || "pitches" in figures[0]!);
    const all = finders.map((find) => (isRecording(song) || isTuneless ? null : find(song)));
    const figure = Math.max(all.findIndex(Boolean), 0);
    const found = all[figure];
    const unwritten = kind === "recording" ? id : undefined;
    const searched = { year: metadata?.year, isSearchable: found !== null, unwritten, isTuneless };
    if (!found) return searched;
    const { first, last, semitones, times, line, played } = found;
    const { grid, melody, piece } = song;
    const hit = {
      work: id,
      metadata,
      from: first,
      to: last,
      fromBar: barAt(grid, first),
      toBar: barAt(grid, last),
      fromSeconds: secondsAt(piece, first),
      ...(played && { played }),
      semitones,
      times,
      ...(line
        ? { line: melody.lines.indexOf(line), role: line.role }
        : { chordsEstimated: !piece.chords }),
    };
    return { ...searched, hit, figure, sketch: sketchOf(song) };
  };
}
