// Nothing is cleared that was not checked.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sha256Of } from "../../src/files/hash.ts";
import { compare, dedupe, find, index, removeWorks, scan, scanCsv } from "../../src/index.ts";
import { comparisonText } from "../../src/report/compare.ts";
import { scansText } from "../../src/report/scan.ts";
import { BRIDGE, EARLIER, HOOK, midi } from "../support/borrowing.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { clatter, drummed, silence, sung, wav } from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

const LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
const OWN = midi({ Voice: "C#4:3 Bb4:1 F#4:0.25 F#5 Eb4:3.5 Ab4:4" });
const CUT = EARLIER.subarray(0, EARLIER.length - 60);
const DRUMS = wav(drummed(2));
const [hook, bridge] = [HOOK, BRIDGE].map((Voice) => midi({ Voice }));

function folder(files) {
  const cwd = tempFolder(files);
  const at = (path) => join(cwd, path);
  const gaps = ({ unchecked }) =>
    unchecked
      .map(
        ({ work, side, partial }) =>
          `${side} ${work.slice(cwd.length + 1)}${partial ? " in part" : ""}`,
      )
      .sort();
  const scanned = async (query, source, options) =>
    (await scan([at(query)], { in: [at(source)], threads: 1, ...options }))[0];
  const indexed = (source, to = "catalogue") => index([at(source)], { to: at(to), threads: 1 });
  return { cwd, at, gaps, scanned, indexed };
}

const UNTIDY = {
  "own.mid": OWN,
  "songs/hook.mid": hook,
  "songs/cut.mid": CUT,
  "songs/lfs.mid": LFS,
};
const BOTH = ["source songs/cut.mid in part", "source songs/lfs.mid"];

describe("what was not checked", () => {
  it("is the same in a folder, its catalogue and a catalogue made from that", async () => {
    const { at, gaps, scanned, indexed } = folder(UNTIDY);
    await indexed("songs");
    await indexed("songs");
    await indexed("catalogue", "merged");
    for (const source of ["songs", "catalogue", "merged"]) {
      expect(gaps(await scanned("own.mid", source))).toEqual(BOTH);
      expect(gaps(await scanned("own.mid", source, { barlines: "file" }))).toEqual(BOTH);
      expect(gaps(await find("CGAE", { in: [at(source)] }))).toEqual(BOTH);
    }
    expect(gaps(await compare(at("own.mid"), at("songs/cut.mid")))).toEqual([BOTH[0]]);
  });

  it("leaves a catalogue when the file is mended, deleted or removed", async () => {
    const { cwd, at, gaps, scanned, indexed } = folder({ ...UNTIDY, "songs/too.mid": LFS });
    await indexed("songs");
    writeFiles(cwd, { "songs/cut.mid": EARLIER });
    rmSync(at("songs/too.mid"));
    await indexed("songs");
    expect(gaps(await scanned("own.mid", "catalogue"))).toEqual([BOTH[1]]);
    await removeWorks([at("songs/lfs.mid")], { from: at("catalogue") });
    expect(gaps(await scanned("own.mid", "catalogue"))).toEqual([]);
  });

  it("fails a gate unless it is allowed, and never hides a finding", () => {
    const { cwd } = folder({ ...UNTIDY, "new.mid": hook });
    const gate = (query, ...flags) =>
      reprise(["scan", query, "--in", "songs", "--fail-on", "strong", ...flags], { cwd });
    const refused = gate("own.mid", "--allow-unchecked", "1");
    expect(refused.status).toBe(2);
    expect(refused.stderr).toContain("--allow-unchecked 2 accepts that");
    expect(refused.stdout).toContain("Not checked: 1 source. Checked only in part: 1 source.");
    expect(gate("own.mid", "--allow-unchecked", "2").status).toBe(0);
    expect(gate("new.mid").status).toBe(1);
  });

  it("gives no level to a query that no method could compare", async () => {
    const { at, gaps, scanned } = folder({ "drums.wav": DRUMS, "songs/hook.mid": hook });
    const result = await scanned("drums.wav", "songs");
    expect([result.level, result.searched, gaps(result)]).toEqual([null, 0, ["query drums.wav"]]);
    expect(scanCsv([result]).trim().split("\n").slice(1)).toEqual([
      expect.stringContaining("Not checked: no tune"),
    ]);
    expect((await dedupe([at("drums.wav")], { against: [at("songs")] })).works).toBe(0);
    const pair = await compare(at("songs/hook.mid"), at("drums.wav"));
    expect([pair.level, gaps(pair)]).toEqual([null, ["source drums.wav"]]);
  });

  it("says so where recordings were compared by their sound alone", async () => {
    const { at, scanned } = folder({
      "drums.wav": DRUMS,
      "songs/other.wav": wav(clatter(2, 1)),
    });
    const result = await scanned("drums.wav", "songs");
    expect(result).toMatchObject({ level: "chance", bySoundAlone: true, unchecked: [] });
    expect(scansText([result])).toContain(
      "among 1 work searched by sound. No melody was compared.",
    );
    expect(comparisonText(await compare(at("drums.wav"), at("songs/other.wav")))).toContain(
      "A and B share no sound beyond chance. No melody was compared.",
    );
  });

  it("counts works without a tune apart, and names recordings that a method cannot take", async () => {
    const { at, gaps, scanned, indexed } = folder({
      "own.mid": OWN,
      "songs/hook.mid": hook,
      "songs/drums.wav": DRUMS,
      "songs/sung.wav": wav(sung(rows(HOOK).slice(0, 8))),
    });
    await indexed("songs");
    expect(await scanned("own.mid", "catalogue")).toMatchObject({
      level: "chance",
      searched: 2,
      tuneless: 1,
      unchecked: [],
    });
    const written = [
      await scanned("own.mid", "catalogue", { method: "edit" }),
      await find("CGAE", { in: [at("catalogue")] }),
    ];
    for (const result of written)
      expect([result.searched, result.tuneless, gaps(result)]).toEqual([
        1,
        1,
        ["source songs/sung.wav"],
      ]);
  });
});

describe("identical content", () => {
  it.each([
    ["two notes", "mid", midi({ Voice: "C4 C4" }), midi({ Voice: "C4 D4" })],
    ["silence", "wav", wav(silence(1)), wav(silence(1.5))],
  ])("is the same, and nothing else is: %s", async (_, ending, content, other) => {
    const [query, copy] = [`new.${ending}`, `songs/copy.${ending}`];
    const { at, scanned } = folder({
      [query]: content,
      [copy]: content,
      [`songs/other.${ending}`]: other,
    });
    const same = { level: "same", identical: true };
    expect(await compare(at(query), at(copy))).toMatchObject(same);
    expect((await scanned(query, "songs")).hits).toMatchObject([{ ...same, work: at(copy) }]);
  });

  it("does not make a few chosen notes, or free ones, a finding", async () => {
    const { at } = folder({ "a.mid": hook, "b.mid": hook, "c.mid": midi({ Voice: "C4 C4" }) });
    const bars = { bars: [1, 1], sourceBars: [1, 1] };
    expect((await compare(at("c.mid"), at("c.mid"), bars)).level).toBe("chance");
    expect((await compare(at("a.mid"), at("b.mid"), { ignore: [at("b.mid")] })).level).toBe(
      "chance",
    );
  });
});

it("shows an earlier file at the query's own path, but never the query itself", async () => {
  const { cwd, scanned, indexed } = folder({ "inbox/track.mid": hook, "inbox/other.mid": OWN });
  await indexed("inbox");
  expect(await scanned("inbox/track.mid", "catalogue")).toMatchObject({ hits: [], searched: 1 });
  writeFiles(cwd, { "inbox/track.mid": EARLIER });
  expect(await scanned("inbox/track.mid", "catalogue")).toMatchObject({
    hits: [{ earlierFile: true, level: "strong" }],
    searched: 2,
  });
});

it("records each input's hash, which for a catalogue follows its content alone", async () => {
  const { cwd, at, scanned, indexed } = folder({
    "own.mid": OWN,
    "songs/a.mid": hook,
    "songs/b.mid": OWN,
  });
  const inputs = async (source) => (await scanned("own.mid", source)).provenance.inputs;
  await indexed("songs");
  const [query, before] = await inputs("catalogue");
  expect(query).toEqual({
    role: "query",
    name: at("own.mid"),
    sha256: sha256Of(readFileSync(at("own.mid"))),
  });
  writeFiles(cwd, { "songs/b.mid": bridge });
  await indexed("songs");
  await indexed("songs", "fresh");
  const [[, updated], [, fresh]] = [await inputs("catalogue"), await inputs("fresh")];
  const sum = BigInt(`0x${sha256Of(hook)}`) + BigInt(`0x${sha256Of(bridge)}`);
  expect(BigInt(`0x${updated.sha256}`)).toBe(sum % 2n ** 256n);
  expect([updated.sha256, updated.files]).toEqual([fresh.sha256, 2]);
  expect(updated.sha256).not.toBe(before.sha256);
});
