import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { projectFiles } from "./support.ts";

const pages = projectFiles().filter((path) => path.endsWith(".md"));
const proseOf = (page) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = pages.flatMap((page) =>
  Array.from(
    proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    }),
  ),
);

test("every link between pages leads to a file, and to a heading in it", () => {
  expect(links.length).toBeGreaterThan(50);
  const leads = ({ target, anchor }) =>
    existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
  expect(links.filter((link) => !leads(link))).toEqual([]);
});

test("the README links to every page", () => {
  const linked = links.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(pages.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
});

test("the library's page names everything that the package exports", () => {
  const [, list] = readFileSync("dist/index.d.ts", "utf8").match(/^export \{(.+)\};/m);
  const names = list.match(/[\w$]+(?=,|\s*$)/g);
  expect(names).toEqual(expect.arrayContaining(["compare", "compareSongs", "Passage"]));
  const page = proseOf("docs/library.md");
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(page))).toEqual([]);
});
