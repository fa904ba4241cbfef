// Replies call each upload by its sender's name for it, and never say where it lay.
import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { someOf } from "../report/text.ts";

/** A field of several files is named by the folders and files that were sent in it. */
function namesIn(path: string): string {
  return existsSync(path) ? someOf(readdirSync(path).sort()) : "the uploaded files";
}

export function asSent(text: string, folder: string): string {
  const [before, ...mentions] = text.split(folder + sep);
  const named = mentions.map((rest) =>
    rest.replace(/^([a-z]+)([\\/]?)/, (_, field, inside) =>
      inside ? "" : namesIn(join(folder, field)),
    ),
  );
  return before + named.join("");
}

/** The form field of the first upload that a text mentions. */
export const fieldIn = (text: string, folder: string): string | undefined =>
  text.split(folder + sep)[1]?.match(/^[a-z]+/)?.[0];
