// Tells the files that hold many works, archives and tables, from those that are music themselves.
import { isZip } from "./archive.ts";
import { hasTag, textOf } from "./bytes.ts";

export const CONTAINERS = {
  zip: "zip archive",
  tar: "tar archive",
  gzip: "gzip file",
  parquet: "Parquet table",
  arrow: "Arrow table",
  json: "JSON file",
  csv: "CSV table",
} as const;

export type Container = keyof typeof CONTAINERS;

/** The oldest tar has no signature. All have a sum of the header, which counts itself as spaces. */
export function isTarHeader(head: Uint8Array): boolean {
  const stated = /^ *([0-7]+)[\0 ]/.exec(String.fromCharCode(...head.subarray(148, 156)))?.[1];
  if (!stated || head.length < 512) return false;
  let sum = 0;
  for (let i = 0; i < 512; i++) sum += i >= 148 && i < 156 ? 32 : head[i]!;
  return sum === Number.parseInt(stated, 8);
}

const isTar = (head: Uint8Array) =>
  hasTag(head, 257, "ustar\0") || hasTag(head, 257, "ustar  \0") || isTarHeader(head);

/** A stream begins with its schema: a mark, a length that is a multiple of 8, and a small offset. */
const isArrow = (head: Uint8Array) =>
  hasTag(head, 0, "ARROW1") ||
  (hasTag(head, 0, "\xff\xff\xff\xff") && head[4]! % 8 === 0 && hasTag(head, 9, "\0\0\0"));

const isNamedAsLines = (name: string) => /\.(jsonl|ndjson)(\.gz)?$/i.test(name);

/** Within one JSON value, a comma stands between two others. A list, or an indented object, is a document by any name. */
export const isJsonLines = (text: string, name: string): boolean =>
  /^\s*(\{.*\}[ \t]*[\r\n]\s*\{|\[.*\][ \t]*[\r\n]\s*\[)/.test(text) ||
  (isNamedAsLines(name) && !/^\s*(\[|\{[ \t]*[\r\n])/.test(text));

export const isMusPy = (text: string): boolean =>
  /^\s*\{/.test(text) &&
  /"resolution"\s*:\s*\d/.test(text) &&
  /"(schema_version|tempos|time_signatures|tracks)"\s*:/.test(text);

const JSON_START = /^\s*(\{\s*"|\[\s*["[{])/;
/** A quoted cell that begins with an ABC field and runs past the end of its line. */
const ABC_IN_CELL = /(^|[,;\t])"\s{0,4}[XTMLK%][:%][^"\r\n]{0,200}[\r\n][^"]{0,2000}?\bK:/m;

/** What a file's first bytes show it to be. Its name counts only for text, which has no signature. */
export function containerOf(head: Uint8Array, name = ""): Container | undefined {
  if (hasTag(head, 0, "MThd\0")) return undefined;
  if (isZip(head)) return "zip";
  if (hasTag(head, 0, "\x1f\x8b")) return "gzip";
  if (isTar(head)) return "tar";
  if (hasTag(head, 0, "PAR1")) return "parquet";
  // Before version 0.15, a stream had no mark.
  if (isArrow(head) || (/\.arrows?(\.gz)?$/i.test(name) && hasTag(head, 5, "\0\0\0")))
    return "arrow";
  const text = textOf(head);
  if (!text.trim() || isLfsPointer(text) || /^\s*</.test(text)) return undefined;
  if (JSON_START.test(text) || isNamedAsLines(name)) {
    return isMusPy(text) && !isJsonLines(text, name) ? undefined : "json";
  }
  if (/\.[ct]sv(\.gz)?$/i.test(name)) return "csv";
  // In a tunebook, the first line is a field or prose, and the first key stands before any quote.
  const cell = text.search(ABC_IN_CELL);
  return cell >= 0 && !/^K:/m.test(text.slice(0, cell)) ? "csv" : undefined;
}

export const isLfsPointer = (text: string): boolean =>
  text.startsWith("version https://git-lfs.github.com/spec/");
