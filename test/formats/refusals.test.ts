import { gzipSync, strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { InputError, NotMusicError } from "../../src/base/errors.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { attributes, midi, musicXml, note, read } from "./support.ts";

const score = musicXml(
  attributes() + note("C", 4, 6) + note("D", 4, 6, '<tie type="start"/>'),
  note("D", 4, 12),
);
const mxl = (xml) => zipSync({ "META-INF/container.xml": strToU8("a.xml"), "a.xml": xml });

/** Stored, so that nothing but its checksum shows the change. */
const withFlippedBit = () => {
  const bytes = Buffer.from(
    zipSync({ "META-INF/container.xml": strToU8("a.xml"), "a.xml": strToU8(score) }, { level: 0 }),
  );
  bytes[bytes.indexOf("<step>D") + 6] ^= 1;
  return bytes;
};

test.each([
  [withFlippedBit(), /damaged/],
  ["RIFF\0\0\0\0WAVEfmt ", /it is a recording/],
  ["ID3\x04\0\0\0\0\x07\0", /it is a recording/],
  ["FLhd\x06", /FL Studio.*export/],
  [gzipSync(strToU8('<?xml version="1.0"?>\n<Ableton MajorVersion="5">')), /Ableton Live.*export/],
  ['<?xml version="1.0"?>\n<museScore version="1.14"/>', /MuseScore 1.*save it again/],
  ['<?xml version="1.0"?>\n<museScore version="4.20">', /MuseScore file that is cut off/],
  [score.slice(0, -60), /cut off/],
  [mxl(strToU8(score)).slice(0, -30), /damaged or cut-off zip/],
  [midi([0xff, 0xff, 0xff, 0x7f, 0x90, 60, 80]), /too long/],
  ["X:1\nK:C\nZ99999999|C", /too long/],
  ["X:1\nM:1/16\nK:C\nZ99999|C", /too many bars.*in a piece/],
  ["X:1\nK:C\nZ9999|C\n\n".repeat(201), /too many bars.*in one file/],
  ["X:1\nK:C\nz99999C\n\n".repeat(201), /too many bars.*in one file/],
  [`**kern\n${"*^\n".repeat(999)}`, /too few spines/],
  [score.replace("</step>", "</stop>"), /damaged MusicXML.*line 3/],
  [zipSync({ mimetype: strToU8(""), "NotationMetadata.xml": strToU8("") }), /Finale.*export/],
  ['<mei xmlns="http://www.music-encoding.org/ns/mei">', /MEI.*Convert/],
  ["**kern  **text\n4c  la\n*-  *-", /spaces.*tabs/],
  ["Finale(R) PC 2.0", /Finale.*export/],
  ["**kern\n1%999999999c\n*-", /too long/],
  [mxl(new Uint8Array(65 * 2 ** 20)), /too large/],
])("case %# is refused with its cause", async (content, message) => {
  const error = await read(content).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error).not.toBeInstanceOf(NotMusicError);
  expect(error.message).toMatch(message);
});

test.each([
  "",
  "<html><body>404</body></html>",
  "T: something\nK: another thing\nA bad cafe\n",
  `${"!! comment\r\n\r\n".repeat(60)}**harm\r\n`,
  "id,title\n1,MThd\n",
  "# Notes\n```\nX:1\nK:C\nCDE\n```\n",
])("%j is not music", async (text) => {
  await expect(read(text)).rejects.toBeInstanceOf(NotMusicError);
});

test("a tempo days after the last note is dropped, and such a time is never written", async () => {
  const late = [0xff, 0xff, 0xff, 0x7f, 0xff, 0x51, 3, 7, 161, 32];
  const stray = await read(midi([0, 0x90, 60, 80, 96, 0x80, 60, 0, ...late]));
  expect(stray.tempos).toEqual([]);
  const tempos = [{ time: 3e6, quartersPerMinute: 60 }];
  expect(() => writeMidi({ ...stray, tempos })).toThrow(InputError);
});
