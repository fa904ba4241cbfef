// A catalogue is a folder. This is what can be told of one without opening its database.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.ts";
import { type Owner, ownerOf } from "../files/owner.ts";
import { writeWhole } from "../files/write.ts";

/** The layout of the database and of its records. Every earlier one is read as it stands. */
const FORMAT = 3;

export const FILES = {
  marker: "reprise-catalogue.json",
  database: "works.mdb",
  /** The database while it is first made. */
  draft: "works.mdb.part",
  /** How the database looked when it was last known to be sound. */
  seal: "seal.json",
  /** An empty database whose write lock a writer holds. */
  turn: "writer.mdb",
  writer: "writer.pid",
} as const;

export const marksCatalogue = (name: string): boolean =>
  name === FILES.marker || name === FILES.database;

/** A database alone makes none, since Microsoft Access names its files `.mdb` too. */
export function isCatalogue(path: string): boolean {
  const has = (name: string) => existsSync(join(path, name));
  return has(FILES.marker) || (has(FILES.database) && (has(FILES.seal) || has(FILES.turn)));
}

export const isUnfinished = (path: string): boolean =>
  !existsSync(join(path, FILES.database)) && existsSync(join(path, FILES.draft));

export const damaged = (path: string, how: string): InputError =>
  new InputError(
    `${path}: the catalogue is damaged (${how}). Restore it from a copy, or index to a new path.`,
  );

function readJson(path: string) {
  try {
    return JSON.parse(readFileSync(path, "utf8")) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === "ENOENT") return;
    throw error;
  }
}

const formatOf = (path: string) => readJson(join(path, FILES.marker))?.format;

/** From now on, an earlier release refuses the catalogue and cannot misread it. */
export function markFormat(path: string): void {
  if (formatOf(path) === FORMAT) return;
  writeWhole(join(path, FILES.marker), `${JSON.stringify({ format: FORMAT })}\n`);
}

export function checkFormat(path: string): void {
  const format = formatOf(path);
  if (format > FORMAT) {
    throw new InputError(
      `${path}: the catalogue has format ${format}, from a newer release; this one reads format ${FORMAT}`,
    );
  }
  if (!(Number.isInteger(format) && format >= 1))
    throw damaged(path, `${FILES.marker} is missing or cannot be read`);
  if (isUnfinished(path)) throw new InputError(`${path}: the catalogue is empty; run index again`);
  if (!existsSync(join(path, FILES.database))) throw damaged(path, `${FILES.database} is missing`);
}

export interface Seal {
  readonly stamp: string;
  readonly commits: number;
}

export function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(join(path, FILES.database));
  return `${size} ${mtimeMs}`;
}

export const sealOf = (path: string): Seal | undefined => readJson(join(path, FILES.seal));

/** The process that says it is writing to the catalogue. A killed one goes on saying so. */
export const writerOf = (path: string): Owner | undefined =>
  ownerOf(String(readJson(join(path, FILES.writer))));
