// Sound as recorders, streams and tag editors leave it, and sound that is damaged.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { decode } from "../../src/audio/decode.ts";
import { hear } from "../../src/audio/hear.ts";
import { tagsOf } from "../../src/audio/tags.ts";
import { InputError } from "../../src/base/errors.ts";
import { inMemory } from "../../src/formats/archive.ts";
import { index, listWorks } from "../../src/index.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { ffmpeg, HAS_FFMPEG, sung, wav } from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

const TUNE = rows("C4 E4 G4 F4 | A4:0.5 F4 D4:1 G4 E4 | C4:2");
const plain = wav(sung(TUNE));
const cwd = tempFolder({ "tune.wav": plain, "text.mp3": "Not found." });
const heard = (bytes, name) => hear({ ...inMemory(bytes), name });
const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));
const id3 = (size) => concat("ID3\x04\0\0\0\0\0", [size], Buffer.alloc(size));
const changed = (bytes, change) => {
  const copy = Buffer.from(bytes);
  change(copy);
  return copy;
};

/** Gives why some is missing. */
async function expectTune(bytes, name, lateBy = 0) {
  const { parts, partial } = await heard(bytes, name);
  const { pitch, onset } = parts[0].notes;
  expect([...pitch]).toEqual(TUNE.map((note) => note[2]));
  expect(Math.abs(onset.at(-1) - lateBy - TUNE.at(-1)[0] / 2)).toBeLessThan(0.15);
  return partial;
}

const withChunk = (chunk) => concat(plain.subarray(0, 36), chunk, plain.subarray(36));

test.each([
  ["a chunk of odd length", withChunk("bext\x03\0\0\0abc\0")],
  ["such a chunk without its padding", withChunk("bext\x03\0\0\0abc")],
  ["20-bit samples", changed(wav(sung(TUNE), { bytes: 3 }), (file) => file.writeUInt16LE(20, 34))],
  ["a stream's unknown length", changed(plain, (file) => file.fill(255, 40, 44))],
  ["two tags before it", concat(id3(20), id3(30), plain)],
])("a WAV file with %s is heard whole", async (_, bytes) => {
  expect(await expectTune(bytes)).toBeUndefined();
});

test("a file named as sound gets no message about notation", () => {
  writeFileSync(join(cwd, "zeros.flac"), Buffer.alloc(999));
  const { stderr } = reprise(["inspect", "text.mp3", "zeros.flac"], { cwd });
  expect(stderr).toMatch(/text.mp3: it is named as a recording.*\n.*zeros.flac: .*holds no sound/);
});

describe.skipIf(!HAS_FFMPEG)("as other programs write it", () => {
  const saved = (name, ...flags) => {
    ffmpeg(
      cwd,
      "-y",
      "-i",
      "tune.wav",
      ...flags.flatMap((each) => each.split(" ")),
      "-fflags",
      "+bitexact",
      name,
    );
    return readFileSync(join(cwd, name));
  };
  const PAGES = "-page_duration 200000";
  const silence = "-f lavfi -t 5 -i anullsrc";

  test.each([
    ["mid-frame.mp3", () => saved("a.mp3", "-id3v2_version 0 -write_xing 0").subarray(33)],
    ["junk-after.mp3", () => concat(saved("a.mp3"), Buffer.alloc(99_000, "junk"))],
    ["joined.mp3", () => concat(saved("a.mp3", "-t 2.5"), saved("b.mp3", "-ss 2.5"))],
    ["in-riff.mp3", () => saved("a.wav", "-c:a libmp3lame")],
    ["tags.flac", () => concat(id3(20), id3(30), saved("a.flac"), "TAG", Buffer.alloc(125))],
    ["adpcm.wav", () => saved("a.wav", "-c:a adpcm_ms")],
    ["g726.wav", () => saved("a.wav", "-ar 8000 -c:a g726 -b:a 40k")],
    ["chain.ogg", () => concat(saved("a.ogg", "-t 2.5"), saved("b.ogg", "-ss 2.5 -ar 48000"))],
    ["codecs.ogg", () => concat(saved("a.opus", "-t 2.5"), saved("b.oga", "-ss 2.5"))],
    ["antiphase.m4a", () => saved("a.m4a", "-af pan=stereo|c0=c0|c1=-1*c0")],
    [
      "second-track.mp4",
      () => saved("a.mp4", silence, "-map 1 -map 0 -disposition:a:0 0 -disposition:a:1 default"),
    ],
    ["a.wv", () => saved("a.wv")],
    ["a.caf", () => saved("a.caf")],
    ["a.au", () => saved("a.au")],
    ["tags.aiff", () => saved("a.aiff", "-metadata title=CRC")],
  ])("%s is heard whole", async (name, make) => {
    expect(await expectTune(make(), name)).toBeUndefined();
  });

  test("a gap in the timestamps is silence", async () => {
    await expectTune(saved("a.webm", "-af asetnsamples=220,asetpts=PTS+gte(T\\,1.99)*3/TB"), "", 3);
  });

  test.each(["opus", "ogg"])("megabytes of cover art in %s are passed over", async (kind) => {
    writeFileSync(join(cwd, "tags"), `;FFMETADATA1\nCOVERART=${"QUJD".repeat(5e5)}\n`);
    expect(await expectTune(saved(`art.${kind}`, "-i tags -map_metadata 1"))).toBeUndefined();
  });

  test.each([
    ["a.flac", "-frame_size 1024"],
    ["a.ogg", PAGES],
    ["a.opus", PAGES],
    ["a.mp3", "-b:a 160k"],
  ])("damage in %s is named, and what follows it is heard in time", async (name, flags) => {
    const file = saved(name, flags);
    const at = file.length >> 1;
    const printed = vi.spyOn(console, "error");
    const { recording, partial } = await heard(
      changed(file, (bytes) => bytes.fill(0, at, at + 700)),
    );
    expect(partial).toMatch(/damaged.* near 0:0[1-3]$/);
    expect(Math.abs(recording.seconds - 5.3)).toBeLessThan(0.12);
    expect(printed).not.toHaveBeenCalled();
  });

  test.each([
    ["c.wav"],
    ["c.mp3"],
    ["c.flac"],
    ["c.opus", PAGES],
    ["c.webm"],
    ["c.aiff"],
    ["rf64.wav", "-rf64 always"],
    ["c.m4a", "-movflags faststart"],
  ])("%s says that it is cut off", async (name, ...flags) => {
    const file = saved(name, ...flags);
    expect((await heard(file.subarray(0, 0.7 * file.length))).partial).toMatch(/cut off/);
  });

  test("without ffmpeg, a damaged file says that it would help", () => {
    const file = saved("bit.flac");
    file[file.length >> 1] ^= 1;
    writeFileSync(join(cwd, "bit.flac"), file);
    const { stderr } = reprise(["inspect", "bit.flac"], { cwd, env: { PATH: cwd } });
    expect(stderr).toMatch(/^Read only part of bit.flac: .*damaged.*with ffmpeg[^\n]*\n$/);
  });

  const TAGS = "-metadata title=茉莉花 -metadata artist=Nobody -metadata date=1999-05-01";

  test.each(["t.mp3", "t.flac", "t.opus", "t.ogg", "t.m4a"])("%s gives its tags", async (name) => {
    expect(await tagsOf(inMemory(saved(name, TAGS)))).toEqual({
      title: "茉莉花",
      artist: "Nobody",
      year: 1999,
    });
  });

  test("a catalogue has a recording's tags, under what a sheet says", async () => {
    saved("tagged.flac", TAGS, "-metadata ISRC=zz-abc-99-00001");
    writeFileSync(join(cwd, "sheet.csv"), "file,year,label\ntagged.flac,1950,None\n");
    const to = join(cwd, "catalogue");
    await index([join(cwd, "tagged.flac")], { to, metadata: join(cwd, "sheet.csv") });
    expect(await listWorks(to)).toMatchObject([
      { title: "茉莉花", year: 1950, other: { isrc: "ZZABC9900001", label: "None" } },
    ]);
  });

  test.each([
    ["d.wav"],
    ["ima.wav", "-c:a adpcm_ima_wav"],
    ["d.mp3"],
    ["d.flac"],
    ["d.ogg"],
    ["d.opus"],
    ["d.m4a"],
    ["d.oga"],
    ["d.aiff"],
    ["d.webm"],
  ])("%s with wrong bytes gives sound or a reason, and no other error", async (name, ...flags) => {
    const file = saved(name, "-t 1", TAGS, ...flags);
    const place = fc.oneof(fc.nat(200), fc.nat(file.length - 1));
    const changes = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(changes, async (all) => {
      const bytes = Buffer.from(file);
      for (const [at, byte] of all) bytes[at] = byte;
      let areNumbers = true;
      const push = (samples) => {
        areNumbers &&= samples.every(Number.isFinite);
      };
      const outcome = await decode(inMemory(bytes), 8000, { push, end() {} }).catch(
        (error) => error,
      );
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
      expect(areNumbers).toBe(true);
      await tagsOf(inMemory(bytes));
    });
    await fc.assert(property, { numRuns: 5 });
  });
});
