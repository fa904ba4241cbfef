// What people have decided of earlier hits, read from a CSV that a scan wrote.

import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { text as joined } from "node:stream/consumers";
import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { naming } from "../files/disk-errors.ts";
import { isFile } from "../files/paths.ts";
import { hasTag } from "../formats/bytes.ts";
import { isNamedAsSheet } from "../formats/extensions.ts";
import { listSources } from "../sources/listing.ts";
import { dialectOf } from "../sources/tables/csv-dialect.ts";
import { textIn } from "../sources/tables/text.ts";

export interface Decided {
  readonly decision?: "cleared" | "follow up";
  readonly note?: string;
  /** Works of these names had a decision, but one of them has changed since. */
  readonly lapsed?: true;
}

interface Judged {
  readonly id: string;
  /** See `contentOf`. */
  readonly content?: string;
}

export type Decide = (query: Judged, work: Judged) => Decided;

const NEEDED = ["decision", "queryContent", "workContent"];

const plain = (name: string) => name.toLowerCase().replace(/[\s_]/g, "");

/** A page names a file without its folders. */
const namesOf = (...ids: string[]) => ids.map((id) => id.split(/[\\/]/).at(-1)).join("/");

/** Each row's cell in a column. The marks that kept it from being a formula are taken off. */
async function rowsIn(path: string): Promise<((column: string) => string)[]> {
  const bytes = naming(path, () => readFileSync(path));
  if (hasTag(bytes, 0, "PK\x03\x04"))
    throw new InputError(`${path}: it is a workbook or an archive; save it as CSV`);
  const text = await joined(textIn({ head: bytes, chunks: Readable.from([bytes]) }));
  return naming(path, () => {
    try {
      const all: string[][] = parse(text, dialectOf(text));
      // A title may stand above the header.
      const header = all.findIndex((cells) => cells.some((cell) => plain(cell) === "decision"));
      const [head = [], ...rows] = all.slice(Math.max(header, 0));
      const names = head.map(plain);
      const missing = NEEDED.find((name) => !names.includes(name.toLowerCase()));
      if (missing)
        throw new InputError(`it has no column ${missing}; fill in a CSV that scan --csv wrote`);
      // Whoever adds a column of their own leaves the empty one of that name standing.
      return rows.map((cells) => (column) => {
        const cell = cells.find((each, i) => names[i] === column.toLowerCase() && each.trim());
        return (cell ?? "").trim().replace(/(^|;)'(?=[\s"]*[=+\-@＝＋－＠])/g, "$1");
      });
    } catch (error) {
      throw error instanceof CsvError ? new InputError(error.message) : error;
    }
  });
}

/** A folder's sheets go by name, with week 9 before week 10. */
const sheetsIn = (source: string): string[] =>
  isFile(source)
    ? [source]
    : listSources([source])
        .flatMap(({ id, named }) => (named || isNamedAsSheet(id) ? id : []))
        .sort(new Intl.Collator("en", { numeric: true }).compare);

/** A later file overrules an earlier. */
export async function readDecisions(
  sources: readonly string[],
  { onNotice }: RunOptions,
): Promise<Decide> {
  const decided = new Map<string, Decided>();
  const named = new Set<string>();
  for (const path of sources.flatMap(sheetsIn)) {
    const own = new Map<string, Decided>();
    const odd = new Set<string>();
    for (const cell of await rowsIn(path)) {
      const [said, note] = [cell("decision"), cell("note")];
      if (!cell("workContent") || !(said || note)) continue;
      const key = `${cell("queryContent")} ${cell("workContent")}`;
      if (said && !/^(cleared|follow[ _-]?up)$/i.test(said)) odd.add(`"${said}"`);
      // A pair has a row for each passage. It is cleared only if none of them says otherwise.
      const earlier = own.get(key);
      const isCleared = /^cleared$/i.test(said) && earlier?.decision !== "follow up";
      const decision = said ? (isCleared ? "cleared" : "follow up") : earlier?.decision;
      const notes = earlier?.note?.includes(note) ? [earlier.note] : [earlier?.note, note];
      own.set(key, { decision, note: notes.filter(Boolean).join("; ") || undefined });
      if (said) named.add(namesOf(cell("query"), cell("work")));
    }
    for (const [key, { decision, note }] of own)
      decided.set(key, { decision: decision ?? decided.get(key)?.decision, note });
    if (odd.size)
      onNotice?.(
        `${path}: a decision is "cleared" or "follow up", so these count as follow up: ${[...odd].join(", ")}.`,
      );
  }
  return (query, work) =>
    decided.get(`${query.content} ${work.content}`) ??
    (named.has(namesOf(query.id, work.id)) ? { lapsed: true } : {});
}
