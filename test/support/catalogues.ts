import { join } from "node:path";
import { index, listWorks } from "../../src/api/index.ts";
import { tempFolder } from "./folders.ts";

/** An ABC tunebook. A tune is its notes, or `[title, notes]`. */
export const book = (...tunes) =>
  tunes
    .map((each, i) => {
      const [notes, title] = [each].flat().reverse();
      return `X:${i + 1}\n${title ? `T:${title}\n` : ""}M:4/4\nL:1/4\nK:C\n${notes}\n`;
    })
    .join("\n");

/** A folder of files, and what indexes its `songs` into the catalogue `saved` and lists that. */
export function setUp(files) {
  const root = tempFolder(files);
  const at = (path) => join(root, path);
  const notices = [];
  const onNotice = (text) => notices.push(text.replaceAll(`${root}/`, ""));
  const update = (options = {}, sources = ["songs"]) =>
    index(sources.map(at), { to: at("saved"), threads: 1, onNotice, ...options });
  /** Each work's metadata, by its path from the root. */
  const described = async (catalogue = "saved") =>
    Object.fromEntries(
      (await listWorks(at(catalogue))).map(({ work, sha256: _, ...metadata }) => [
        work.slice(root.length + 1),
        metadata,
      ]),
    );
  const listed = async () => Object.keys(await described());
  return { root, at, update, listed, described, notices };
}
