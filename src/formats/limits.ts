import { InputError } from "../music/errors.ts";
import { barLength, lastOnset, type Piece } from "../music/piece.ts";

const MEGABYTE = 2 ** 20;

/** What Reprise reads at most. Each is many times what a symphony needs. */
export const LIMITS = {
  /** One music file, on disk or once unpacked. */
  fileBytes: 64 * MEGABYTE,
  /** One `.zip` archive on disk, and all that it unpacks to. */
  archiveBytes: 2000 * MEGABYTE,
  unpackedBytes: 16_000 * MEGABYTE,
  /** Of one piece. */
  notes: 1_000_000,
  parts: 1000,
  quarters: 50_000,
  bars: 50_000,
} as const;

const MEASURES: Record<keyof typeof LIMITS, [what: string, unit: string, scale: number]> = {
  fileBytes: ["it is too large", "MB for one music file", MEGABYTE],
  archiveBytes: ["it is too large", "MB for an archive", MEGABYTE],
  unpackedBytes: ["it unpacks to too much", "MB for an archive", MEGABYTE],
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

/** Refuses a piece whose length alone would make the later steps allocate too much. */
export function checkLength(piece: Piece): void {
  const end = lastOnset(piece);
  checkLimit("quarters", end);
  checkLimit("parts", piece.parts.length);
  const barsByMeter = piece.meters.reduce((sum, meter, i) => {
    const until = Math.min(piece.meters[i + 1]?.time ?? end, end);
    return sum + Math.ceil(Math.max(until - meter.time, 0) / barLength(meter));
  }, 0);
  checkLimit("bars", Math.max(barsByMeter, piece.downbeats?.length ?? 0));
}
