// Paths as users write them: into an archive, and in an `@list`.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitId } from "../base/work-id.ts";
import { textOf } from "../formats/bytes.ts";
import { pipedFrom } from "./pipes.ts";

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The file among a missing path's ancestors, as in `songs.zip/a.mid`. */
export function archiveAbove(path: string): string | undefined {
  let above = path;
  while (!existsSync(above) && dirname(above) !== above) above = dirname(above);
  return isFile(above) ? above : undefined;
}

export const isList = (source: string): boolean => source.startsWith("@") && !existsSync(source);

const leadsSomewhere = (path: string) => existsSync(splitId(path).path) || archiveAbove(path);

/**
 * A line is taken as it is, or without Windows' quotes and backslashes. It leads from the current
 * folder, from the list's, or from the one above that, where `dedupe --split` was run.
 */
export function pathsIn(list: string, options: RunOptions): string[] {
  const text = textOf(pipedFrom(list, options) ?? readFileSync(list));
  if (text.includes("\0")) throw new InputError("it is not a text file with one path a line");
  return text
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .map((line) => {
      const bare = line.trim().replace(/^"(.+)"$/, "$1");
      const spellings = [line, bare, bare.replaceAll("\\", "/")];
      const from = (folder: string) =>
        spellings.map((path) => (isAbsolute(path) ? path : join(folder, path)));
      const beside = [dirname(list), join(dirname(list), "..")].flatMap(from);
      return [...new Set([...spellings, ...beside])].find(leadsSomewhere) ?? bare;
    });
}

/** The real path that a path has, or had before its end was deleted. */
export function formerPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(formerPath(dirname(path)), basename(path));
}
