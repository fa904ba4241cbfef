import { expect, test } from "vitest";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp, moved } from "../support/songs.ts";
import { piece, rows } from "../support/tunes.ts";

function motifsOf(notes, ...flags) {
  const cwd = tempFolder({ "song.mid": writeMidi(piece({ Melody: notes })) });
  return reprise(["motifs", "song.mid", "--barlines", "file", ...flags], { cwd });
}

test("gives each bar's repeat count and the clusters", () => {
  const [a, b] = ["C4 E4 G4 E4", "D4 F4 A4 B4"];
  const notes = rows(
    [a, a, b, a, "C5:4", `${a.replace("C4", "C4:1")}`, b, `C4+C3 ${a.slice(3)}`].join(" | "),
  );
  expect(motifsOf(notes, "--json").json).toMatchObject({
    work: "song.mid",
    repeats: [5, 5, 2, 5, 1, 5, 2, 5],
    motifs: [{ repeats: 5, bars: [1, 2, 4, 6, 8] }],
    clusters: [{ repeats: 5 }, { repeats: 2, bars: [3, 7] }],
  });
  expect(motifsOf(notes).stdout).toMatch(/8 bars with notes, 5 of them in 1 motif/);
});

test("finds a phrase across barlines, transposed and varied, and puts it first", () => {
  const phrase = (text, start, semitones) => rows(text, { start, semitones });
  const hook = "G4:0.5 E5:1 D5:0.5 B4 C5:1.5 F4:0.5 A4 G4:1";
  const notes = [
    ...phrase(hook, 2.5, 0),
    ...moved(madeUp(1, 2), { start: 12 }),
    ...phrase(hook, 25, 5),
    ...moved(madeUp(2, 2), { start: 36 }),
    ...phrase(hook.replace("C5:1.5", "C5:1 D5:0.5"), 50.5, 0),
  ];
  const [first] = motifsOf(notes, "--json").json.phrases;
  expect(first.occurrences).toMatchObject([
    { from: 2.5, fromBar: 1, toBar: 2, semitones: 0 },
    { from: 25, semitones: 5 },
    { from: 50.5, semitones: 0 },
  ]);
});

test("names the part that it took for the melody, and takes another", () => {
  const figure = "C3:1 G3:0.5 E3 A3:1.5 D3:0.5 | B2:1 F3 E3:2 | ";
  const parts = { Melody: madeUp(1, 8), Cello: `${figure} r:8 ${figure}` };
  const cwd = tempFolder({ "song.mid": writeMidi(piece(parts)) });
  const run = (...flags) =>
    reprise(["motifs", "song.mid", "--barlines", "file", ...flags], { cwd });
  expect(run().stdout).toContain("The melody is taken from part 1 (Melody).");
  const { json } = run("--part", "cello", "--json");
  expect(json.melodyParts).toEqual([{ number: 2, name: "Cello" }]);
  expect(json.phrases[0]).toMatchObject({ notes: 8, occurrences: [{ from: 0 }, { from: 16 }] });
  expect(json.repeats).toEqual(run("--json").json.repeats);
  expect(run("--part", "harp")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("choose from: part 1"),
  });
});

test("gives a letter to every bar that is repeated, past the alphabet's end", () => {
  const once = Array.from({ length: 30 }, (_, bar) => [4 * bar, 4, 50 + bar]);
  const [, grid] = motifsOf([...once, ...moved(once, { start: 120 })]).stdout.split("How often");
  const letters = [..."abcdefghijklmnopqrstuvwxyz", "aa", "ab", "ac", "ad"];
  expect(grid.match(/(?<= 2)[a-z]+/g)).toEqual([...letters, ...letters]);
});

test("one bar played 2,000 times is one motif and few phrases", () => {
  const { json } = motifsOf(rows("C4:0.5 E4 D4:1 A4:0.5 G4:1.5 | ".repeat(2000)), "--json");
  expect(json.motifs.map(({ repeats }) => repeats)).toEqual([2000]);
  expect(json.phrases.length).toBeLessThan(4);
});
