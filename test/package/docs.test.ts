import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as reprise from "../../src/index.ts";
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
  const spans = proseOf("docs/library.md").match(/`[^`]+`/g);
  const named = new Set(spans.join().match(/\w+/g));
  expect(names.filter((name) => !named.has(name))).toEqual([]);
});

test("the commands' page names every column of the CSVs", () => {
  const nothing = { passages: [], hits: [], members: [], copiedPieces: [], unchecked: [] };
  const tables = [
    reprise.scanCsv([]),
    reprise.motifsCsv([]),
    ...[reprise.comparisonCsv, reprise.findCsv, reprise.auditCsv, reprise.dedupeCsv].flatMap(
      (csv) => [csv(nothing), csv({ ...nothing, perBar: [], leaks: [] })],
    ),
  ];
  const columns = tables.flatMap((table) => table.trim().split(","));
  expect(columns).toContain("sourceToSeconds");
  const page = proseOf("docs/commands.md").split("## The columns")[1];
  expect(columns.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
