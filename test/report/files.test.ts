import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import {
  compare,
  comparisonCsv,
  comparisonReport,
  reportHtml,
  scan,
  scanCsv,
  scanReport,
} from "../../src/api/index.ts";
import { seededRandom } from "../../src/base/random.ts";
import { decode } from "../../src/report/html/page.ts";
import {
  abcTitled,
  BRIDGE,
  EARLIER,
  HOOK,
  HOOK_ABC,
  LATER,
  MARKUP,
  midi,
} from "../support/borrowing.ts";
import { reprise, startReprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const [hook, bridge] = [midi({ Voice: HOOK }), midi({ Voice: BRIDGE })];
const cwd = tempFolder({
  "later.mid": LATER,
  "earlier.mid": EARLIER,
  "twice.mid": midi({ Voice: `${HOOK} ${HOOK}` }),
  "songs/hook.mid": hook,
  "songs/bridge.mid": bridge,
});
const at = (name) => join(cwd, name);
const sha256 = (content) => createHash("sha256").update(content).digest("hex");
const table = (text) => {
  const [head, ...lines] = text
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(head.map((name, i) => [name, cells[i]])));
};

describe("--csv", () => {
  it("has a row for each passage, and leaves stdout to --json", () => {
    const { json } = reprise(
      ["compare", "later.mid", "earlier.mid", "--json", "--csv", "out.csv"],
      { cwd },
    );
    const found = table(readFileSync(at("out.csv"), "utf8"));
    expect(found).toHaveLength(json.passages.length);
    expect(found.find(({ semitones }) => semitones === "2")).toMatchObject({
      query: "later.mid",
      work: "earlier.mid",
      level: json.level,
      queryFromBar: "9",
      sourceToBar: "6",
    });
  });

  it("has a row for each bar of an audit, and of a song's motifs", () => {
    const { json } = reprise(
      ["audit", "later.mid", "--train", "songs", "--json", "--per-bar", "--csv", "a.csv"],
      { cwd },
    );
    const bars = table(readFileSync(at("a.csv"), "utf8"));
    expect([bars.length, json.perBar.length]).toEqual([json.bars, json.bars]);
    expect(bars[6]).toMatchObject({
      bar: "9",
      anyKey: "0",
      source: "songs/hook.mid",
      sourceBar: "1",
      shift: "2",
    });

    reprise(["motifs", "twice.mid", "--csv", "m.csv"], { cwd });
    expect(table(readFileSync(at("m.csv"), "utf8"))[6]).toMatchObject({
      bar: "7",
      repeats: "2",
      cluster: "1",
    });
  });

  it("keeps a row for a query without hits", async () => {
    const scans = await scan([at("songs/hook.mid")], { in: [at("songs")], threads: 1 });
    const withoutHits = scans.map((each) => ({ ...each, hits: [] }));
    expect(table(scanCsv(withoutHits))).toMatchObject([{ query: at("songs/hook.mid"), work: "" }]);
  });

  const UNALIKE = {
    source: "b",
    level: "chance",
    score: -1,
    passages: [],
    share: {},
    unchecked: [],
  };

  it.each([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ["-2+3", "'-2+3"],
    ["a;=1+1", `"a;'=1+1"`],
    ["\t=1\r\n=2", "\\u0009=1\\u000d\\u000a=2"],
    ['say "hi", then', '"say ""hi"", then"'],
  ])("keeps the name %j as text", (query, cell) => {
    const text = comparisonCsv({ ...UNALIKE, query });
    expect(text.split("\r\n")[1]).toContain(`${cell},b,,,,chance,-1,`);
  });

  it("marks a file as UTF-8 only where it needs to", () => {
    const first = (query) => comparisonCsv({ ...UNALIKE, query })[0];
    expect([first("song"), first("歌")]).toEqual(["q", "\ufeff"]);
  });
});

describe("--html", () => {
  it("holds the report whole, and users' text only as text", async () => {
    const result = await compare(at("later.mid"), at("earlier.mid"));
    const report = { ...(await comparisonReport(result)), title: MARKUP, finding: MARKUP };
    const html = reportHtml(report);
    expect(decode(html.match(/type="text\/plain">([^<]*)/)[1])).toEqual(
      JSON.parse(JSON.stringify(report).replaceAll(`${at("")}/`, "")),
    );
    expect(html).not.toContain("<img");
    expect(html.match(/<\/script|<!--/gi)).toEqual(["</script", "</script"]);
  });

  it("hashes a folder by its files' contents", async () => {
    const options = { in: [at("songs")], threads: 1 };
    const report = await scanReport(
      await scan([at("later.mid")], options),
      [at("later.mid")],
      options,
    );
    const lines = [hook, bridge].map((bytes) => `${sha256(bytes)}\n`).sort();
    expect(report.provenance.inputs).toMatchObject([
      { sha256: sha256(LATER) },
      { sha256: sha256(lines.join("")), files: 2 },
    ]);
  });

  it("stays under 1 MB for two half-hour pieces that match throughout", async () => {
    const next = seededRandom(1);
    const long = Array.from({ length: 7200 }, (_, i) => [i / 2, 0.5, 55 + Math.floor(24 * next())]);
    const folder = tempFolder({ "long.mid": midi({ Voice: long }) });
    const result = await compare(join(folder, "long.mid"), join(folder, "long.mid"));
    expect(result.level).toBe("same");
    expect(reportHtml(await comparisonReport(result)).length).toBeLessThan(1e6);
  });

  it("is finished even if the reader of stdout has left", async () => {
    const args = [
      "compare",
      "later.mid",
      "earlier.mid",
      "--html",
      "left.html",
      "--fail-on",
      "strong",
    ];
    const { child, ended } = startReprise(args, { cwd });
    child.stdout.destroy();
    expect((await ended).status).toBe(1);
    expect(readFileSync(at("left.html"), "utf8")).toContain("</html>");
  });

  it("finds its works in a tunebook inside an archive", async () => {
    const book = [
      abcTitled("Scale", "CDEF GABc|"),
      abcTitled("Hook", HOOK_ABC).replace("X:1", "X:2"),
    ];
    const folder = tempFolder({ "old.zip": zipSync({ "book.abc": strToU8(book.join("\n")) }) });
    const options = { in: [folder], threads: 1 };
    const scans = await scan([at("later.mid")], options);
    const report = await scanReport(scans, [at("later.mid")], options);
    expect(report.scans[0].hits[0].tune).toMatchObject({
      name: "Hook",
      work: scans[0].hits[0].work,
    });
  });

  it("will not write over music, nor start work that it cannot save", () => {
    const run = (...args) => reprise(["scan", ...args, "--in", "songs"], { cwd });
    const forgotten = run("--html", "earlier.mid", "later.mid");
    expect(forgotten).toMatchObject({ status: 2, stderr: expect.stringContaining("music file") });
    expect(readFileSync(at("earlier.mid"))).toEqual(Buffer.from(EARLIER));
    expect(run("later.mid", "--csv", "absent/out.csv")).toMatchObject({ status: 2, stdout: "" });
  });
});
