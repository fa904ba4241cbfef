import type { Metadata } from "../catalogue/collection.ts";

/** A sheet's other columns, as in "Publisher: Acme; ISWC: T-000". */
export const otherText = ({ other = {} }: Metadata = {}): string =>
  Object.entries(other)
    .map(([name, value]) => `${name}: ${value}`)
    .join("; ");

/** A work's id, with its title, artist and year, and with `inFull` all else that is known of it. */
export function workText(work: string, metadata: Metadata = {}, inFull = false): string {
  const main = [metadata.title, metadata.artist, metadata.year].filter(Boolean).join(", ");
  const known = [main, inFull && otherText(metadata)].filter(Boolean).join("; ");
  return known ? `${work} (${known})` : work;
}
