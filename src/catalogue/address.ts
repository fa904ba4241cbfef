// A work of a catalogue as a SOURCE: the catalogue's path and then the work's id, or any end of it,
// as in `songs.reprise/demos/book.abc#3`.
import { existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import { isCatalogue } from "./folder.ts";

export const addressOf = (catalogue: string, id: string): string =>
  `${catalogue.replace(/[\\/]+$/, "")}${/^[\\/]/.test(id) ? "" : sep}${id}`;

/** The catalogue that a missing path leads into, and the rest of the path. */
export function splitAddress(path: string): { catalogue: string; name: string } | undefined {
  let above = path;
  while (!existsSync(above) && dirname(above) !== above) above = dirname(above);
  if (above === path || above === "." || !isCatalogue(above)) return undefined;
  return { catalogue: above, name: path.slice(above.length) };
}
