// Titles and artists from an archive's paths, such as `Artist/Title.mid`.
import type { Metadata } from "../catalogue/collection.ts";
import { cleanName } from "../formats/bytes.ts";

/** Folders as programs name them, numbers, and single letters of an index. */
const NO_NAME = /^([a-z\d_.-]+|[A-Z]|[\dA-F]+\d[\dA-F]*|\P{L}*|\[Unknown\]|.*-(main|master))$/u;
const KIND_OF_FILE =
  /^(my |new |old )?(songs?|music|midis?|midi files|files|tunes|scores|tracks|demos|drafts|versions|exports?|data(set)?|train(ing)?|test|valid(ation)?|misc|unknown|various( artists)?|(new|untitled) folder)$/i;
/** A number or a hash, as in `001`, `lc5000` and `POP909`. */
const AN_ID = /^([a-z]{0,3}[\d_-]{3,}|[\da-f]{16,})$/i;

const spoken = (name: string) => cleanName(name.replaceAll("_", " "));

/** Nothing unless the folder is named as a person would be. A song may have a folder of its own. */
export function namesInPath(path: string): Metadata | undefined {
  const folders = path.split("/");
  // Lakh numbers further versions of a song: `Title.1.mid`.
  const title = folders.pop()!.replace(/(\.\d{1,2})?\.\w+(\.gz)?$/, "");
  const artist = folders.at(folders.at(-1) === title ? -2 : -1);
  if (!artist || NO_NAME.test(artist) || KIND_OF_FILE.test(artist) || AN_ID.test(artist)) return;
  const isNumbered = AN_ID.test(title) && !/^\d{4}$/.test(title);
  return isNumbered ? undefined : { title: spoken(title), artist: spoken(artist) };
}
