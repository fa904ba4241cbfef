import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspect } from "../../src/api/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { band } from "../support/band.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { piece } from "../support/tunes.ts";

const { tune, strum, bass, pad } = band;
const tempos = [{ time: 0, quartersPerMinute: 96 }];
const song = writeMidi(piece({ Guitar: strum, Flute: tune, Bass: bass, drums: bass }, { tempos }));
const backing = writeMidi(piece({ Guitar: strum, Strings: pad, Bass: bass }));
const folder = () => tempFolder({ "a/song.mid": song, "b/song.mid": backing });
const run = (args, cwd = folder()) => reprise(["inspect", ...args], { cwd });

test("the JSON has the fixed fields, and is what the library returns", async () => {
  const path = join(folder(), "a/song.mid");
  const { json } = run([path, "--json"]);
  expect(json).toMatchObject({
    work: path,
    notes: strum.length + tune.length + 2 * bass.length,
    parts: [
      { name: "Guitar", notes: strum.length },
      { name: "Flute", notes: tune.length },
      { name: "Bass", notes: bass.length },
      { name: "drums", notes: bass.length },
    ],
    melody: tune,
    downbeats: Array.from({ length: 17 }, (_, bar) => 4 * bar),
  });
  expect(await inspect([path], { threads: 1 })).toEqual([json]);
});

test("a batch gives a line for each work, on any number of threads", () => {
  const cwd = folder();
  const { lines } = run(["a", "b", "--json", "--threads", "1"], cwd);
  expect(lines.map(({ tuneful }) => tuneful)).toEqual([true, false]);
  expect(run(["a", "b", "--json", "--threads", "2"], cwd).lines).toEqual(lines);
});

test("a person is shown the choice, the reason and the other lines", () => {
  const { stdout } = run(["a"]);
  expect(stdout).toMatch(/Meter +4\/4\n +Tempo +96 quarters a minute\n +Bars +17 /);
  expect(stdout).toMatch(/begins C4 F4 E4 F4 A4/);
  expect(stdout).toMatch(/part 2 \(Flute\) is most like a tune/);
  expect(stdout).toMatch(/Other lines +bass, part 3 \(Bass\)/);
  expect(stdout).not.toMatch(/No part looks like a tune/);
  expect(run(["b"]).stdout).toMatch(/No part looks like a tune/);
});

test("repairs are shown, and names cannot steer the terminal", () => {
  const bytes = writeMidi(piece({ "a\x1b[2Jb": tune }));
  const { stdout } = run(["cut.mid"], tempFolder({ "cut.mid": bytes.subarray(0, -20) }));
  expect(stdout).toMatch(/Repairs +\S/);
  expect(stdout).not.toContain("\x1b");
});

test("--barlines file ignores an annotation beside the file", () => {
  const beats = Array.from({ length: 64 }, (_, i) => `${(i + 1) / 2} ${+!(i % 2)} ${+!(i % 4)}`);
  const cwd = tempFolder({ "a.mid": backing, "beat_midi.txt": beats.join("\n") });
  expect(run(["a.mid", "--json"], cwd).json.barlines).toBe("annotation");
  expect(run(["a.mid", "--json", "--barlines", "file"], cwd).json.barlines).toBe("file");
});

test("--part overrides the choice, and a wrong one lists the parts", () => {
  expect(run(["a", "--json", "--part", "bass"]).json.melody).toEqual(bass);
  const { status, stderr } = run(["a", "--part", "9"]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/song\.mid: it has no part "9".*part 2 \(Flute\)/);
});

test("--melody-out writes the melody alone, at the song's tempo", () => {
  const cwd = folder();
  expect(run(["a", "--melody-out", "tune.mid"], cwd).status).toBe(0);
  const { json } = run(["tune.mid", "--json"], cwd);
  expect(json).toMatchObject({ notes: tune.length, melody: tune, tempos });
});

test("several melodies need a folder, where equal names do not collide", () => {
  const cwd = folder();
  expect(run(["a", "b", "--melody-out", "one.mid"], cwd).status).toBe(2);
  expect(existsSync(join(cwd, "one.mid"))).toBe(false);
  expect(run(["a", "b", "--melody-out", "out/"], cwd).status).toBe(0);
  expect(readdirSync(join(cwd, "out")).sort()).toEqual(["song.melody.mid", "song.melody2.mid"]);
});

test("the melody never replaces the song", () => {
  const cwd = folder();
  expect(run(["a/song.mid", "--melody-out", "./a/song.mid"], cwd).status).toBe(2);
  expect(readFileSync(join(cwd, "a/song.mid")).equals(song)).toBe(true);
});

test.each([
  [{}, /moved because the accents fall 0\.3\d? quarters after the file's barlines/],
  [
    { meters: [{ time: 0, beats: 1, unit: 4 }] },
    /moved because the file's meter only counts beats/,
  ],
])("bars that were moved come with the reason", (overrides, reason) => {
  const late = (notes) => notes.map(([onset, ...rest]) => [onset + 0.3, ...rest]);
  const parts = { Tune: late(band.tune), Piano: late(band.oomPah) };
  const cwd = tempFolder({ "late.mid": writeMidi(piece(parts, overrides)) });
  expect(run(["late.mid"], cwd).stdout).toMatch(reason);
  expect(run(["late.mid", "--barlines", "file"], cwd).stdout).not.toMatch(/moved/);
});
