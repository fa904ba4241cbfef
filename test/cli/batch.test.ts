// A clearance desk's week: a batch of tracks, and the decisions of the week before.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { scan, scanCsv } from "../../src/index.ts";
import { BRIDGE, EARLIER, HOOK, midi, VARIED } from "../support/borrowing.ts";
import { reprise } from "../support/cli.ts";
import { tunes } from "../support/collections.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";

const hook = midi({ Voice: HOOK });
const OWN = midi({ Voice: "C#4:3 Bb4:1 F#4:0.25 F#5 Eb4:3.5 Ab4:4" });

/** The CSV as a European spreadsheet saves it, with some cells filled in. */
function filled(csv, cellsFor) {
  const rows = parse(csv, { columns: true }).map((row, i) => ({ ...row, ...cellsFor(row, i) }));
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  return `\ufeff${lines.map((cells) => cells.map((cell) => `"${cell}"`).join(";")).join("\r\n")}`;
}

it("opens a batch with a row for each track, the worst first", () => {
  const cwd = tempFolder({
    "inbox/a own.mid": OWN,
    "inbox/b broken.mid": "MThd",
    "inbox/c borrows.mid": midi({ Voice: `r:8 ${BRIDGE}` }),
    "inbox/d copy.mid": EARLIER,
    "songs/earlier.mid": EARLIER,
  });
  const run = (...flags) => reprise(["scan", "inbox", "--in", "songs", ...flags], { cwd }).stdout;
  const lines = run().split("\n");
  expect(lines[0]).toBe("2 of 3 tracks checked have a hit beyond chance. Not checked: 1 query.");
  expect(lines.filter((line) => line.includes(".mid"))).toEqual([
    expect.stringMatching(/^same +inbox.d copy.mid +identical/),
    expect.stringMatching(
      /^strong +inbox.c borrows.mid .* melody +0:04–0:1\d +0:19–0:3\d +earlier.mid$/,
    ),
    expect.stringMatching(/^not checked +inbox.b broken.mid +it /),
    expect.stringMatching(/^no hit +inbox.a own.mid$/),
  ]);
  expect(lines.length).toBeLessThan(15);
  const details = run("--details")
    .split(/^A {2}/m)
    .slice(1);
  expect(details.map((text) => text.includes("The nearest works"))).toEqual([false, false, true]);
});

it("gives the same hits when brief, and the nearest only where there is none", async () => {
  const cwd = tempFolder({
    "new/hook.mid": hook,
    "new/own.mid": OWN,
    "songs/earlier.mid": EARLIER,
    ...tunes("songs", 0, 9),
  });
  const run = (brief) => scan([join(cwd, "new")], { in: [join(cwd, "songs")], threads: 1, brief });
  const [found, clean] = await run(false);
  expect([found.level, found.nearest.length, clean.nearest.length]).toEqual(["strong", 5, 5]);
  expect(await run(true)).toEqual([{ ...found, nearest: [] }, clean]);
});

it("keeps a decision through new names, until either work changes", () => {
  const cwd = tempFolder({ "inbox/track.mid": midi({ Voice: VARIED }), "songs/hook.mid": hook });
  const gate = (...flags) =>
    reprise(["scan", "inbox", "--in", "songs", "--fail-on", "strong", ...flags], { cwd });
  expect(gate("--csv", "week.csv").status).toBe(1);
  const csv = readFileSync(join(cwd, "week.csv"), "utf8");
  writeFiles(cwd, {
    "decided/1.csv": filled(csv, () => ({ decision: "Cleared ", note: "licensed" })),
  });

  renameSync(join(cwd, "inbox/track.mid"), join(cwd, "inbox/final.mid"));
  const cleared = gate("--decisions", "decided", "--csv", "week.csv");
  expect(cleared.status).toBe(0);
  expect(cleared.stdout).toContain("hook.mid [cleared: licensed]");
  expect(readFileSync(join(cwd, "week.csv"), "utf8")).toContain(",cleared,licensed,");

  renameSync(join(cwd, "inbox/final.mid"), join(cwd, "inbox/track.mid"));
  writeFiles(cwd, { "songs/hook.mid": midi({ Voice: `${HOOK} E4` }) });
  const lapsed = gate("--decisions", "decided", "--json");
  expect(lapsed.status).toBe(1);
  expect(lapsed.json.hits).toMatchObject([{ lapsed: true }]);
});

it("reads decisions as spreadsheets save them", async () => {
  const cwd = tempFolder({ "é.mid": midi({ Voice: VARIED }), "songs/hook.mid": hook });
  const run = async (decisions) =>
    scan([join(cwd, "é.mid")], { in: [join(cwd, "songs")], threads: 1, decisions });
  const [row] = parse(scanCsv(await run()), { columns: true, bom: true });
  const cells = Object.entries({ ...row, decision: "CLEARED", note: "réglé", expect: '"1,2E-07"' });
  const lines = (delimiter, end) =>
    [0, 1]
      .map(
        (i) =>
          cells
            .map((cell) => cell[i])
            .reverse()
            .join(delimiter) + end,
      )
      .join("");
  const saved = {
    "windows.csv": Buffer.from(`sep=;\r\n${lines(";", "\r\n")};;;\r\n`, "latin1"),
    "unicode.txt": Buffer.from(`\ufeff${lines("\t", "\r\n")}`, "utf16le"),
    "mac.csv": lines(",", "\r"),
    "titled.csv": `Week 12\n\n${lines(",", "\n").replace("workContent", "Work content")}`,
  };
  writeFiles(cwd, { ...saved, "week.xlsx": zipSync({ "xl/workbook.xml": new Uint8Array(9) }) });
  for (const name of Object.keys(saved))
    expect(await run([join(cwd, name)]), name).toMatchObject([
      { level: "chance", hits: [{ decision: "cleared", note: "réglé" }] },
    ]);
  await expect(run([join(cwd, "week.xlsx")])).rejects.toThrow(/week.xlsx: .*save it as CSV/);
});

it("clears only what every row clears, and lets no cleared hit hide a new one", async () => {
  const copies = Array.from({ length: 8 }, (_, i) => [`songs/copy ${i}.mid`, EARLIER]);
  const cwd = tempFolder({
    "new.mid": EARLIER,
    "songs/hook.mid": hook,
    ...Object.fromEntries(copies),
    "other.csv": "file,decision\n",
  });
  const run = (...decisions) =>
    scan([join(cwd, "new.mid")], {
      in: [join(cwd, "songs")],
      top: 1,
      threads: 1,
      decisions: decisions.map((name) => join(cwd, name)),
    });
  const csv = scanCsv(await run());
  const twice = `${csv}${csv.split("\r\n")[1]}\r\n`;
  writeFiles(cwd, {
    "cleared.csv": filled(csv, () => ({ decision: "cleared" })),
    "doubted.csv": filled(twice, (_, i) => ({ decision: i ? "cleared" : "not cleared" })),
  });
  const [{ level, hits }] = await run("doubted.csv", "cleared.csv");
  expect([level, hits.length, hits.at(-1).work]).toEqual([
    "strong",
    9,
    join(cwd, "songs/hook.mid"),
  ]);
  expect(await run("cleared.csv", "doubted.csv")).toMatchObject([
    { level: "same", hits: [{ decision: "follow up" }] },
  ]);
  writeFiles(cwd, {
    "weeks/9.csv": filled(csv, () => ({ decision: "cleared" })),
    "weeks/10.csv": filled(csv, () => ({ decision: "follow up" })),
  });
  expect(await run("weeks")).toMatchObject([{ level: "same" }]);
  await expect(run("other.csv")).rejects.toThrow("other.csv: it has no column queryContent");
});
