// What stands beside a melodic finding: times, shares, chords, words and sections.
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, comparisonReport, scan } from "../../src/index.ts";
import { melodicIdentity } from "../../src/match/beside/identity.ts";
import { romanNumeral } from "../../src/music/harmony/symbols.ts";
import { parseTimes } from "../../src/music/seconds.ts";
import { comparisonText } from "../../src/report/compare.ts";
import { BRIDGE, EARLIER, HOOK, LATER, midi } from "../support/borrowing.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

/** "Auld Lang Syne", with some chords and words. */
const sheet = (key, [one, two, three, four], words, more = "") => `X:1
M:4/4
L:1/8
Q:1/4=80
K:${key}
P:Verse
C2|"${one}"F3E F2A2|"${two}"G3F G2AG|"${three}"F3F A2c2|"${four}"d6 d2|
w:${words}
P:Chorus
"${one}"c3A A2F2|"${two}"G3F G2AG|"${three}"F3D D2C2|"${four}"F6|${more}
`;
const triads = (...chords) =>
  chords.flatMap((chord, bar) =>
    chord.split(" ").flatMap((name) => rows(`${name}:4`, { start: 4 * bar })),
  );
const cwd = tempFolder({
  "old.abc": sheet(
    "F",
    ["F", "C7", "Dm", "Bb"],
    "Should auld ac-quain-tance be for-got and _ nev-er brought to mind",
  ),
  "new.abc": sheet(
    "F transpose=2",
    ["F", "C", "Dm7", "Gm"],
    "Oh dear ac-quain-tance, BE for-got for _ ev-er and a day",
  ),
  "bare.abc": sheet("F", [], "")
    .replaceAll('"undefined"', "")
    .replace(/^[wP]:.*\n/gm, ""),
  "charts/a.abc": 'X:1\nM:4/4\nL:1/4\nK:C\n"C"z4|"G"z4|"Am"z4|"F"z2"Fmaj7"z2|"C"z4|"E7"z4|\n',
  "charts/b.abc": 'X:1\nM:4/4\nL:1/4\nK:D\n"Em"z4|"D"z2"A7"z2|"Bm"z2"G"z2|"D"z4|\n',
  "earlier.mid": EARLIER,
  "later.mid": LATER,
  "band/song.mid": midi({
    Voice: `${HOOK} ${BRIDGE}`,
    Piano: triads(
      "C2 E3 G3 C4",
      "F2 F3 A3 C4",
      "G2 G3 B3 D4",
      "A2 E3 A3 C4",
      "D2 F3 A3 D4",
      "C2 E3 G3 C4",
    ),
  }),
  "hook.mid": midi({ Voice: HOOK }),
});
const compared = (a, b, options) => compare(join(cwd, a), join(cwd, b), { threads: 1, ...options });
const symbols = ({ chords }) => chords.map(({ symbol }) => symbol).join(" ");

test("a passage has seconds from each song's tempo, and --time selects as --bars does", async () => {
  const byBars = await compared("later.mid", "earlier.mid", { bars: [9, 14], sourceBars: [1, 6] });
  const [{ query, source }] = byBars.passages;
  expect([query.fromSeconds, source.toSeconds]).toEqual([
    query.from / 2,
    expect.closeTo(0.6 * source.to),
  ]);
  const byTime = await compared("later.mid", "earlier.mid", {
    time: [16, 28],
    sourceTime: [0, 14.4],
  });
  expect({ ...byTime, selected: byBars.selected, provenance: byBars.provenance }).toEqual(byBars);
  expect(comparisonText(byTime)).toContain("0:16–0:28 of A and 0:00–0:14 of B");
  await expect(compared("later.mid", "earlier.mid", { time: [600, 700] })).rejects.toThrow(
    "before 10:00",
  );
  expect(
    ["0:45-1:10", "45–70.5", "1:00:00-1:00:30", "1:10-0:45", "0:75-2:00", "45"].map(parseTimes),
  ).toEqual([[45, 70], [45, 70.5], [3600, 3630], undefined, undefined, undefined]);
});

test("the share is of each whole song, whatever was selected", async () => {
  const hook = rows(HOOK).length;
  const { share } = await compared("hook.mid", "earlier.mid", { sourceBars: [1, 6] });
  expect(share).toEqual({ query: 1, source: hook / (hook + rows(BRIDGE).length) });
  expect((await compared("hook.mid", "earlier.mid", { sourceBars: [9, 14] })).share).toEqual({
    query: 0,
    source: 0,
  });
});

test("percent melodic identity counts equal pitch classes against the mean length", () => {
  const scale = [0, 2, 4, 5, 7, 9, 11, 12, 7, 4];
  expect(
    melodicIdentity(
      scale,
      scale.map((pitch) => pitch + 9),
      3,
    ),
  ).toBe(100);
  expect(melodicIdentity(scale, scale.with(3, 6), 0)).toBe(90);
  expect(melodicIdentity(scale, scale.toSpliced(4, 2), 0)).toBe(88.9);
  expect(melodicIdentity([0, 0, 0, 0], [1, 1, 1, 1], 0)).toBe(0);
});

test("chords, words and sections stand beside the finding, and do not change it", async () => {
  const result = await compared("new.abc", "old.abc");
  const [{ query, source, chordAgreement, identity }] = result.passages;
  expect([symbols(query), symbols(source)]).toEqual([
    "G D Em7 Am G D Em7 Am",
    "F C7 Dm Bb F C7 Dm Bb",
  ]);
  expect(source).toMatchObject({
    lyrics: "Should auld acquaintance be forgot and never brought to mind",
    sections: ["Verse", "Chorus"],
    chordsEstimated: false,
  });
  expect([chordAgreement, identity, result.identity]).toEqual([26 / 29, 100, 100]);
  expect(result.words).toMatchObject([{ text: "acquaintance, BE forgot", query: { bar: 1 } }]);
  expect(result.score).toBe((await compared("new.abc", "bare.abc")).score);
  expect(comparisonText(result)).toContain(
    "Chords of B: F C7 Dm Bb F C7 Dm Bb (I V7 vi IV I V7 vi IV)",
  );
});

test("an arrangement's chords are estimated and marked, in a scan of a folder too, and a lone tune has none", async () => {
  const [passage] = (await compared("hook.mid", "band/song.mid")).passages;
  expect([symbols(passage.source), passage.source.chordsEstimated]).toEqual([
    "C F G Am Dm C",
    true,
  ]);
  expect(passage.query).toMatchObject({ chords: [], chordsEstimated: false, lyrics: "" });
  const [{ hits }] = await scan([join(cwd, "hook.mid")], { in: [join(cwd, "band")], threads: 1 });
  expect(hits[0].passages[0].source).toEqual(passage.source);
});

test("two chord charts are compared by their progressions, and the page counts who else has those", async () => {
  const result = await compared("charts/a.abc", "charts/b.abc");
  expect(result).toMatchObject({ level: null, passages: [], chordsAlone: true });
  const [{ query, source, semitones }] = result.progressions;
  expect([symbols(query), symbols(source), semitones]).toEqual(["C G Am F C", "D A7 Bm G D", -2]);
  const report = await comparisonReport(result, {
    priorArt: ["old.abc", "new.abc", "bare.abc"].map((name) => join(cwd, name)),
    threads: 1,
  });
  expect(report.progressions[0].holders).toMatchObject({ songs: 1, of: 2, isSample: false });
});

test.each([
  ["C", "I"],
  ["Dm7", "ii7"],
  ["Bb", "♭VII"],
  ["Bm7b5/A", "vii°7"],
  ["Fmaj7", "IVmaj7"],
  ["Gaug", "V+"],
  ["Cadd9", "I"],
  ["N.C.", ""],
])("%s in C major is %s", (symbol, numeral) => {
  expect(romanNumeral(symbol, { sharps: 0, minor: false })).toBe(numeral);
});
