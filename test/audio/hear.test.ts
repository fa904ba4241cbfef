import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hear } from "../../src/audio/hear.ts";
import { inMemory } from "../../src/formats/archive.ts";
import { soundKindOf } from "../../src/formats/sound.ts";
import { noteRows } from "../../src/music/notes.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp } from "../support/songs.ts";
import {
  drummed,
  ffmpeg,
  HAS_FFMPEG,
  joined,
  noise,
  played,
  silence,
  spoken,
  sung,
  wav,
} from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

const TUNE = rows("C4 E4 G4 G4 | A4:0.5 F4 D4:1 G4 E4 | C4:2");
const pitchesOf = (notes) => notes.map(([, , pitch]) => pitch);
const heard = (bytes) => hear(inMemory(bytes));
const notesIn = async (bytes) => noteRows((await heard(bytes)).parts[0].notes);

describe("one voice", () => {
  test("gives its notes, repeated ones too, in time with the sound", async () => {
    const notes = await notesIn(wav(joined(silence(1), sung(TUNE))));
    expect(pitchesOf(notes)).toEqual(pitchesOf(TUNE));
    for (const [i, [onset]] of notes.entries())
      expect(Math.abs(onset - 1 - TUNE[i][0] / 2)).toBeLessThan(0.08);
  });

  test.each([-19.3, 0.4, 26])("is in tune with itself, %s semitones up", async (semitones) => {
    const { parts, recording } = await heard(wav(sung(TUNE, { semitones })));
    expect([...parts[0].notes.pitch]).toEqual(
      pitchesOf(TUNE).map((pitch) => pitch + Math.round(semitones)),
    );
    expect(Math.abs(recording.tuning - semitones + Math.round(semitones))).toBeLessThan(0.1);
  });

  test.each([
    { rate: 8000, bytes: 1, channels: 1 },
    { rate: 44_100, bytes: 2, channels: 2 },
    { rate: 96_000, bytes: 3, channels: 6 },
  ])("is the same in a WAV file of %o", async (format) => {
    const { parts, recording } = await heard(wav(sung(TUNE, format), format));
    expect([...parts[0].notes.pitch]).toEqual(pitchesOf(TUNE));
    expect(recording.seconds).toBeCloseTo(5.3, 2);
  });

  test("is heard in two channels that cancel each other", async () => {
    const file = wav(sung(TUNE), { channels: 2 });
    for (let at = 46; at < file.length; at += 4) file.writeInt16LE(-file.readInt16LE(at), at);
    expect(pitchesOf(await notesIn(file))).toEqual(pitchesOf(TUNE));
  });
});

test("a band is a mix, with its tuning and the line that stands out", async () => {
  const tune = madeUp(1, 4);
  const { parts, recording } = await heard(wav(played(tune, { semitones: 0.3 })));
  expect(recording.texture).toBe("mix");
  expect(Math.abs(recording.tuning - 0.3)).toBeLessThan(0.1);
  const notes = noteRows(parts[0].notes);
  const sounding = (time) => notes.findLast(([onset]) => onset <= time)?.[2];
  const right = tune.filter(
    ([onset, length, pitch]) => sounding((onset + length / 2) / 2) === pitch,
  );
  expect(right.length).toBeGreaterThan(0.8 * tune.length);
});

test.each([
  ["silence", silence(3), "silence"],
  ["noise", noise(3), "unpitched"],
  ["drums", drummed(4), "unpitched"],
  ["one held tone", sung([[0, 6, 69]]), "unpitched"],
  ["speech", spoken(4), "speech"],
  ["a click", noise(0.001), "unpitched"],
])("%s has no tune", async (_, sound, texture) => {
  expect(await heard(wav(sound))).toMatchObject({ parts: [], recording: { texture } });
});

test("a cut-off WAV file gives what it holds", async () => {
  const file = wav(sung(TUNE));
  expect(pitchesOf(await notesIn(file.subarray(0, 44 + 2 * 2.5 * 22_050 + 1)))).toEqual(
    pitchesOf(TUNE).slice(0, 6),
  );
});

test.each([
  [wav(silence(0)), /it is WAV, but holds no sound/],
  [wav(silence(1), { rate: 7 }), /damaged: it claims 7 samples a second/],
  [Buffer.from(`fLaC${"x".repeat(999)}`), /it is FLAC, but holds no sound/],
  [Buffer.from(`ID3\x04\0\0\0\0\0\x05${"x".repeat(999)}`), /it is MP3, but holds no sound/],
])("a file without sound says so", async (bytes, message) => {
  await expect(heard(bytes)).rejects.toThrow(message);
});

test("a recording past the limit is refused before it is analysed", async () => {
  const format = { rate: 1000, bytes: 1 };
  await expect(heard(wav(silence(31 * 60, 1000), format))).rejects.toThrow(
    "it is too long: the limit is 30 minutes",
  );
});

test("neither text in UTF-16 nor a photograph is taken for sound", async () => {
  expect(await soundKindOf(Buffer.from("\ufeffX:1", "utf16le"))).toBeUndefined();
  expect(await soundKindOf(Buffer.from("\0\0\0\x18ftypheic"))).toBeUndefined();
});

describe.skipIf(!HAS_FFMPEG)("as people save it", () => {
  const cwd = tempFolder({ "tune.wav": wav(sung(TUNE)) });
  const saved = (name, ...flags) => {
    ffmpeg(cwd, "-y", "-i", "tune.wav", ...flags, name);
    return readFileSync(join(cwd, name));
  };
  const picture = ["-f", "lavfi", "-i", "color=s=16x16:d=5:r=1"];

  test.each([
    ["a.mp3", "-ar", "44100", "-ac", "2"],
    ["bare.mp3", "-id3v2_version", "0", "-write_xing", "0"],
    ["a.flac", "-ar", "48000", "-sample_fmt", "s32"],
    ["a.ogg", "-c:a", "libvorbis"],
    ["a.opus"],
    ["float.wav", "-c:a", "pcm_f32le"],
    ["long.wav", "-rf64", "always"],
    ["a.m4a"],
    ["a.aac"],
    ["a.aiff"],
    ["a.webm"],
    ["film.mp4", ...picture],
  ])("%s gives the same notes at the same times", async (name, ...flags) => {
    const notes = await notesIn(saved(name, ...flags));
    expect(pitchesOf(notes)).toEqual(pitchesOf(TUNE));
    expect(Math.abs(notes.at(-1)[0] - TUNE.at(-1)[0] / 2)).toBeLessThan(0.15);
  });

  test.each(["cut.mp3", "cut.flac", "cut.ogg", "cut.opus"])(
    "%s gives what it holds",
    async (name) => {
      const bytes = saved(name, "-page_duration", "200000");
      const pitches = pitchesOf(await notesIn(bytes.subarray(0, Math.round(0.8 * bytes.length))));
      expect(pitches.length).toBeGreaterThan(5);
      expect(pitches).toEqual(pitchesOf(TUNE).slice(0, pitches.length));
    },
  );

  test("a film without sound, and an M4A file without its index, say why", async () => {
    await expect(heard(saved("mute.mp4", ...picture, "-map", "1"))).rejects.toThrow(
      "no sound track",
    );
    await expect(heard(saved("cut.m4a").subarray(0, 9000))).rejects.toThrow(
      "cut off before its index",
    );
  });

  test("without ffmpeg, an M4A file says how to get it", () => {
    saved("memo.m4a");
    const { status, stderr } = reprise(["inspect", "memo.m4a"], { cwd, env: { PATH: cwd } });
    expect(status).toBe(2);
    expect(stderr).toMatch(/it is M4A, which needs ffmpeg on the PATH.*install ffmpeg/);
  });

  test("ffmpeg follows no playlist to another file, and takes no name for a protocol", async () => {
    const playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.aac\n#EXT-X-ENDLIST\n";
    saved("other.aac");
    writeFileSync(join(cwd, "list.m3u8"), playlist);
    const list = { ...inMemory(Buffer.from(playlist)), path: join(cwd, "list.m3u8") };
    await expect(hear(list)).rejects.toThrow("holds no sound");

    writeFileSync(join(cwd, "concat:other.aac"), saved("own.m4a", "-t", "3"));
    expect(
      reprise(["inspect", "concat:other.aac", "--json"], { cwd }).json.recording.seconds,
    ).toBeLessThan(3.2);
  });
});

test("a file larger than any score may be is streamed", () => {
  const format = { rate: 192_000, bytes: 4, channels: 8 };
  const start = wav(silence(0), format);
  start.writeUInt32LE(70e6, 40);
  const cwd = tempFolder({ "large.wav": start });
  truncateSync(join(cwd, "large.wav"), 70e6);
  expect(reprise(["inspect", "large.wav", "--json"], { cwd }).json.recording.seconds).toBeCloseTo(
    11.39,
    1,
  );
});
