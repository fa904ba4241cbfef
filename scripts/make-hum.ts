// Writes the example hum, with ffmpeg: npx tsx scripts/make-hum.ts
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readPieces } from "../src/formats/index.ts";
import { noteRows } from "../src/music/notes.ts";
import { moved } from "../test/support/songs.ts";
import { sung, wav } from "../test/support/sound.ts";

// Some bars from the middle of Greensleeves, by a synthetic voice that is low, out of tune and drifting.
const [tune] = await readPieces(readFileSync("examples/catalogue/greensleeves.abc"));
const notes = noteRows(tune.parts[0].notes).slice(18, 47);
const hum = sung(moved(notes, { start: 0.5 - notes[0][0] }), {
  pace: 0.6,
  semitones: -14.3,
  drift: -0.5,
});
const flags = ["-v", "error", "-y", "-i", "-", "-b:a", "24k", "-fflags", "+bitexact"];
execFileSync("ffmpeg", [...flags, "examples/hum.mp3"], { input: wav(hum) });
