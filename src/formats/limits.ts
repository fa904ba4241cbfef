import { InputError } from "../base/errors.ts";
import { barLength, lastOnset, noteCount, type Piece } from "../music/piece.ts";

const MEGABYTE = 2 ** 20;

/** What Reprise reads at most. Each is many times what a symphony needs. */
export const LIMITS = {
  /** One music file, on disk or once unpacked. */
  fileBytes: 64 * MEGABYTE,
  /** A recording in an archive, which is held whole: a quarter of an hour of a 24-bit master. */
  soundBytes: 256 * MEGABYTE,
  /** All that an archive unpacks to, unless that is within `MOST_PACKING` times its size. */
  unpackedBytes: 16_000 * MEGABYTE,
  /** The files and rows of one archive or table, with those of the archives in it. */
  members: 10_000_000,
  /** Archives and gzipped files around a container. */
  depth: 5,
  /** A row of a text table, and the cells or JSON values in it, of which a list or an object is 8. */
  rowBytes: 64 * MEGABYTE,
  values: 10_000_000,
  /** A page of Parquet, or a record batch of Arrow. */
  batchBytes: 1024 * MEGABYTE,
  /** Of all the pieces in a file, such as a tunebook. */
  filePieces: 100_000,
  fileNotes: 10_000_000,
  fileBars: 2_000_000,
  /** Of one piece. */
  notes: 1_000_000,
  parts: 1000,
  quarters: 50_000,
  bars: 50_000,
  /** Syllables, barlines, and changes of tempo, meter, sound or volume. */
  marks: 2_000_000,
} as const;

const MEASURES: Record<keyof typeof LIMITS, [what: string, unit: string, scale: number]> = {
  fileBytes: ["it is too large", "MB for one music file", MEGABYTE],
  soundBytes: ["it is too large to hear without unpacking it", "MB", MEGABYTE],
  unpackedBytes: ["it unpacks to too much", "MB, or 100 times the archive's size", MEGABYTE],
  members: ["it holds too many files or rows", "in an archive or a table", 1],
  depth: ["it lies inside too many archives", "around it", 1],
  rowBytes: ["a row is too long", "MB", MEGABYTE],
  values: ["it has too many cells or values", "in a row", 1],
  batchBytes: ["it was written in too large batches", "MB for one batch of rows", MEGABYTE],
  filePieces: ["it holds too many pieces", "in one file", 1],
  fileNotes: ["it has too many notes", "in one file", 1],
  fileBars: ["it has too many bars", "in one file", 1],
  marks: ["it has too many syllables and changes of tempo, meter or sound", "in a piece", 1],
  notes: ["it has too many notes", "in a piece", 1],
  parts: ["it has too many parts", "in a piece", 1],
  quarters: ["it is too long", "quarter notes", 1],
  bars: ["it has too many bars", "in a piece", 1],
};

/** Refuses an amount past its limit. */
export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[limit]) return;
  const [what, unit, scale] = MEASURES[limit];
  throw new InputError(
    `${what}: the limit is ${(LIMITS[limit] / scale).toLocaleString("en")} ${unit}`,
  );
}

/** The limit of a file that is held in memory. */
export const limitFor = (format?: string): keyof typeof LIMITS =>
  format === "audio" ? "soundBytes" : "fileBytes";

/** Real sets pack to a tenth of their size, or to a fiftieth as XML or JSON. */
const MOST_PACKING = 100;

export function checkUnpacked(unpacked: number, packed: number): void {
  if (unpacked > MOST_PACKING * packed) checkLimit("unpackedBytes", unpacked);
}

/** Its bars by whichever count is the largest: as printed, by its meters, or in common time. */
function barsIn(piece: Piece): number {
  const end = lastOnset(piece);
  checkLimit("quarters", end);
  const byMeter = piece.meters.reduce((sum, meter, i) => {
    const until = Math.min(piece.meters[i + 1]?.time ?? end, end);
    return sum + Math.ceil(Math.max(until - meter.time, 0) / barLength(meter));
  }, 0);
  return Math.max(byMeter, piece.downbeats?.length ?? 0, end / 4);
}

/**
 * A file's pieces, refused as soon as they would make the later steps allocate too much. A few
 * bytes can ask for any number of empty bars.
 */
export async function withinLimits(
  pieces: Iterable<Piece> | AsyncIterable<Piece>,
): Promise<Piece[]> {
  const checked: Piece[] = [];
  let notes = 0;
  let bars = 0;
  for await (const piece of pieces) {
    const itsBars = barsIn(piece);
    checkLimit("bars", itsBars);
    notes += noteCount(piece.parts);
    bars += itsBars;
    checkLimit("fileNotes", notes);
    checkLimit("fileBars", bars);
    checkLimit("filePieces", checked.push(piece));
  }
  return checked;
}
