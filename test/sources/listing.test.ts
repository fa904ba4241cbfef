import { symlinkSync, truncateSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import * as formats from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { piece } from "../support/tunes.ts";

const tune = writeMidi(piece({ Tune: "r:0.5 C4:1 D4 E4 F4 G4 A4 B4 C5" }));
const book = "X:1\nK:C\nCDEF|\n\nX:2\nK:G\nGABc|\n";
const contents = {
  "茉莉花 copy.MID": tune,
  "annotated/no-extension": tune,
  "annotated/beat_midi.txt": strToU8("0.25 1 1\r1.75 1 1\r"),
  "book.abc": strToU8(book),
  "README.txt": strToU8("hello"),
  "__MACOSX/._a.mid": strToU8("junk"),
  "voice.wav": strToU8("RIFF\0\0\0\0WAVE"),
};
const cwd = tempFolder({
  ...Object.fromEntries(Object.entries(contents).map(([name, bytes]) => [`songs/${name}`, bytes])),
  "songs.zip": zipSync(contents),
  "list.txt": "songs/book.abc#2\r\nsongs.zip/book.abc#1\r\nsongs/gone.mid\r\n",
  "empty/notes.txt": "nothing",
  "huge/disk.iso": "",
  "huge/long.mid": tune,
});
symlinkSync("..", `${cwd}/songs/annotated/loop`);
for (const name of ["disk.iso", "long.mid"]) truncateSync(`${cwd}/huge/${name}`, 3 * 2 ** 30);
const inspect = (...sources) => reprise(["inspect", ...sources, "--json"], { cwd });

test.each(["songs", "songs.zip"])(
  "%s gives every work, names what it skips, and passes over clutter",
  (source) => {
    const { status, lines, stderr } = inspect(source);
    expect(status).toBe(0);
    expect(lines.map(({ work }) => work)).toEqual(
      ["annotated/no-extension", "book.abc#1", "book.abc#2", "茉莉花 copy.MID"].map(
        (name) => `${source}/${name}`,
      ),
    );
    expect(lines[0].downbeats).toEqual([0.5, 3.5]);
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringMatching(/voice\.wav: it is WAV, but holds no sound/),
    ]);
  },
);

test("a fault of the program on one file costs a batch only that file", async () => {
  vi.spyOn(formats, "piecesIn").mockRejectedValueOnce(new TypeError("a slip"));
  const skipped = [];
  const onSkip = ({ reason }) => skipped.push(reason);
  expect(
    await loadWorks([`${cwd}/songs/annotated/no-extension`, `${cwd}/songs/book.abc`], { onSkip }),
  ).toHaveLength(2);
  expect(skipped).toEqual([expect.stringMatching(/^Reprise failed on it: a slip/)]);
});

test("a work's id names it again, in a list too", () => {
  const { lines, stderr } = inspect("@list.txt", "songs.zip/annotated");
  expect(lines.map(({ work }) => work)).toEqual([
    "songs/book.abc#2",
    "songs.zip/book.abc#1",
    "songs.zip/annotated/no-extension",
  ]);
  expect(stderr).toMatch(/gone\.mid: there is no such file/);
});

test.each([
  ["gone", /gone: there is no such file/],
  ["empty", /empty: it holds no music files/],
  ["songs.zip/gone.mid", /gone\.mid: the archive holds no such file/],
  ["songs/README.txt", /README\.txt: it is not MIDI/],
  ["huge", /^reprise: huge\/long\.mid: it is too large/],
])("%s is refused with its cause", (source, message) => {
  expect(inspect(source)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
