import { InputError } from "../../base/errors.ts";
import { noteCount, type Piece } from "../piece.ts";

/** A part as messages call it: `part 3 (Flute)`. */
export function partLabel({ parts }: Piece, index: number): string {
  const name = parts[index]!.name.trim();
  return name ? `part ${index + 1} (${name})` : `part ${index + 1}`;
}

const folded = (name: string): string => name.trim().normalize("NFC").toLowerCase();

/** The index of the part with this number, counted from 1, or this name in any case. It may be one
 * that was taken for drums. */
export function selectPart(piece: Piece, selector: string): number {
  const { parts } = piece;
  const wanted = folded(selector);
  const numbered = /^\d+$/.test(wanted) && parts[Number(wanted) - 1];
  const matches = numbered
    ? [Number(wanted) - 1]
    : [...parts.keys()].filter((i) => wanted && folded(parts[i]!.name) === wanted);
  const list = (indices: number[]) =>
    indices.map((i) => `${partLabel(piece, i)}, ${noteCount([parts[i]!])} notes`).join("; ");
  const pitched = matches.filter((i) => !parts[i]!.drums);
  const named = pitched.length ? pitched : matches;
  if (named.length === 1) return named[0]!;
  throw new InputError(
    named.length
      ? `several parts are named "${selector}"; give a number: ${list(named)}`
      : `it has no part "${selector}"; choose from: ${list([...parts.keys()])}`,
  );
}
