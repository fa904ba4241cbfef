import { expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { rows } from "../support/tunes.ts";
import { bytesOf, notesOf, read, tidyRows } from "./support.ts";

const tune = (body, key = "C") => read(`X:1\nM:4/4\nL:1/4\nK:${key}\n${body}\n`);

test.each([
  [
    "an accidental lasts through the bar, in its octave",
    "^F F f F|F4|",
    "C",
    "F#4 F#4 F5 F#4 F4:4",
  ],
  ["and over a tie, but no further", "z3 _B-|B B z2|", "C", "r:3 Bb4:2 B4:1"],
  ["a key, a natural and a change of key", "F =F F c|[K:F] B F z2|", "D", "F#4 F4 F4 C#5 Bb4 F4"],
  ["a mode", "C F G B|", "Ador", "C4 F#4 G4 B4"],
  ["broken rhythm", "C>D E<F|", "C", "C4:1.5 D4:0.5 E4 F4:1.5"],
  ["bars of rest", "Z2|C4|", "C", "r:8 C4:4"],
  ["repeats are not unfolded", "|:C4|1 D4:|2 E4|]", "C", "C4:4 D4 E4"],
  ["an old-style chord, but not a dynamic", "+CE+2 +f+D2|", "C", "C4+E4:2 D4"],
  ["an old-style line break", "C4|!D4|!trill!E4|!F4|", "C", "C4:4 D4 E4 F4"],
  ["five in the time of three", "[M:6/4](5CDEFG z3|", "C", "C4:0.6 D4 E4 F4 G4"],
  ["the Highland pipes' unwritten sharps", "c f g z|", "HP", "C#5 F#5 G5"],
  ["a transposition for MIDI", "%%MIDI transpose -2\nD4|", "C", "C4:4"],
  ["an explicit key signature", "F c B|", "D exp _b", "F4 C5 Bb4"],
  ["a key with a natural added", "F c|", "Dmaj =c", "F#4 C5"],
  ["a key with a double sharp", "F G|", "G#", "G4 G#4"],
  ["a German key name", "E A B F|", "Es", "Eb4 Ab4 Bb4 F4"],
  ["a change of clef keeps the key", "F|[K:bass]F|[K:none]F|", "D", "F#4 F#4 F4"],
  ["an octave and a transposition", "D|", "C octave=-1 transpose=-2", "C3"],
  ["an octave sign without a clef", "F|", "G mix -8va", "F3"],
  ["accidentals in every octave", "%%propagate-accidentals pitch\n^C c|", "C", "C#4 C#5"],
  ["accidentals on their note alone", "I:propagate-accidentals not\n^C C|", "C", "C#4 C4"],
  ["a grace note's accidental holds", "{^f}f|f|", "C", "F#5 F5"],
  ["lengths", "C/ D// E3/ F/4 [L:1/8]G|", "C", "C4:0.5 D4:0.25 E4:1.5 F4:0.25 G4:0.5"],
  ["broken rhythm round other signs", "(C.>{g}D)E>>F|", "C", "C4:1.5 D4:0.5 E4:1.75 F4:0.25"],
  ["a tuplet with a count", "(3::2C2D E|", "C", "C4:4/3 D4:2/3 E4:1"],
  ["a tuplet in a tuplet", "(3:2:5C(3DEFG A|", "C", "C4:2/3 D4:4/9 E4 F4 G4:2/3 A4:1"],
  ["a chord's lengths and ties", "[C2E2]/-[CE] [D-]D|", "C", "C4+E4:2 D4"],
  ["a chord that mail has wrapped", "[C2\nE2] D =\nF|", "G", "C4+E4:2 D4:1 F#4"],
  ["the numbers of endings are no ties", "C4|1-2C4:|[3,4C4|", "C", "C4:4 C4 C4"],
  ["a note before a repeat sign is no field", "C3\nE:|", "C", "C4:3 E4:1"],
  ["a chord name that is never closed", 'C "Am D|', "C", "C4 D4"],
  ["back quotes, spacers and comments", "C```D y2 x E|% a bad cafe", "C", "C4 D4 r E4"],
  ["words among the music", "C4|\nsent from my phone\nD4|", "C", "C4:4 D4"],
  ["a text block", "C4|\n%%begintext\nA bad cafe\n%%endtext\nD4|", "C", "C4:4 D4"],
  ["music after an empty line", "C4|\n\nP:B\nD4|\n\nOr try this:\nE4|", "C", "C4:4 D4"],
  ["a section's title keeps the key", "F4|\n\nT:Chorus\nF4|", "D", "F#4:4 F#4"],
  ["an octave clef", "C4|", "C clef=treble-8", "C3:4"],
])("%s", async (_, body, key, notes) => {
  expect(notesOf(await tune(body, key))).toEqual(tidyRows(rows(notes)));
});

test("a bar that a repeat sign splits is one bar", async () => {
  expect((await tune("G|C4|D3:|\n|:E|F4|")).downbeats).toEqual([1, 5, 9]);
});

test.each([
  ["one after the other", "K:C\nV:1\nC4|D4|\nE4|\nV:2\nc4|\nd4|\ne4|"],
  ["on one staff", "%%score (1 2)\nV:1\nV:2\nK:C\nV:1\nC4|D4|\nE4|\nV:2\nc4|\nd4|e4|"],
  ["inline", "K:C\n[V:A] C4|D4| [V:B] c4|\n[V:B] d4|e4|\n[V:A] E4|"],
])("voices whose line breaks differ stay apart and in time: %s", async (_, text) => {
  const piece = await read(`X:1\nM:4/4\nL:1/4\n${text}\n`);
  expect([notesOf(piece, 0), notesOf(piece, 1)]).toEqual([rows("C4:4 D4 E4"), rows("C5:4 D5 E5")]);
});

test.each([
  ["indented", "  X:1\n  L:1/4\n  K:C\n  CD|\n  E|\n  \n  X:2\n  L:1/4\n  K:C\n  F|"],
  ["double-spaced", "X:1\n\nL:1/4\n\nK:C\n\nCD|\n\nE|\n\n\nX:2\n\nL:1/4\n\nK:C\n\nF|"],
  [
    "double-spaced, with a line that has no barline",
    "X:1\n\nL:1/4\n\nK:C\n\nC|\n\nD\n\nE|\n\n\nX:2\nL:1/4\nK:C\nF|",
  ],
  ["with unknown fields", "X:1\nY:AB\nL:1/4\nK:C\nCD|\nJ:ABBA\nE|\n\nX:2\nL:1/4\nK:C\nF|"],
  ["without numbers", "T:One\nL:1/4\nK:C\nCD|E|\n\nT:Two\nL:1/4\nK:C\nF|"],
  [
    "in a code fence",
    "```abc\nX:1\nL:1/4\nK:C\nCD|E|\n\nX:2\nL:1/4\nK:C\nF|\n```\nEnjoy the tunes!",
  ],
  ["with a file header and prose", "L:1/4\n\nX:1\nK:C\nCD|E|\n\nA bad cafe\n\nX:2\nK:C\nF|"],
])("a tunebook is read as people paste it: %s", async (_, text) => {
  const tunes = await readPieces(bytesOf(text));
  expect(tunes.map((each) => notesOf(each))).toEqual([rows("C4 D4 E4"), rows("F4")]);
});

test("a voice on MIDI channel 10 is drums", async () => {
  const { parts } = await tune("V:1\n%%MIDI program 73\nC4|\nV:2\n%%MIDI channel 10\nD4|");
  expect(parts).toMatchObject([{ program: 73, drums: false }, { drums: true }]);
});

test("voices are parts, and a tunebook has a piece for each tune", async () => {
  const book =
    'X:1\nT:Duet\nM:2/4\nL:1/4\nK:C\nV:1 name="Top"\ncd|\nV:2\nC2|\nV:1\nef|\nV:2\nD2|\n\nX:2\nT:Solo\nL:1/4\nK:G\nF|\n';
  const [duet, solo] = await readPieces(bytesOf(book));
  expect([notesOf(duet, 0), notesOf(duet, 1), notesOf(solo)]).toEqual([
    rows("C5 D5 E5 F5"),
    rows("C4:2 D4"),
    rows("F#4"),
  ]);
  expect([duet.parts[0].name, solo.title]).toEqual(["Top", "Solo"]);
});

test.each([
  ["of one bar", "C4|D4&F4|E4|E2&G2|", "C4:4 D4 E4 E4:2", "r:4 F4 r G4:2"],
  ["of several", "C4|(&D4|E4&F4|G4&)|C4|", "C4:4 D4 E4 C4", "r:4 F4 G4"],
])("an overlay %s is a part of its own", async (_, body, ...parts) => {
  const piece = await tune(body);
  expect([notesOf(piece, 0), notesOf(piece, 1)]).toEqual(parts.map((each) => rows(each)));
  expect(piece.downbeats).toEqual([0, 4, 8, 12]);
});

test("the bars go on where the first voice ends early", async () => {
  expect((await tune("V:1\nC4|\nV:2\nc4|d3|e4|")).downbeats).toEqual([0, 4, 7]);
});

test("a voice keeps what the header says of it, and its own change of key", async () => {
  const piece = await read(
    "X:1\nL:1/4\nV:S\nV:T clef=treble-8\nK:G\n[V:T] F|[K:C]F|\n[V:S] F|F|\n",
  );
  expect([notesOf(piece, 0), notesOf(piece, 1)]).toEqual([rows("F#4 F#4"), rows("F#3 F3")]);
});

test.each([
  ["M:2/4", 0.25],
  ["M:6/8", 0.5],
  ["M:(2+3)/8", 0.25],
  ["M:none", 0.5],
])("under %s a note without L: lasts %d", async (meter, length) => {
  expect(notesOf(await read(`X:1\n${meter}\nK:C\n[M:4/4]C|`))).toEqual([[0, length, 60]]);
});

test.each([
  ['"Slow" 1/2=40', 80],
  ["1/4 3/8=40", 100],
  ["C2=50", 50],
  ["100", 150],
])("Q:%s in 6/8 is %d quarters a minute", async (tempo, quartersPerMinute) => {
  expect((await read(`X:1\nQ:${tempo}\nM:6/8\nK:C\nC|`)).tempos).toEqual([
    { time: 0, quartersPerMinute },
  ]);
});

test("words go under the line above, past held notes and to the next bar", async () => {
  const piece = await tune("C4|\nC D E z|F G A B|c4|\nw: hap-py_ day | long\nw: * * now");
  expect(piece.syllables).toEqual([4, 5, 6, 8, 12]);
});

test("accents typed in ASCII are read", async () => {
  const { title } = await read(
    'X:1\nT:F\\"ur \\u00c9lise \\& S&oslash;ren &eacute; % note\nK:C\nC|',
  );
  expect(title).toBe("Für Élise & Søren é");
});

test("a tune without a number among numbered ones is not lost", async () => {
  const tunes = await readPieces(bytesOf("T:Book\n\nX:1\nK:C\nC2|\n\nT:Two\nK:C\nD2|\n"));
  expect(tunes.map((each) => notesOf(each))).toEqual([rows("C4"), rows("D4")]);
});

test.each([
  ["without numbers or titles", "L:1/8\nM:2/4\nK:C\nC2D2|E4|\n\nL:1/8\nM:2/4\nK:G\nF3/2G/z2|"],
  ["with a key alone", "K:C\nC2D2|E4|\n\nK:G\nF3/2G/z2|"],
  ["after a numbered one", "X:1\nK:C\nC2D2|E4|\n\nM:4/4\nK:G\nF3/2G/z2|"],
  ["as spaced tokens", "M:2/4\nK:Cmaj\n|: C 2 D 2 | E 4 :|\n\nM:2/4\nK:Gmaj\n|: F 3/2 G /2 z 2 :|"],
  [
    "as tokens, a tune to a line",
    "<s> M:2/4 K:Cmaj |: C 2 D 2 | E 4 :| </s>\nM:2/4 K:Gmaj |: F 3/2 G /2 z 2 :|",
  ],
  [
    "as tokens with fields in brackets",
    "[L:1/8]\n[M:2/4]\n[K:Cmaj]\n|: C 2 D 2 | E 4 :|\n\n[L:1/8]\n[M:2/4]\n[K:Gmaj]\n|: F 3/2 G /2 z 2 :|",
  ],
])("samples %s are a tune each", async (_, text) => {
  const tunes = await readPieces(bytesOf(text));
  expect(tunes.map((each) => notesOf(each))).toEqual([
    rows("C4 D4 E4:2"),
    rows("F#4:0.75 G4:0.25"),
  ]);
});
