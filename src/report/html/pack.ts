// Songs and passages, cut down to what the views draw.

import { countUpTo } from "../../base/arithmetic.ts";
import type { Hit } from "../../commands/scan.ts";
import type { PassageInFull, PlaceInFull } from "../../match/beside/in-full.ts";
import type { WorkSpan } from "../../match/explain/passage.ts";
import { type Selection, selectionIn } from "../../match/query.ts";
import type { Verdict } from "../../match/verdict.ts";
import { excerpt } from "../../music/excerpt.ts";
import { barAt, type Grid, musicalTime } from "../../music/grid.ts";
import { lineAt } from "../../music/layers.ts";
import { NO_NOTES, type Note, type Notes, notesFrom } from "../../music/notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, lastOnset, pitchedParts } from "../../music/piece.ts";
import { timeAt } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { Work } from "../../sources/load.ts";
import { otherText } from "../metadata.ts";
import { fileName } from "../words.ts";
import { heardPassage } from "./heard-passage.ts";
import type { ShownSelection } from "./model.ts";
import {
  type Named,
  PAIR,
  type PackedNotes,
  type PackedTune,
  type ShownHit,
  type ShownPassage,
  TICKS,
} from "./model.ts";

const ticks = (grid: Grid, time: number) => Math.round(TICKS * musicalTime(grid, time));
const steps = (values: readonly number[]) => values.map((value, i) => value - (values[i - 1] ?? 0));

function packNotes(grid: Grid, { onset, duration, pitch }: Notes): PackedNotes {
  const starts = Array.from(onset, (time) => ticks(grid, time));
  return {
    gaps: steps(starts),
    lengths: starts.map((start, i) => Math.max(1, ticks(grid, onset[i]! + duration[i]!) - start)),
    pitches: [...pitch],
  };
}

/** The ticks at which each bar begins, from the pickup, and at which the last one ends. */
function barlinesOf({ grid, piece }: Song): number[] {
  const starts = Array.from(grid.downbeats, (time) => ticks(grid, time));
  const several = starts.length > 1;
  const firstLength = several ? starts[1]! - starts[0]! : 4 * TICKS;
  const lastLength = several ? starts.at(-1)! - starts.at(-2)! : 4 * TICKS;
  const earliest = Math.min(...piece.parts.map(({ notes }) => notes.onset[0] ?? Infinity));
  const pickup = starts[0]! - ticks(grid, earliest);
  const tail = ticks(grid, lastOnset(piece)) + 1 - starts.at(-1)!;
  const wholeBars = (span: number, bar: number) => bar * Math.max(1, Math.ceil(span / bar));
  return [
    starts[0]! - wholeBars(pickup, firstLength),
    ...starts,
    starts.at(-1)! + wholeBars(tail, lastLength),
  ];
}

/** The tempo half-way through, kept to a range in which a phrase can be followed. */
function tempoOf({ piece, grid }: Song): number {
  const end = Math.max(lastOnset(piece), 1);
  const tempo = piece.tempos.findLast(({ time }) => time <= end / 2) ?? piece.tempos[0];
  const pace = (musicalTime(grid, end) - musicalTime(grid, 0)) / end;
  const perMinute = pace * (tempo?.quartersPerMinute ?? DEFAULT_QUARTERS_PER_MINUTE);
  return Math.round(Math.min(Math.max(perMinute, 40), 240));
}

export function namedOf({ id, song: { piece }, metadata }: Work): Named {
  const title = piece.title.trim();
  // What passes for a MIDI file's title is often a track's name or a sequencer's advertisement.
  const name = metadata?.title || (piece.format !== "midi" && title) || fileName(id);
  const about = [title !== name && title, metadata?.artist, metadata?.year, otherText(metadata)];
  return { work: id, name, about: about.filter(Boolean).join(", "), year: metadata?.year };
}

function packBars(work: Work, lines: (Notes | undefined)[], from = 0, to = Infinity): PackedTune {
  const { song } = work;
  const meter = song.piece.meters.findLast(({ time }) => time <= lastOnset(song.piece) / 2);
  return {
    ...namedOf(work),
    quartersPerMinute: tempoOf(song),
    compound: meter?.unit === 8 && meter.beats % 3 === 0,
    written: song.piece.format !== "midi" || undefined,
    barsFrom: song.grid.origin === "file" ? undefined : song.grid.origin,
    firstBar: from,
    barlines: steps(barlinesOf(song).slice(from, to + 2)),
    lines: lines.map((notes) => (notes ? packNotes(song.grid, notes) : null)),
  };
}

/** A work's melody, and those of its other lines that `places` lie in. */
export function packTune(work: Work, places: readonly { line: number }[] = []): PackedTune {
  const { recording } = work.song.piece;
  if (recording) {
    const { seconds, texture, tuning } = recording;
    return {
      ...namedOf(work),
      quartersPerMinute: 60,
      compound: false,
      firstBar: 1,
      barlines: [0, Math.ceil(TICKS * seconds)],
      lines: [packNotes(work.song.grid, work.song.melody.lines[0]!.notes)],
      recording: { seconds, texture, tuning, frames: [], clips: [] },
    };
  }
  const used = new Set([0, ...places.map(({ line }) => line)]);
  const { piece, grid } = work.song;
  return {
    ...packBars(
      work,
      Array.from({ length: Math.max(...used) + 1 }, (_, line) =>
        used.has(line) ? lineAt(work.song, line).notes : undefined,
      ),
    ),
    syllables: piece.lyrics?.[0]?.map(({ time, text }) => [ticks(grid, time), text]),
  };
}

/** Some bars of a work, with some parts as one line. A doubled note is there once. */
export function packClip(
  work: Work,
  fromBar: number,
  toBar: number,
  parts: readonly { notes: Notes }[] = pitchedParts(work.song.piece),
): PackedTune {
  const { grid } = work.song;
  const first = Math.min(fromBar, grid.downbeats.length);
  const rows = new Map<string, Note>();
  for (const { notes } of parts) {
    for (const [i, onset] of notes.onset.entries()) {
      const bar = barAt(grid, onset);
      if (bar < first || bar > toBar) continue;
      rows.set(`${ticks(grid, onset)} ${notes.pitch[i]}`, [
        onset,
        notes.duration[i]!,
        notes.pitch[i]!,
      ]);
    }
  }
  return packBars(work, [notesFrom([...rows.values()])], first, toBar);
}

const OPENING_BARS = 8;
const NO_LINE = {
  lines: [{ notes: NO_NOTES, role: "melody", parts: [] }],
  reason: "",
  tuneful: false,
} as const;

/** The first bars in which a work's melody sounds, or the first of its drums. Of a recording there is only its length. */
export function packOpening(work: Work): PackedTune {
  const { song } = work;
  if (isRecording(song)) return packTune({ ...work, song: { ...song, melody: NO_LINE } });
  if (!song.melody.lines.length) return packClip(work, 0, OPENING_BARS, song.piece.parts);
  const first = barAt(song.grid, song.melody.lines[0]!.notes.onset[0]!);
  const bars = [first, first + OPENING_BARS - 1] as const;
  return packBars(work, [excerpt(song, bars).melody.lines[0]!.notes], ...bars);
}

/** A span in musical time. */
export const packSpan = <T extends WorkSpan>({ grid }: Song, span: T): T => ({
  ...span,
  from: ticks(grid, span.from) / TICKS,
  to: ticks(grid, span.to) / TICKS,
});

function packPassage(query: Song, source: Song, passage: PassageInFull): ShownPassage {
  const place = (song: Song, at: PlaceInFull): PlaceInFull => ({
    ...packSpan(song, at),
    chords: at.chords.map(({ time, symbol }) => ({ time: ticks(song.grid, time) / TICKS, symbol })),
    repeats: at.repeats.map((span) => packSpan(song, span)),
  });
  const indices = (song: Song, side: "query" | "source") => {
    const { onset } = lineAt(song, passage[side].line).notes;
    return steps(passage.pairs.map((pair) => countUpTo(onset, pair[side][0]) - 1));
  };
  const placed = {
    ...passage,
    query: place(query, passage.query),
    source: place(source, passage.source),
  };
  if (isRecording(query) || isRecording(source)) {
    const pairs = { query: [], source: [], traits: [] };
    const heard = passage.kind === "sound" ? undefined : heardPassage(query, source, passage);
    return { ...placed, pairs, heard };
  }
  return {
    ...placed,
    pairs: {
      query: indices(query, "query"),
      source: indices(source, "source"),
      traits: passage.pairs.map(
        ({ equalPitch, equalRhythm, telling }) =>
          (equalPitch ? PAIR.equalPitch : 0) |
          (equalRhythm ? PAIR.equalRhythm : 0) |
          (telling ? PAIR.telling : 0),
      ),
    },
  };
}

/** Both works must have the lines that were matched. */
export const packAligned = (
  query: Work,
  source: Work,
  passages: readonly PassageInFull[],
): Pick<ShownHit, "tune" | "passages"> => ({
  tune: packTune(
    source,
    passages.map((passage) => passage.source),
  ),
  passages: passages.map((passage) => packPassage(query.song, source.song, passage)),
});

export function packHit(query: Work, source: Work, hit: Verdict & Partial<Hit>): ShownHit {
  const { score, expect, level, passages, share, words, sharesSound } = hit;
  return {
    ...packAligned(query, source, passages),
    score,
    expect,
    expectIsBound: hit.expectIsBound,
    level,
    identical: hit.identical,
    metadata: hit.metadata,
    content: hit.content,
    earlierFile: hit.earlierFile,
    decision: hit.decision,
    note: hit.note,
    lapsed: hit.lapsed,
    share,
    words,
    sharesSound,
  };
}

export function packSelection({ piece, grid }: Song, selection: Selection = {}): ShownSelection {
  const [from, to] =
    selection.time?.map((seconds) => musicalTime(grid, timeAt(piece, seconds))) ?? [];
  return { ...selectionIn(selection), stretch: selection.time && { from: from!, to: to! } };
}
