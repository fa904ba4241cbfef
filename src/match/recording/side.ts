// One work of a pair with a recording.
import { isRecording, type Song } from "../../music/song.ts";
import type { Query } from "../method.ts";
import { type Tune, tuneOf } from "../prepare/tune.ts";
import { Listener } from "./listener.ts";

export interface PairedWork {
  readonly song: Song;
  readonly tune: Tune;
  /** Of a recording. */
  readonly listener?: Listener;
}

export function sideOf(song: Query): PairedWork {
  const recording = isRecording(song) ? song.piece.recording : undefined;
  return { song, tune: tuneOf(song), listener: recording && new Listener(recording) };
}

/** One work's tune, looked for in the other's sound. */
export interface Direction {
  readonly sound: PairedWork;
  readonly listener: Listener;
  readonly melody: PairedWork;
}

export type PairKind = "voice" | "mix" | "voices" | "mixes" | "voiceInMix";

/**
 * A score is looked for in a recording, and a voice's notes in a mix. Two of a kind are each looked
 * for in the other, the source in the query first. A work without a tune is like no other.
 */
export function directionsOf(
  query: PairedWork,
  source: PairedWork,
): { kind: PairKind; directions: Direction[] } {
  const within = (sound: PairedWork, melody: PairedWork) => ({
    sound,
    listener: sound.listener!,
    melody,
  });
  const [ours, theirs] = [query, source].map(({ listener }) => listener?.recording.texture);
  const [forth, back] = [within(query, source), within(source, query)];
  if (!query.tune.pitch.length || !source.tune.pitch.length) return { kind: "mix", directions: [] };
  if (ours === theirs)
    return { kind: ours === "voice" ? "voices" : "mixes", directions: [forth, back] };
  if (ours && theirs) return { kind: "voiceInMix", directions: [ours === "mix" ? forth : back] };
  return {
    kind: (ours ?? theirs) === "voice" ? "voice" : "mix",
    directions: [ours ? forth : back],
  };
}
