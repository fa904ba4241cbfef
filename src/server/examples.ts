import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { listSources } from "../sources/listing.ts";

/** The bundled examples' bytes in base64, by their paths within the folder. */
export function examples(): Record<string, string> {
  const folder = join(dirname(createRequire(import.meta.url).resolve("#manifest")), "examples");
  return Object.fromEntries(
    listSources([folder]).map(({ id, file }) => [
      relative(folder, id).replaceAll(sep, "/"),
      readFileSync(file, "base64"),
    ]),
  );
}
