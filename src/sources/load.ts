// Reads the works of one entry.

import { InputError } from "../base/errors.ts";
import type { Barlines, Loading, Skipped } from "../base/run.ts";
import { joinId } from "../base/work-id.ts";
import type { Metadata } from "../catalogue/collection.ts";
import { descriptionOf, metadataOf, ownMetadata, type Statement } from "../catalogue/metadata.ts";
import { hasOtherAnalysis } from "../catalogue/versions.ts";
import { reasonFor } from "../files/disk-errors.ts";
import { sha256OfSource } from "../files/hash.ts";
import { type ByteSource, inMemory } from "../formats/archive.ts";
import { HEAD_BYTES } from "../formats/bytes.ts";
import { piecesIn } from "../formats/index.ts";
import { isSound } from "../formats/sound.ts";
import { type Piece, pitchedParts } from "../music/piece.ts";
import { analyse, analyseAgain, chordChart, drumTrack, type Song } from "../music/song.ts";
import { beatsOf, bytesOf, styleOf } from "./bytes.ts";
import { isStray } from "./clutter.ts";
import type { Entry } from "./entry.ts";
import { namesInPath } from "./path-names.ts";

export interface Work {
  readonly id: string;
  /** The real path of its file, which the tunes of a tunebook share. */
  readonly file: string;
  readonly song: Song;
  readonly metadata?: Metadata;
  /** Of its file, if it comes from a catalogue or was loaded with `hashed`. */
  readonly sha256?: string;
  /** It comes from a catalogue. */
  readonly isStored?: true;
  /** What another catalogue's sheets have said of its file's music. */
  readonly statements?: readonly Statement[];
  /** Where its sound can be read again, if it is a recording that a report asked for. */
  readonly entry?: Entry;
}

export interface Loaded<T> {
  readonly works: T[];
  readonly skipped: Skipped[];
}

/** A stored song is analysed again if another analysis made it, or other barlines are asked for. */
async function loadStored(stored: NonNullable<Entry["stored"]>, barlines: Barlines = "auto") {
  const { unpackSong } = await import("../catalogue/record.ts");
  const stands = stored.barlines === barlines && !hasOtherAnalysis(stored);
  return stored.works.map(({ id, file, record, own, statements }): Work => {
    const song = unpackSong(record);
    // Format 1 did not label works with what their files say.
    const metadata = metadataOf({ own: stands ? own : ownMetadata(song.piece), statements });
    return {
      id,
      file,
      sha256: stored.sha256,
      isStored: true,
      song: stands ? song : analyseAgain(song, barlines),
      ...(metadata && { metadata }),
    };
  });
}

/** A fault of the program on one file is that file's reason too, so that it costs a batch no more. */
function whySkipped(error: unknown): string {
  if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall)
    return reasonFor(error);
  if (process.env.REPRISE_DEBUG) throw error;
  return `Reprise failed on it: ${(error as Error).message} (set REPRISE_DEBUG=1 to see where)`;
}

/** A row knows best. A path comes next for MIDI, whose own title is often a track's name. */
function described(pieces: Piece[], { member, described }: Entry): Piece[] {
  const { title, artist } = (member && namesInPath(member)) || {};
  if (!artist && !described) return pieces;
  return pieces.map((piece) => {
    const isOwn = piece.format !== "midi" && piece.title;
    const named = { ...piece, ...(artist && !piece.artist && { artist }), ...described };
    if (pieces.length > 1) return { ...named, title: piece.title || named.title };
    return { ...named, title: described?.title ?? (isOwn || title || piece.title) };
  });
}

type OnBytes = (content: ByteSource) => void;

/** Why a command that needs written bars skips a recording. */
const IS_RECORDING =
  "it is a recording, and this command needs written bars; inspect --melody-out writes its melody as MIDI";

async function piecesOf(entry: Entry, recordings = false, onBytes?: OnBytes): Promise<Piece[]> {
  const bytes = await bytesOf(entry, true);
  if (!(await isSound(bytes.subarray(0, HEAD_BYTES), entry.id))) {
    onBytes?.(inMemory(bytes));
    return piecesIn(bytes, { name: entry.id, style: () => styleOf(entry) });
  }
  if (!recordings) throw new InputError(IS_RECORDING);
  return [await (await import("./recordings.ts")).hearEntry(entry, bytes, onBytes)];
}

async function holds(song: Song, record: Uint8Array): Promise<boolean> {
  const { packSong } = await import("../catalogue/record.ts");
  return (await import("./same-music.ts")).isSameMusic(packSong(song), record);
}

const readInPart = ({ id, song: { piece } }: Work): Skipped[] =>
  piece.partial ? [{ work: id, reason: piece.partial, partial: true }] : [];

/** Why a piece that was read gives no work. */
function leftOut(work: string, piece: Piece, error: unknown): Skipped {
  const reason = whySkipped(error);
  if (pitchedParts(piece).length) return { work, reason };
  return piece.partial ? { work, reason: piece.partial } : { work, reason, tuneless: true };
}

/** An entry's works, and the reason for each that cannot be read, or only in part. */
export async function loadEntry(
  entry: Entry,
  { barlines, drumsAlone, chordsAlone, recordings, hashed }: Loading = {},
  onBytes?: OnBytes,
): Promise<Loaded<Work>> {
  if (entry.stored?.format === "audio" && !recordings)
    return { works: [], skipped: [{ work: entry.id, reason: IS_RECORDING }] };
  if (entry.stored) {
    const works = await loadStored(entry.stored, barlines);
    return { works, skipped: works.flatMap(readInPart) };
  }
  if (entry.partial)
    return { works: [], skipped: [{ work: entry.id, reason: entry.fault!, partial: true }] };
  const works: Work[] = [];
  const skipped: Skipped[] = [];
  try {
    let sha256: string | undefined;
    const hash: OnBytes = (content) => {
      sha256 = sha256OfSource(content);
    };
    const pieces = described(await piecesOf(entry, recordings, hashed ? hash : onBytes), entry);
    const beatAnnotation = await beatsOf(entry);
    const wanted = entry.pieces ? new Set(entry.pieces) : pieces.map((_, i) => i + 1);
    for (const number of wanted) {
      const piece = pieces[number - 1];
      const id = piece && pieces.length === 1 ? entry.id : joinId(entry.id, number);
      try {
        if (!piece) skipped.push({ work: id, reason: `the file holds only ${pieces.length}` });
        else {
          const song =
            (chordsAlone && chordChart(piece)) ||
            (drumsAlone && drumTrack(piece)) ||
            analyse(piece, { barlines, beatAnnotation });
          const own = ownMetadata(piece);
          const known = descriptionOf(id.slice(entry.id.length), own, entry.metadata);
          const statements =
            !known?.record || (await holds(song, known.record)) ? known?.statements : undefined;
          const metadata = metadataOf({ own, statements });
          works.push({
            id,
            file: entry.file,
            sha256,
            song,
            ...(metadata && { metadata, statements }),
          });
        }
      } catch (error) {
        skipped.push(leftOut(id, piece!, error));
      }
    }
  } catch (error) {
    if (!isStray(error, entry)) skipped.push({ work: entry.id, reason: whySkipped(error) });
  }
  return { works, skipped: [...skipped, ...works.flatMap(readInPart)] };
}

/** Loads entries, and puts each work through `reduce`. */
export function eachWork<T>(
  reduce: (work: Work) => T | Promise<T>,
  loading: Loading,
  onBytes?: OnBytes,
) {
  return async (entry: Entry): Promise<Loaded<T>> => {
    const { works, skipped } = await loadEntry(entry, loading, onBytes);
    const results: T[] = [];
    for (const work of works) {
      try {
        results.push(await reduce(work));
      } catch (error) {
        skipped.push({ work: work.id, reason: reasonFor(error) });
      }
    }
    return { works: results, skipped };
  };
}
