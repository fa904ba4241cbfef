// What an analyst reads beside a passage: its times, chords, words and section, and how much it is.
import { countUpTo, mean } from "../../base/arithmetic.ts";
import { EARLY } from "../../music/grid.ts";
import { chordsIn } from "../../music/harmony/chords.ts";
import { tonesOf, triadOf } from "../../music/harmony/symbols.ts";
import { estimateKey, KEY_CONTEXT, type Key } from "../../music/key.ts";
import { lineAt, lineNumberOf } from "../../music/layers.ts";
import { lyricsIn } from "../../music/lyrics.ts";
import { noteRows } from "../../music/notes.ts";
import { keptOf } from "../../music/peaks.ts";
import type { ChordSymbol } from "../../music/piece.ts";
import { secondsAt } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { NotePair, Passage, Place, WorkSpan } from "../explain/passage.ts";
import { melodicIdentity } from "./identity.ts";
import type { Times } from "./overlap.ts";
import { chordAt, chordsAgree } from "./progressions.ts";
import type { PairSide } from "./stretches.ts";

export interface PlaceInFull extends Place {
  readonly fromSeconds: number;
  readonly toSeconds: number;
  /** Those in force under it. The first may have begun earlier. */
  readonly chords: readonly ChordSymbol[];
  /** The file writes none out, so they come from the notes of its accompaniment. */
  readonly chordsEstimated: boolean;
  readonly lyrics: string;
  /** Where the file marks sections: those that it lies in. */
  readonly sections: readonly string[];
}

export interface PassageInFull extends Passage {
  readonly kind: NonNullable<Passage["kind"]>;
  readonly query: PlaceInFull;
  readonly source: PlaceInFull;
  /** Percent melodic identity, of all the notes from its first to its last. Not for a recording. */
  readonly identity?: number;
  /** The notes of both songs that lie in it without a partner. */
  readonly unaligned: number;
  /** The query's, as estimated from its notes in and around the passage, and its chords. */
  readonly key: Key;
  /** Where tunes were aligned from end to end: how often they agree in a run of the longest's notes. */
  readonly runTimes?: number;
  /** Of the aligned notes that have a chord in both songs, the share over the same triad. */
  readonly chordAgreement?: number;
}

const holds = ({ from, to }: Times, onset: number) => onset >= from - 1e-6 && onset < to - 1e-6;

/** A pickup leads into a section, and a held note out of one. Neither counts as lying in another. */
const MARGIN_QUARTERS = 2;

function sectionsOf({ piece: { sections = [] } }: Song, { from, to }: WorkSpan): string[] {
  const margin = Math.min(MARGIN_QUARTERS, (to - from) / 2);
  const within = sections.filter(
    ({ time }, i) =>
      time < to - margin + EARLY && (sections[i + 1]?.time ?? Infinity) > from + margin,
  );
  return [...new Set(within.map(({ name }) => name))];
}

function placeInFull(song: Song, place: Place): PlaceInFull {
  const { piece } = song;
  const timed = <T extends WorkSpan>(span: T) => ({
    ...span,
    fromSeconds: secondsAt(piece, span.from),
    toSeconds: secondsAt(piece, span.to),
  });
  const chords = isRecording(song) ? [] : chordsIn(song, place.from, place.to);
  return {
    ...timed(place),
    repeats: place.repeats.map(timed),
    chords,
    chordsEstimated: chords.length > 0 && !piece.chords,
    lyrics: place.role === "melody" ? lyricsIn(piece, place.from, place.to) : "",
    sections: sectionsOf(song, place),
  };
}

function pitchesIn(song: Song, place: Place): Uint8Array {
  const { onset, pitch } = lineAt(song, place.line).notes;
  return pitch.filter((_, i) => holds(place, onset[i]!));
}

function keyOf(song: Song, place: PlaceInFull, pairs: readonly NotePair[]): Key {
  const around = {
    from: place.from - KEY_CONTEXT,
    to: place.to + KEY_CONTEXT,
  };
  const line = isRecording(song) ? [] : noteRows(lineAt(song, place.line).notes);
  const notes = [
    ...line.filter(([onset]) => holds(around, onset)),
    ...pairs.map(({ query }) => query),
  ];
  return estimateKey([
    ...notes.map(([, length, pitch]) => ({ pitch, length })),
    ...tonesOf(place.chords.flatMap(({ symbol }) => triadOf(symbol) ?? [])),
  ]);
}

/** The most times that the same `length` pitches agree in a row, and in rhythm. */
function runTimesOf(pairs: readonly NotePair[], length: number): number {
  const ends = new Map<string, number[]>();
  for (let first = 0; first + length <= pairs.length; first++) {
    const run = pairs.slice(first, first + length);
    if (!run.every(({ equalPitch, equalRhythm }, k) => equalPitch && (equalRhythm || !k))) continue;
    const pitches = run.map(({ query }) => query[2]).join();
    const before = ends.get(pitches) ?? [];
    if (first >= (before.at(-1) ?? 0)) ends.set(pitches, [...before, first + length]);
  }
  return Math.max(1, ...Array.from(ends.values(), ({ length }) => length));
}

export function passageInFull(ours: Song, theirs: Song, passage: Passage): PassageInFull {
  const { kind = "melody", semitones, pairs } = passage;
  const [query, source] = [placeInFull(ours, passage.query), placeInFull(theirs, passage.source)];
  const pitches = [pitchesIn(ours, query), pitchesIn(theirs, source)] as const;
  // In the recording that was listened to, a pair is a stretch of sound and no note of a line.
  const hasOwnNotes = (song: Song, side: PairSide) => {
    const { onset } = lineAt(song, passage[side].line).notes;
    return !isRecording(song) || pairs.every((pair) => onset.includes(pair[side][0]));
  };
  const counted = pitches.filter((_, k) =>
    k ? hasOwnNotes(theirs, "source") : hasOwnNotes(ours, "query"),
  );
  const unaligned = pairs.length
    ? counted.reduce((sum, { length }) => sum + Math.max(length - pairs.length, 0), 0)
    : 0;
  const placed = { ...passage, kind, query, source, unaligned, key: keyOf(ours, query, pairs) };
  if (isRecording(ours) || isRecording(theirs)) return placed;
  const agreeing = pairs.flatMap(
    (pair) =>
      chordsAgree(
        chordAt(query.chords, pair.query[0]),
        chordAt(source.chords, pair.source[0]),
        semitones,
      ) ?? [],
  );
  return {
    ...placed,
    identity: melodicIdentity(...pitches, semitones),
    ...(passage.wholeTune && { runTimes: runTimesOf(pairs, passage.exactRun) }),
    ...(agreeing.length > 0 && { chordAgreement: mean(agreeing) }),
  };
}

/** The place whose line a song's share is of: one in the melody if there is any, or else the leading one. */
export function measuredPlace(
  passages: readonly Pick<Passage, PairSide | "ignored">[],
  side: PairSide,
): Place | undefined {
  const places = passages.filter(({ ignored }) => !ignored).map((passage) => passage[side]);
  return places.find(({ line }) => line === 0) ?? places[0];
}

/** The share of a recording's peaks that lie in the passages of sound or in their repeats. */
function shareOfSound({ piece }: Song, passages: readonly Passage[], side: PairSide): number {
  const spans = passages.flatMap(({ kind, [side]: at }) =>
    kind === "sound" ? [at, ...at.repeats] : [],
  );
  const { times } = keptOf(piece.recording!.peaks!);
  return mean(Array.from(times, (time) => spans.some((span) => holds(span, time))));
}

/**
 * The share of that line, in notes, that lies in the passages that count or in their repeats. Tunes
 * that were aligned from end to end span all of it however little agrees, so there it is the notes that do.
 */
export function shareOf(song: Song, passages: readonly Passage[], side: PairSide): number {
  if (passages[0]?.kind === "sound") return shareOfSound(song, passages, side);
  const line = measuredPlace(passages, side)?.line;
  if (line === undefined) return 0;
  const all = lineNumberOf(song, { layer: "all", drums: false });
  const counted = passages.filter(
    (passage) => !passage.ignored && [line, all].includes(passage[side].line),
  );
  const { onset } = lineAt(song, line).notes;
  const noteAt = (time: number) => countUpTo(onset, time - 1e-6);
  const shared = new Uint8Array(onset.length);
  for (const { [side]: place, pairs, wholeTune } of counted) {
    for (const { from, to } of [place, ...place.repeats]) {
      const later = noteAt(from) - noteAt(place.from);
      if (!wholeTune) shared.fill(1, noteAt(from), noteAt(to));
      else for (const pair of pairs) if (pair.equalPitch) shared[noteAt(pair[side][0]) + later] = 1;
    }
  }
  return shared.reduce((a, b) => a + b, 0) / shared.length || 0;
}
