// A small repertoire that goes through every branch of the analysis: scores, bands, a piano and a
// performance. Each is a file's bytes, so that the readers take part too.
import { readFileSync } from "node:fs";
import { seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { band, between, transposed } from "./band.ts";
import { EARLIER, LATER } from "./borrowing.ts";
import { madeUp, moved } from "./songs.ts";
import { piece } from "./tunes.ts";

const example = (path) => readFileSync(`examples/${path}`);
const abc = (meter, key, body) => Buffer.from(`X:1\nM:${meter}\nL:1/8\nK:${key}\n${body}\n`);
const midi = (parts, overrides = {}) => writeMidi(piece(parts, overrides));
const later = (rows, start) => moved(rows, { start });

const piano = [...band.tune, ...band.alberti, ...band.oomPah];
const beat = Array.from({ length: 68 }, (_, i) => [i, 0.25, i % 2 ? 38 : 36]);

/** Slower than the file's beats, and never quite in time. */
function played(rows) {
  const random = seededRandom(3);
  return rows.map(([onset, length, pitch]) => [
    1.17 * onset + 0.05 * random(),
    1.1 * length,
    pitch,
  ]);
}

export const EXAMPLES = {
  "amazing grace": example("catalogue/amazing-grace.abc"),
  "amazing grace, ornamented": abc(
    "3/4",
    "F",
    "CF|F4 A/G/F|A4 AG|F4 D2|C4 CF|F4 A/G/F|A4 Gc|c6-|c4 Ac|c3A cA|F4 C2|D3F FD|C4 CF|F4 AF|A4 G2|F6|]",
  ),
  "amazing grace, in four": abc(
    "4/4",
    "D",
    "A,2|D6 FD|F6 E2|D6 B,2|A,6 A,2|D6 FD|F6 E2|A8-|A6 F2|A4 F2AF|D6 A,2|B,4 D2DB,|A,6 A,2|D6 FD|F6 E2|D8|]",
  ),
  greensleeves: example("catalogue/greensleeves.abc"),
  "greensleeves, plain": abc(
    "6/8",
    "Em",
    "E|G2A B2B|A2F D2F|G2E E2E|F2D B,2E|G2A B2B|A2F D2F|G2E D2D|E3 E3|d3 d2B|A2F D2F|G2E E2E|F2D B,3|]",
  ),
  "greensleeves, in the major": abc(
    "6/8",
    "A",
    "A|c2d e>fe|d2B G>AB|c2A A>GA|B2G E2A|c2d e>fe|d2B G>AB|c>BA G>FG|A3 A3|]",
  ),
  "scarborough fair": example("catalogue/scarborough-fair.abc"),
  "scarborough fair, another singer": abc(
    "3/4",
    "Edor",
    "E4 E2|B4 B2|F2 G2 F2|E4 B2|B4 d2|e2 e2 d2|B2 c2 A2|B4 B2|e4 e2|d2 c2 B2|B2 A2 G2|F2 D2 D2|E4 B2|A4 G2|F2 E2 D2|E6|]",
  ),
  "drunken sailor": example("catalogue/drunken-sailor.abc"),
  "londonderry air": example("catalogue/londonderry-air.abc"),
  "mo li hua": example("catalogue/mo-li-hua.abc"),
  korobeiniki: example("catalogue/korobeiniki.abc"),
  "auld lang syne": example("catalogue/auld-lang-syne.abc"),
  "new song": example("new-song.mid"),
  "generated 1": example("generated/1.mid"),
  "generated 2": example("generated/2.mid"),
  earlier: EARLIER,
  later: LATER,
  band: midi({ A: band.strum, B: band.tune, C: band.bass, D: band.arpeggio, drums: beat }),
  "band, tune handed on": midi({
    A: between(band.tune, 0, 36),
    B: transposed(between(band.tune, 36, 68), 12),
    C: band.bass,
    D: band.pad,
  }),
  "band, no tune": midi({ A: band.strum, C: band.bass, drums: beat }),
  piano: midi({ Piano: piano }),
  "piano, a beat late": midi({ Piano: later([...piano, ...later(piano, 68)], 1) }),
  "piano, played freely": midi({ Piano: played([...piano, ...later(piano, 68)]) }, { meters: [] }),
  "made up": midi({ Voice: madeUp(1, 32) }),
  "made up, eight bars slowed": midi({
    Voice: [
      ...madeUp(2, 8),
      ...moved(between(madeUp(1, 32), 32, 64), { start: -32, stretch: 2, semitones: 3 }),
    ],
  }),
  "made up, two passages": midi({
    Voice: [
      ...later(between(madeUp(1, 32), 96, 128), -96),
      ...madeUp(3, 8, 32),
      ...later(between(madeUp(1, 32), 0, 32), 64),
    ],
  }),
};
