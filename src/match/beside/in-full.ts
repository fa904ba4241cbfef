// What an analyst reads beside a passage: its times, chords, words and section, and how much it is.
import { mean } from "../../base/arithmetic.ts";
import { EARLY } from "../../music/grid.ts";
import { chordsIn } from "../../music/harmony/chords.ts";
import { lineAt } from "../../music/layers.ts";
import { lyricsIn } from "../../music/lyrics.ts";
import type { ChordSymbol } from "../../music/piece.ts";
import { secondsAt } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { Passage, Place, WorkSpan } from "../explain/passage.ts";
import { melodicIdentity } from "./identity.ts";
import { chordAt, chordsAgree } from "./progressions.ts";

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
  /** Of the aligned notes that have a chord in both songs, the share over the same triad. */
  readonly chordAgreement?: number;
}

const holds = ({ from, to }: WorkSpan, onset: number) => onset >= from - 1e-6 && onset < to - 1e-6;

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

export function passageInFull(ours: Song, theirs: Song, passage: Passage): PassageInFull {
  const { kind = "melody", semitones, pairs } = passage;
  const [query, source] = [placeInFull(ours, passage.query), placeInFull(theirs, passage.source)];
  if (isRecording(ours) || isRecording(theirs)) return { ...passage, kind, query, source };
  const agreeing = pairs.flatMap(
    (pair) =>
      chordsAgree(
        chordAt(query.chords, pair.query[0]),
        chordAt(source.chords, pair.source[0]),
        semitones,
      ) ?? [],
  );
  return {
    ...passage,
    kind,
    query,
    source,
    identity: melodicIdentity(pitchesIn(ours, query), pitchesIn(theirs, source), semitones),
    ...(agreeing.length > 0 && { chordAgreement: mean(agreeing) }),
  };
}

/** The share of a song's melody, in notes, that lies in the passages that count or in their repeats. */
export function shareOf(
  { melody }: Song,
  passages: readonly Passage[],
  side: "query" | "source",
): number {
  const spans = passages
    .filter(({ ignored }) => !ignored)
    .flatMap((each) => [each[side], ...each[side].repeats]);
  const onsets = melody.lines.find(({ notes }) => notes.length)?.notes.onset ?? [];
  return mean(Array.from(onsets, (onset) => spans.some((span) => holds(span, onset)))) || 0;
}
