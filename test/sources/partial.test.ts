import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { index } from "../../src/index.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { piece } from "../support/tunes.ts";
import { abcOf, midiOf, tarOf } from "./support.ts";

const LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
const duet = Buffer.from(writeMidi(piece({ One: "C4 D4 E4 F4", Two: "C3 G3 C3 G3" })));
const tar = await tarOf({ "1.mid": midiOf(1), "2.mid": midiOf(2) });
const PARTIAL = { partial: true };

/** Each file, how many works it gives, and what is said of it. */
const CASES = [
  ["cut.mid", midiOf(1).subarray(0, -30), 1, /^it is cut off$/, PARTIAL],
  ["lost-track.mid", duet.subarray(0, duet.lastIndexOf("MTrk")), 1, /only \d of its \d/, PARTIAL],
  ["cut.krn", "**kern\n4c\n4d\n4e\n", 1, /cut off/, PARTIAL],
  ["after.abc", `${abcOf(1)}\nNow the second part.\nCDEF|GABc|\n`, 1, /on line 7/, PARTIAL],
  ["cut.tar", tar.subarray(0, 1100), 1, /cut-off tar/, PARTIAL],
  ["cut.json", JSON.stringify([1, 2, 3].map(abcOf)).slice(0, -9), 2, /cut-off JSON/, PARTIAL],
  ["cut-early.tar", tar.subarray(0, 300), 0, /cut-off tar/, {}],
  ["cut.zip", zipSync({ "1.mid": midiOf(1) }).subarray(0, -30), 0, /cut-off zip/, {}],
  ["pointer.mid", LFS, 0, /LFS pointer/, {}],
  ["pointer.webm", LFS, 0, /LFS pointer/, {}],
  ["prose.mid.gz", gzipSync("Not found."), 0, /not MIDI/, {}],
  ["no-note-yet.mid", midiOf(1).subarray(0, 24), 0, /^it is cut off$/, {}],
  ["drums.mid", writeMidi(piece({ drums: "C2 D2" })), 0, /drums/, { tuneless: true }],
];
const cwd = tempFolder({
  ...Object.fromEntries(CASES),
  "whole/1.mid": midiOf(1),
  "whole/no-end-mark.mid": midiOf(2).subarray(0, -4),
  "whole/typo.abc": abcOf(3).replace("|]", "R|]"),
  "whole/cover.png": LFS,
  "whole/README": "Some tunes.",
  "whole/settings.json": '{"tempo": 90}',
});

async function read(...sources) {
  const skipped = [];
  const paths = sources.map((source) => `${cwd}/${source}`);
  return { works: await loadWorks(paths, { onSkip: (each) => skipped.push(each) }), skipped };
}

test("clutter and repairs that lose nothing are not reported", async () => {
  expect(await read("whole")).toMatchObject({ works: { length: 3 }, skipped: [] });
});

test.each(CASES)("%s is reported once, and the batch goes on", async (name, _, count, why, how) => {
  const { works, skipped } = await read(name, "whole/1.mid");
  expect(works).toHaveLength(count + 1);
  expect(skipped).toEqual([{ work: `${cwd}/${name}`, reason: expect.stringMatching(why), ...how }]);
});

test("a catalogue remembers that a work was read in part", async () => {
  await index([`${cwd}/cut.mid`], { to: `${cwd}/catalogue` });
  expect((await read("catalogue")).skipped).toEqual([
    { work: `${cwd}/cut.mid`, reason: "it is cut off", partial: true },
  ]);
});

test("the terminal does not call such a work skipped", () => {
  const { stderr } = reprise(["inspect", "cut.mid"], { cwd });
  expect(stderr).toBe("Read only part of cut.mid: it is cut off\n");
});
