import { InputError } from "../../base/errors.ts";
import { findTag, hasTag } from "../bytes.ts";
import type { Sequence } from "./sequence.ts";
import { readTrack } from "./track.ts";

export interface Header {
  readonly format: number;
  readonly trackCount: number;
  /** Ticks a quarter note or, with the top bit set, SMPTE frames and ticks a frame. */
  readonly division: number;
  /** Where its last track ends. */
  readonly end: number;
}

export const HEADER_BYTES = 14;
const END_MARK_BYTES = 4;
const MOST_TRACKS = 65_535;
/** Wrappers such as RMID, MacBinary and mail headers are all far shorter. */
const LONGEST_PREFIX = 4096;
/** A wrapper may pad a file to whole blocks, and add a Mac's resource fork or RIFF's tags. */
const LONGEST_SUFFIX = 4096;
export const HEADER_TAG = "MThd\0\0\0\x06";
/** Parquet, Arrow as a file and as a stream, tar, SQLite, HDF5, Avro and NumPy. */
const CONTAINERS = [
  [0, "PAR1"],
  [0, "ARROW1"],
  [0, "\xff\xff\xff\xff"],
  [257, "ustar"],
  [0, "SQLite"],
  [1, "HDF"],
  [0, "Obj\x01"],
  [1, "NUMPY"],
] as const;

const uint16 = (bytes: Uint8Array, at: number): number => (bytes[at]! << 8) | bytes[at + 1]!;
const uint32 = (bytes: Uint8Array, at: number): number =>
  uint16(bytes, at) * 65_536 + uint16(bytes, at + 2);

/** Where the MIDI header begins, or −1. Past the start it needs its length, which prose lacks. */
export function findMidiHeader(bytes: Uint8Array): number {
  if (hasTag(bytes, 0, "MThd")) return 0;
  if (CONTAINERS.some(([at, tag]) => hasTag(bytes, at, tag))) return -1;
  return findTag(bytes, HEADER_TAG, 0, Math.min(bytes.length, LONGEST_PREFIX));
}

const container = (content: string) =>
  new InputError(`it is a container of an unknown kind that holds ${content}; unpack it first`);

/** Whether a whole chunk of any type begins here. */
function isChunk(bytes: Uint8Array, at: number): boolean {
  if (at + 8 > bytes.length || at + 8 + uint32(bytes, at + 4) > bytes.length) return false;
  for (let i = at; i < at + 4; i++) if (bytes[i]! < 32 || bytes[i]! > 126) return false;
  return true;
}

/** Reads every track into the sequence, trusting a stated length only where the file bears it out. */
export function readChunks(bytes: Uint8Array, sequence: Sequence): Header {
  const { repairs, tracks } = sequence;
  const start = findMidiHeader(bytes);
  if (start < 0 || start + HEADER_BYTES > bytes.length) {
    throw new InputError("it is a MIDI file that is cut off inside its header");
  }
  if (start > 0 && !hasTag(bytes, 8, "RMID")) {
    repairs.add(`${start} bytes before the MIDI header were passed over`);
  }
  const header = {
    format: uint16(bytes, start + 8),
    trackCount: uint16(bytes, start + 10),
    division: uint16(bytes, start + 12),
  };

  let at = start + HEADER_BYTES;
  while (at + 8 <= bytes.length && tracks.length < MOST_TRACKS) {
    if (hasTag(bytes, at, "MTrk")) {
      // The tracks of format 2 are played one after another.
      const tick = header.format === 2 ? (tracks.at(-1)?.endTick ?? 0) : 0;
      at = readTrackChunk(bytes, at, sequence, tick);
    } else if (tracks.length >= Math.max(header.trackCount, 1) || hasTag(bytes, at, HEADER_TAG)) {
      break;
    } else if (isChunk(bytes, at)) {
      at += 8 + uint32(bytes, at + 4);
      repairs.add("a chunk of unknown type was passed over");
    } else {
      at = findTag(bytes, "MTrk", at);
      if (at < 0) break;
      repairs.add("stray bytes between tracks were passed over");
    }
  }

  const isWrapped = start > 0 && !hasTag(bytes, 8, "RMID");
  if (isWrapped && findTag(bytes, HEADER_TAG, start + 1) > 0) throw container("several MIDI files");
  if (isWrapped && at > 0 && bytes.length - at > LONGEST_SUFFIX) throw container("MIDI and more");
  if (!tracks.length) throw new InputError("it is a damaged MIDI file: it has no tracks");
  if (tracks.length !== header.trackCount) {
    repairs.add(`its header counts ${header.trackCount} tracks, but it has ${tracks.length}`);
  }
  if (tracks.length < header.trackCount) {
    sequence.partial ??= `it has only ${tracks.length} of its ${header.trackCount} tracks`;
  }
  return { ...header, end: at < 0 ? bytes.length : at };
}

/** Returns where the next chunk should begin. */
function readTrackChunk(bytes: Uint8Array, at: number, sequence: Sequence, tick: number): number {
  const from = at + 8;
  const stated = from + uint32(bytes, at + 4);
  let to = stated;
  const isFollowed = hasTag(bytes, stated, "MTrk") || hasTag(bytes, stated, HEADER_TAG);
  if (stated !== bytes.length && !isFollowed) {
    const nextTrack = findTag(bytes, "MTrk", from);
    to = nextTrack < 0 ? bytes.length : nextTrack;
  }
  const end = readTrack(bytes, from, to, sequence, tick);
  if (end === stated) return end;
  if (end >= 0) {
    sequence.repairs.add("a track's stated length was wrong; it was read to its end mark");
    const swallowed = findTag(bytes, "MTrk", end, to);
    return swallowed < 0 ? to : swallowed;
  }
  const isCut = stated > bytes.length && to === bytes.length;
  if (stated - to > END_MARK_BYTES) sequence.partial = `${isCut ? "it" : "a track"} is cut off`;
  sequence.repairs.add(
    isCut
      ? "the file is cut off; it was read as far as it goes"
      : "a track has no end mark; it was read as far as it goes",
  );
  return to;
}
