// Files with the grammar of each format, and numbers that no musician would write.
import fc from "fast-check";
import { chunk, END, header } from "./support.ts";

const usual = fc.constantFrom(1, 2, 3, 4, 6, 8);
const extreme = fc.constantFrom(
  0,
  -1,
  0.5,
  7,
  255,
  1000,
  49_999,
  2 ** 32,
  "9".repeat(400),
  "",
  "x",
);
const number = fc.oneof({ arbitrary: usual, weight: 6 }, extreme);

/** A run of the snippets, each with numbers in place of its "?" marks. */
const runOf = (snippets, between = "") =>
  fc
    .array(fc.tuple(fc.constantFrom(...snippets), number, number, number), {
      maxLength: 60,
      size: "max",
    })
    .map((run) =>
      run.map(([text, ...numbers]) => text.replaceAll("?", () => numbers.pop())).join(between),
    );

const abc = runOf([
  ..."C D? ^e/? _f'? G,?/? cdef GABc | | :| |? [? z? Z? x - > << (? (?:?:? [CE?]? [ ] { } & (& &)".split(
    " ",
  ),
  ...'" ! + +CE+? ^?/?C [M:?/?] [M:?+?/?] [L:?/?] [Q:?/?=?] [V:?] [K:G#lyd] \n'.split(" "),
  "[K:C octave=? transpose=?]",
  "\nw: la-la | * la\n",
  "\n\nX:2\nK:F\n",
  "\n%%MIDI transpose ?\n",
]).map((body) => `X:1\nK:C\n${body}`);

const kern = runOf(
  [
    ..."4c 8d ?e ?..f# ?%?g [?a ?a] ?r 8qc c . = *M?/? *M?/?%? *MM? *tb? *^ *+ *- **kern".split(
      " ",
    ),
    "4c 4e",
    "?c\t?G",
    "*v\t*v",
    "*x\t*x",
  ],
  "\n",
).map((body) => `**kern\n${body}\n`);

const pitch = (step, octave = "4", alter = "") =>
  `<pitch><step>${step}</step><alter>${alter}</alter><octave>${octave}</octave></pitch>`;
const musicXml = runOf([
  ...["C", "E", "G", "H"].map((step) => `<note>${pitch(step)}<duration>?</duration></note>`),
  `<note><chord/>${pitch("D", "?", "?")}<duration>?</duration><tie type="start"/></note>`,
  '<note><rest measure="yes"/><duration>?</duration></note>',
  "<note><unpitched/><duration>?</duration><lyric><text>la</text></lyric></note>",
  "<backup><duration>?</duration></backup>",
  "<forward><duration>?</duration></forward>",
  "<attributes><divisions>?</divisions></attributes>",
  "<attributes><time><beats>?</beats><beat-type>?</beat-type></time></attributes>",
  "<attributes><transpose><chromatic>?</chromatic></transpose></attributes>",
  '<sound tempo="?"/>',
  "</measure><measure>",
  "</measure><measure>",
  '</measure></part><part id="?"><measure>',
]).map((body) => `<score-partwise><part><measure>${body}</measure></part></score-partwise>`);

const byte = fc.oneof(fc.constantFrom(0, 1, 2, 4, 6, 127, 255), fc.nat(255));
const delta = fc.oneof(
  { arbitrary: fc.constantFrom([0], [1], [48], [96]), weight: 30 },
  fc.constantFrom([0xff, 0x7f], [0xff, 0xff, 0x7f], [0xff, 0xff, 0xff, 0x7f]),
);
const message = fc.oneof(
  {
    arbitrary: fc.tuple(
      fc.constantFrom(0x90, 0x90, 0x80, 0x91, 0x99),
      fc.constantFrom(0, 60, 62, 64, 67, 127),
      fc.constantFrom(0, 1, 80, 127),
    ),
    weight: 8,
  },
  fc.tuple(byte, byte, byte).map((tempo) => [0xff, 0x51, 3, ...tempo]),
  fc.tuple(byte, byte).map((meter) => [0xff, 0x58, 4, ...meter, 24, 8]),
  fc.tuple(fc.constantFrom(0xb0, 0xe0), byte, byte),
);
const track = fc.array(fc.tuple(delta, message), { maxLength: 80, size: "max" });
const midi = fc
  .tuple(
    fc.array(track, { minLength: 1, maxLength: 3 }),
    fc.nat(2),
    fc.constantFrom([0, 96], [0, 96], [0, 1], [127, 255], [0xe7, 40], [0x80, 1], [0xff, 255]),
  )
  .map(([tracks, format, division]) => [
    ...header(tracks.length, format, division),
    ...tracks.flatMap((events) => chunk("MTrk", [...events.flat(2), ...END])),
  ]);

export const SHAPES = { abc, kern, musicXml, midi };
