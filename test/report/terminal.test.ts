import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { compare, scan } from "../../src/api/index.ts";
import { comparisonText } from "../../src/report/compare.ts";
import { coloured } from "../../src/report/paint.ts";
import { scansText } from "../../src/report/scan.ts";
import { EARLIER, LATER } from "../support/borrowing.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const cwd = tempFolder({ "later.mid": LATER, "earlier.mid": EARLIER });
const [later, earlier] = [join(cwd, "later.mid"), join(cwd, "earlier.mid")];

describe("terminal output", () => {
  it("sketches a passage in one key, and has no colour in a pipe", () => {
    const { stdout } = reprise(["compare", later, earlier, "--bars", "9-14"]);
    expect(stdout).toContain("     A  D  A  B  F♯ C♯ | E  A  B  D  | F♯");
    expect(stdout).toContain("        =  =  =  =  =    =  ≠  =  =    =");
    expect(stdout).toContain("     B  D  A  B  F♯ C♯ | E  G  B  D  | F♯");
    expect(stripVTControlCharacters(stdout)).toBe(stdout);
  });

  it("says when a scan's list may have been cut", () => {
    const scanned = (...more) => reprise(["scan", later, "--in", earlier, ...more]).stdout;
    expect(scanned()).toContain("\n1 hit among 1 work searched.");
    expect(scanned("--top", "1")).toContain("At least 1 hit among 1 work searched; the list stops");
  });

  it("leads with the level and the odds, says where those are a bound, and keeps the score back", async () => {
    const [found] = await scan([later], { in: [earlier], threads: 1 });
    const hits = [{ ...found.hits[0], expect: 0.0026, expectIsBound: true }];
    const text = scansText([{ ...found, hits }]);
    expect(text).toMatch(/^A .*\nSame\. .*\nChance .* fewer than 1 in 300 searches/);
    expect(text).toMatch(/^same +fewer than 1 in 300 /m);
    expect(text).not.toMatch(/score|nearest/i);
    expect(scansText([found], undefined, { details: true })).toMatch(/same, score \d/);
  });

  it("is laid out the same in colour", async () => {
    const result = await compare(later, earlier);
    const scans = await scan([later], { in: [earlier], threads: 1 });
    for (const text of [
      (paint) => comparisonText(result, paint),
      (paint) => scansText(scans, paint),
    ]) {
      expect(text(coloured)).not.toBe(text());
      expect(stripVTControlCharacters(text(coloured))).toBe(text());
    }
  });

  it("gives examples in the help of every command", () => {
    const help = (path) => reprise([...path, "--help"]).stdout;
    const below = (text) => [
      ...(text.split("\nCommands:")[1] ?? "")
        .split("\n\n")[0]
        .matchAll(/^ {2}(?!help)([a-z][\w-]+)/gm),
    ];
    const without = (path) => {
      const text = help(path);
      const commands = below(text).map(([, name]) => [...path, name]);
      if (commands.length) return commands.flatMap(without);
      return text.includes("Example") ? [] : [path.join(" ")];
    };
    expect(without([])).toEqual([]);
  });
});
