// Writes the example MIDI files from the tunes in examples/catalogue: npx tsx scripts/make-examples.ts
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readPieces } from "../src/formats/index.ts";
import { writeMidi } from "../src/formats/midi/write.ts";
import { noteRows } from "../src/music/notes.ts";
import { madeUp, moved } from "../test/support/songs.ts";
import { piece, rows } from "../test/support/tunes.ts";

// The verse is made up. The chorus is the second half of the Londonderry Air, a fourth higher,
// pushed ahead of the beat, with some notes changed and some added.
const verse = `
  r:0.5 A4 A4 G4 F4 D4 F4:1 | r:0.5 G4 G4 A4 C5:1 A4 | r:0.5 D5 C5 A4 G4 F4 G4:1 | A4:0.5 D4:1.5 r:2 |
  r:0.5 A4 A4 G4 F4 D4 F4:1 | r:0.5 Bb4 Bb4 A4 F4:1 C4 | D4:0.75 F4 G4:0.5 A4:1 E4`;
const chorus = `
  F5:1.5 E5:0.5 E5 D5 C5 D5:0.25 C5:0.75 | A4:0.5 F4:1 r:0.5 C5 D5 E5:0.25 F5:1.25 | F5:0.5 E5 D5 D5 C5 A4 |
  G4:2 r:0.5 C5:1 C5:0.25 A5:1.75 | G5:0.5 G5 F5 D5 F5 | C5 A4 F4:1 r:0.5 F4 F4 G4 |
  A4 D5 C5 A4:0.25 G4 G4:0.5 F4 D4 E4 | F4:4`;
const ending = "r:0.5 C5 A4 C5 Bb4:1 G4 | A4:0.5 F4:1 D4:0.5 G4:2 | r:0.5 Bb4 A4 D4 E4:1 G4 | F4:4";
const melody = rows(`r:8 ${verse} | F4:2 r:0.5 C5 D5 E5 | ${chorus} | ${ending}`);

const CHORDS = { F: [53, 57, 60], Dm: [53, 57, 62], Bb: [53, 58, 62], C: [52, 55, 60] };
const ROOTS = { F: 41, Dm: 38, Bb: 34, C: 36 };
const changes = "F C F C Dm Dm F Bb Dm C F F F C F F Bb F F Dm C F".split(" ");
const eachBar = (notes) => changes.flatMap((chord, bar) => moved(notes(chord), { start: 4 * bar }));
const song = piece(
  {
    Voice: melody,
    Piano: eachBar((chord) =>
      [0, 1.5, 3].flatMap((at) => CHORDS[chord].map((pitch) => [at, 1, pitch])),
    ),
    Bass: eachBar((chord) => [0, 1.5, 2].map((at) => [at, at === 1.5 ? 0.5 : 1.5, ROOTS[chord]])),
    drums: eachBar(() => [36, 38, 36, 38].map((drum, beat) => [beat, 0.25, drum])),
  },
  { title: "New Song", tempos: [{ time: 0, quartersPerMinute: 96 }] },
);
writeFileSync("examples/new-song.mid", writeMidi(song));

// Stand-ins for a model's output: made-up tunes, two of which slip into a training tune.
mkdirSync("examples/generated", { recursive: true });
const quoted = { 2: ["korobeiniki.abc", 3], 5: ["mo-li-hua.abc", -2] };
for (let n = 1; n <= 6; n++) {
  const [file, semitones] = quoted[n] ?? [];
  const [tune] = file ? await readPieces(readFileSync(`examples/catalogue/${file}`)) : [];
  const quote = tune
    ? noteRows(tune.parts[0].notes).filter(([onset]) => onset < 32)
    : madeUp(n + 10, 8);
  const notes = [...madeUp(n, 4), ...moved(quote, { start: 16, semitones })];
  writeFileSync(`examples/generated/${n}.mid`, writeMidi(piece({ Melody: notes })));
}
