import { describe, expect, test } from "vitest";
import { rows } from "../support/tunes.ts";
import { attributes, musicXml, note, notesOf, read, tidyRows } from "./support.ts";

const sung = (text, syllabic = "single", number = 1) =>
  `<lyric number="${number}"><syllabic>${syllabic}</syllabic><text>${text}</text></lyric>`;
const back = (duration) => `<backup><duration>${duration}</duration></backup>`;
const style = (type, bars = "", staff = "") =>
  `<attributes><measure-style${staff}><measure-repeat type="${type}">${bars}</measure-repeat></measure-style></attributes>`;
const BAR_REST = '<note><rest measure="yes"/><duration>12</duration></note>';

describe("an overfilled bar does not move the next", () => {
  const fifth =
    "<type>16th</type><time-modification><actual-notes>5</actual-notes><normal-notes>4</normal-notes></time-modification>";
  const fine = attributes().replace(">6<", ">480<");
  test.each([
    ["tuplets rounded down", attributes() + note("C", 4, 1, fifth).repeat(5) + note("D", 4, 6)],
    ["tuplets rounded up, with no type", fine + note("C", 4, 69).repeat(7) + note("D", 4, 480)],
    [
      "a hidden rest",
      `${attributes()}${note("C", 4, 12)}<note print-object="no"><rest/><duration>3</duration></note>`,
    ],
    [
      "a step forward",
      `${attributes()}${note("C", 4, 12)}<forward><duration>6</duration></forward>`,
    ],
  ])("%s", async (_, first) => {
    expect((await read(musicXml(first, note("E", 4, 480)))).downbeats).toEqual([0, 2]);
  });

  test("but printed notes do", async () => {
    const piece = await read(musicXml(attributes() + note("C", 4, 18), note("E", 4, 3)));
    expect(piece.downbeats).toEqual([0, 3]);
  });
});

test("a part in 6/8 keeps step with one in 2/4", async () => {
  const compound = attributes().replace(">2<", ">6<").replace(">4<", ">8<");
  const other = `<part id="P2"><measure>${compound}${note("G", 4, 9).repeat(2)}</measure><measure>${note("A", 4, 18)}</measure></part>`;
  const text = musicXml(attributes() + note("C", 4, 12), note("D", 4, 12));
  const piece = await read(text.replace("</part>", `</part>${other}`));
  expect([notesOf(piece), notesOf(piece, 1)]).toEqual([rows("C4:2 D4"), rows("G4 G4 A4:2")]);
});

describe("a repeat-bar sign", () => {
  const [c, d] = [attributes() + note("C", 4, 12), note("D", 4, 12)];
  test.each([
    [
      "lasts until it is stopped",
      [c, style("start", 1) + BAR_REST, "", style("stop") + d],
      "C4:2 C4 C4 D4",
    ],
    ["may stand for two bars", [c, d, style("start", 2) + BAR_REST, BAR_REST], "C4:2 D4 C4 D4"],
    [
      "adds nothing to notes that are written out",
      [c, style("start", 1) + note("C", 4, 12)],
      "C4:2 C4",
    ],
    [
      "may hold for one staff",
      [c + back(12) + note("C", 3, 12, "<staff>2</staff>"), style("start", 1, ' number="2"') + d],
      "C3+C4:2 C3+D4",
    ],
  ])("%s", async (_, bars, notes) => {
    expect(notesOf(await read(musicXml(...bars)))).toEqual(tidyRows(rows(notes)));
  });
});

test("small notes with words are sung, to the end of their melisma", async () => {
  const cue = (step, extra) => note(step, 4, 3, extra, "<cue/>");
  const bars = [attributes() + cue("C", sung("la")) + cue("D") + note("E", 4, 3) + cue("F")];
  expect(notesOf(await read(musicXml(...bars)))).toEqual(rows("C4:0.5 D4 E4"));
});

test("an arpeggio is tied into its chord", async () => {
  const [start, stop] = ['<tie type="start"/>', '<tie type="stop"/>'];
  const bar =
    note("C", 4, 3, start) +
    note("E", 4, 3, start) +
    note("C", 4, 6, stop) +
    note("E", 4, 6, stop, "<chord/>");
  expect(notesOf(await read(musicXml(attributes() + bar)))).toEqual([
    [0, 2, 60],
    [0.5, 1.5, 64],
  ]);
});

test("a part may change between percussion and pitches", async () => {
  const clef = (sign) => `<clef><sign>${sign}</sign></clef>`;
  const piece = await read(
    musicXml(
      attributes(clef("percussion")) + note("C", 5, 12),
      attributes(clef("G")) + note("D", 4, 12),
    ),
  );
  expect([notesOf(piece), piece.parts[1].drums]).toEqual([rows("r:2 D4:2"), true]);
});

test("chords sound as their part does; words, marks and endings are kept", async () => {
  const harmony = (kind, more = "") =>
    `<harmony><root><root-step>E</root-step></root><kind text="x">${kind}</kind>${more}</harmony>`;
  const flatNine =
    "<bass><bass-step>G</bass-step><bass-alter>1</bass-alter></bass><degree><degree-value>9</degree-value><degree-alter>-1</degree-alter><degree-type>add</degree-type></degree><offset>6</offset>";
  const piece = await read(
    musicXml(
      attributes("<transpose><chromatic>-2</chromatic></transpose>") +
        harmony("minor") +
        harmony("dominant", flatNine) +
        note("C", 4, 12, sung("ev", "begin") + sung("all", "single", 2)),
      `<barline><ending type="start" number="1"/></barline><direction><direction-type><rehearsal>B</rehearsal></direction-type></direction>${harmony("none")}${note("D", 4, 12, sung("er", "end"))}<barline><ending type="stop" number="1"/><repeat direction="backward"/></barline>`,
      `<barline><ending type="start" number="2"/></barline>${note("E", 4, 12)}`,
    ),
  );
  expect(piece).toMatchObject({
    chords: [
      { time: 0, symbol: "Dm" },
      { time: 1, symbol: "D7b9/F#" },
      { time: 2, symbol: "N.C." },
    ],
    lyrics: [
      [
        { time: 0, text: "ev-" },
        { time: 2, text: "er" },
      ],
      [{ time: 0, text: "all" }],
    ],
    sections: [{ time: 2, name: "B" }],
    played: [
      [0, 4],
      [0, 2],
      [4, 6],
    ],
  });
});

test.each([
  ["A. Writer (1911)", "A. Writer", 1911],
  ["A. Writer (1850-1911)", "A. Writer (1850-1911)", undefined],
  ["Trad., arr. 2004", "Trad., arr. 2004", undefined],
  ["Composer / arranger", undefined, undefined],
])("the composer %s, and no year from the encoding or the rights", async (credit, artist, year) => {
  const about = `</work><identification><creator type="lyricist">B. Poet</creator><creator type="composer">${credit}</creator><rights>© 1999</rights><encoding><encoding-date>2020-01-02</encoding-date></encoding></identification>`;
  const piece = await read(musicXml(note("C", 4, 1)).replace("</work>", about));
  expect([piece.artist, piece.year]).toEqual([artist, year]);
});

test("a declared encoding is honoured", async () => {
  const text = musicXml(note("C", 4, 1)).replace("UTF-8", "ISO-8859-1");
  expect((await read(Buffer.from(text, "latin1"))).title).toBe("Für Élise & co");
});
