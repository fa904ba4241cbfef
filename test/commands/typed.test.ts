import { join } from "node:path";
import { expect, test } from "vitest";
import { find, findReport, index } from "../../src/index.ts";
import { foundText } from "../../src/report/find.ts";
import { tempFolder } from "../support/folders.ts";

const root = tempFolder({
  "endings.abc": 'X:1\nM:4/4\nL:1/4\nK:C\n|:"C"CEGc|"F"BAGF|1"G"EDCD:|2"Bb"_BdfB|"C"c4|]\n',
  "leap.abc": "X:1\nM:4/4\nL:1/4\nK:C\nEGCB|AGFE|DFAG|FEDC|]\n",
});
const options = { in: [join(root, "endings.abc")], threads: 1 };

test.each([
  ["F G A Bb", "names", [65, 67, 69, 70]],
  ["G4 A4 C5", "names", [67, 69, 72]],
  ["F, G, A, B♭, C", "names", [65, 67, 69, 70, 72]],
  ["d e f# f", "names", [62, 64, 66, 65]],
  ["G4 A4 C5 G3", "names", [67, 69, 72, 55]],
  ["A3-B3-C4-D4", "names", [57, 59, 60, 62]],
  ["GGGEb", "names", [67, 67, 67, 63]],
  ["GGG_E2", "abc", [67, 67, 67, 63]],
  ["G2 G2 G2 E4", "abc", [67, 67, 67, 64]],
  ["G A B c", "abc", [67, 69, 71, 72]],
  ["C C G G A A G2", "abc", [60, 60, 67, 67, 69, 69, 67]],
  ["DE F#2 G/B♭/", "abc", [62, 64, 66, 67, 70]],
])("%s is read as %s", async (pattern, reading, pitches) => {
  const { readAs, notes } = await find(pattern, options);
  expect([readAs, notes.map(([, , pitch]) => pitch)]).toEqual([reading, pitches]);
});

test("the reading is shown, with the other where plain letters have two", async () => {
  const said = async (pattern) => foundText(await find(pattern, options)).split("\n")[1];
  expect(await said("F G A Bb")).toBe("Read as note names: F4 G4 A4 Bb4.");
  expect(await said("G A B C")).toBe("Read as ABC: G4 A4 B4 C4. None has G4 A4 B4 C5 either.");
  expect(await said("E G C B A")).toBe("Read as note names: E4 G4 C5 B4 A4.");
  const leap = join(root, "leap.abc");
  expect(foundText(await find("E G C B A", { ...options, in: [...options.in, leap] }))).toMatch(
    /^1 of 2 .*\nRead as ABC: E4 G4 C4 B4 A4. If you meant E4 G4 C5 B4 A4, type that./,
  );
  await expect(find("F G A Bb", { ...options, rhythm: true })).rejects.toThrow(/no rhythm/);
});

test("a figure is found as it is played, in files and in a catalogue", async () => {
  const to = join(root, "saved");
  await index(options.in, { to, threads: 1 });
  for (const source of [options.in[0], to]) {
    const hit = async (pattern, more) =>
      (await find(pattern, { in: [source], threads: 1, ...more })).hits[0];
    const played = [
      [6, 8],
      [12, 14],
    ];
    expect(await hit("GF_Bd", { rhythm: true })).toMatchObject({
      fromBar: 2,
      toBar: 4,
      times: 1,
      played,
    });
    expect(await hit("CDCEG")).toMatchObject({ fromBar: 3, toBar: 1 });
    expect(await hit("CEGc")).toMatchObject({ times: 1 });
    expect(await hit("C F Bb C", { chords: true })).toMatchObject({ fromBar: 1, toBar: 5 });
  }
  const { hits } = await findReport(await find("CDCEG", options), options);
  expect(hits[0]).toMatchObject({ from: 0, to: 4 });
});
