import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { rows } from "../support/tunes.ts";
import { attributes, musicXml, note, notesOf, PART_LIST, read, tidyRows } from "./support.ts";

const TIE = ['<tie type="start"/>', '<tie type="stop"/>'];
const TRIPLET =
  "<time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>";
const BARS = [
  attributes() + note("G", 4, 6),
  note("A", 4, 0, "", "<grace/>") +
    note("C", 5, 2, TRIPLET) +
    note("D", 5, 2, TRIPLET) +
    note("E", 5, 2, TRIPLET) +
    note("F#", 5, 6, TIE[0]),
  `${note("F#", 5, 3, TIE[1])}<note><rest/><duration>3</duration></note>${note("C", 5, 6)}${note("E", 5, 6, "", "<chord/>")}`,
];
const TEXTS = {
  musicxml: musicXml(...BARS),
  timewise: `<score-timewise>${PART_LIST}${BARS.map((bar, i) => `<measure number="${i}">\n<part id="P1">${bar}</part></measure>`).join("")}</score-timewise>`,
  abc: 'X:1\nT:Für Élise & co\nM:2/4\nL:1/8\nK:C\nG2|"Am"{A}(3cde ^f2-|\nf z [c2e2]|]\n',
  kern: "!!!OTL: Für Élise & co\n**harm\t**kern\t**text\n*\t*M2/4\t*\n.\t4g\tla\n=1\t=1\t=1\n.\t8aq\t.\n2I\t12cc\t.\n.\t12dd\t.\n.\t12ee\t.\n.\t[4ff#\t.\n=2\t=2\t=2\n.\t8ff#]\t.\n.\t8r\t.\n.\t4cc 4ee\t.\n==\t==\t==\n*-\t*-\t*-\n",
};
const TUNE = tidyRows(rows("G4 C5:1/3 D5 E5 F#5:1.5 r:0.5 C5+E5:1"));

describe.each(Object.entries(TEXTS))("%s", (_, text) => {
  test.each([
    ["as it is", text],
    ["with a byte-order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("gives the pickup, grace note, triplet, tie and chord: %s", async (_, content) => {
    const piece = await read(content);
    expect(notesOf(piece)).toEqual(TUNE);
    expect(piece).toMatchObject({
      title: "Für Élise & co",
      downbeats: [1, 3],
      meters: [{ time: 0, beats: 2, unit: 4 }],
      repairs: [],
    });
  });

  test("gives the same notes in Latin-1", async () => {
    expect(notesOf(await read(Buffer.from(text, "latin1")))).toEqual(TUNE);
  });
});

describe("MusicXML", () => {
  test("an .mxl opens though an apostrophe breaks its container", async () => {
    const container =
      "<container><rootfiles><rootfile full-path='It's_me.xml'/></rootfiles></container>";
    const zipped = zipSync({
      "META-INF/container.xml": strToU8(container),
      "a.xml": strToU8("<other/>"),
      "It's_me.xml": strToU8(TEXTS.musicxml),
    });
    expect(notesOf(await read(zipped))).toEqual(TUNE);
  });

  test("a transposing instrument gives its sounding pitch", async () => {
    const transpose =
      "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic><octave-change>-1</octave-change></transpose>";
    expect(notesOf(await read(musicXml(attributes(transpose) + note("D", 5, 12))))).toEqual(
      rows("C4:2"),
    );
  });

  test("a tie is joined though its end comes first in the file, and cue notes are silent", async () => {
    const late = `<forward><duration>6</duration></forward>${note("C", 4, 6, TIE[1])}<backup><duration>12</duration></backup>`;
    const piece = await read(
      musicXml(attributes() + late + note("C", 4, 6, TIE[0]) + note("B", 4, 6, "", "<cue/>")),
    );
    expect(notesOf(piece)).toEqual(rows("C4:2"));
  });

  test("a bar that is never closed loses none of the later ones", async () => {
    const piece = await read(TEXTS.musicxml.replace("</measure>", ""));
    expect(notesOf(piece)).toEqual(TUNE);
    expect(piece.repairs).toHaveLength(1);
  });

  test("a transposition of one staff leaves the other alone", async () => {
    const transpose = '<transpose number="2"><chromatic>-12</chromatic></transpose>';
    const bar = note("C", 4, 6, "<staff>1</staff>") + note("C", 4, 6, "<staff>2</staff>");
    expect(notesOf(await read(musicXml(attributes(transpose) + bar)))).toEqual(rows("C4 C3"));
  });

  test("a score at concert pitch is not transposed for its parts", async () => {
    const forPart =
      "<for-part><part-transpose><chromatic>-2</chromatic></part-transpose></for-part>";
    expect(notesOf(await read(musicXml(attributes(forPart) + note("C", 4, 6))))).toEqual(
      rows("C4"),
    );
  });

  test("a whole bar's rest in another part does not stretch the pickup", async () => {
    const rest = '<note><rest measure="yes"/><duration>12</duration></note>';
    const resting = `<part id="P2"><measure>${attributes()}${rest}</measure></part>`;
    const piece = await read(TEXTS.musicxml.replace("</part>", `</part>${resting}`));
    expect([notesOf(piece), piece.downbeats]).toEqual([TUNE, [1, 3]]);
  });

  test("rhythm slashes are no tune", async () => {
    const slash = note("B", 4, 6, "<notehead>slash</notehead>");
    const piece = await read(musicXml(attributes() + note("C", 4, 6) + slash));
    expect([notesOf(piece), piece.parts[1].drums]).toEqual([rows("C4"), true]);
  });

  test("a printed tempo, a sum of meters, and the title of a score that was never named", async () => {
    const time =
      "<attributes><time><beats>2+1</beats><beat-type>8</beat-type><beats>1</beats><beat-type>4</beat-type></time></attributes>";
    const tempo =
      "<direction><direction-type><metronome><beat-unit>quarter</beat-unit><beat-unit-dot/><per-minute>60</per-minute></metronome></direction-type></direction>";
    const credit =
      "<credit><credit-type>title</credit-type><credit-words><![CDATA[Rock & Roll]]></credit-words></credit>";
    const text = musicXml(time + tempo + note("C", 4, 1)).replace(
      /Für.*<\/work>/,
      `Untitled score</work-title></work>${credit}`,
    );
    expect(await read(text)).toMatchObject({
      title: "Rock & Roll",
      meters: [{ beats: 5, unit: 8 }],
      tempos: [{ quartersPerMinute: 90 }],
    });
  });

  test("an .mxl that was zipped again on a Mac opens without its container", async () => {
    const zipped = zipSync({
      "__MACOSX/._a.xml": strToU8("\0\x05"),
      "a.xml": strToU8(TEXTS.musicxml),
    });
    expect(notesOf(await read(zipped))).toEqual(TUNE);
  });

  test("unpitched notes are drums", async () => {
    const piece = await read(
      musicXml(`${attributes()}<note><unpitched/><duration>12</duration></note>`),
    );
    expect(piece.parts).toMatchObject([{ drums: true }]);
  });
});
