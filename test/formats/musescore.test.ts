import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readerIn, tarOf } from "../sources/support.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";
import { notesOf, read, tidyRows } from "./support.ts";

const tags = (fields) =>
  Object.entries(fields)
    .map(([name, text]) => `<${name}>${text}</${name}>`)
    .join("");
const chord = (type, pitch, extra = "", onNote = "") =>
  `<Chord>${extra}<durationType>${type}</durationType><Note>${onNote}<pitch>${pitch}</pitch></Note></Chord>`;
const rest = (type) => `<Rest><durationType>${type}</durationType></Rest>`;
const time = (sigN, sigD, more = {}) => `<TimeSig>${tags({ sigN, sigD, ...more })}</TimeSig>`;
const lyric = (fields) => `<Lyrics>${tags(fields)}</Lyrics>`;
const spanner = (type, body) => `<Spanner type="${type}">${body}</Spanner>`;
const bar = (...voices) =>
  `<Measure>${voices.map((each) => `<voice>${each}</voice>`).join("")}</Measure>`;
const part = (instrument = "", staves = "<Staff/>") =>
  `<Part>${staves}<trackName>Voice</trackName><Instrument>${instrument}</Instrument></Part>`;
const score = (staves, { version = "4.20", head = part(), tail = "" } = {}) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<museScore version="${version}"><Score><Division>480</Division>${head}${[
    staves,
  ]
    .flat()
    .map((bars, i) => `<Staff id="${i + 1}">${bars}</Staff>`)
    .join("")}${tail}</Score></museScore>`;
const mscz = (xml, others = {}) =>
  zipSync({ "META-INF/container.xml": strToU8(""), ...others, "Song.mscx": strToU8(xml) });

const TRIPLET = tags({ normalNotes: 2, actualNotes: 3 });
const eighths = (extra) => [62, 64, 65].map((pitch) => chord("eighth", pitch, extra)).join("");
const LATER = score(
  `<Measure len="1/4"><voice>${time(2, 4)}${chord("quarter", 60)}</voice></Measure>` +
    bar(
      `<Tuplet>${TRIPLET}</Tuplet>${eighths()}<endTuplet/>${chord("16th", 71, "<acciaccatura/>")}${chord("quarter", 67, "", spanner("Tie", "<Tie/><next/>"))}`,
      `<location><fractions>1/4</fractions></location>${chord("quarter", 55)}`,
    ) +
    bar(chord("quarter", 67, "<dots>1</dots>", spanner("Tie", "<prev/>")) + rest("eighth")),
);
const SECOND = score(
  `<Measure number="1" len="1/4">${time(2, 4)}${chord("quarter", 60)}</Measure>` +
    `<Measure number="2"><Tuplet id="1">${TRIPLET}</Tuplet>${eighths("<Tuplet>1</Tuplet>")}${chord("quarter", 67, "", '<Tie id="2"/>')}<tick>960</tick>${chord("quarter", 55, "<track>1</track>")}</Measure>` +
    `<Measure number="3">${chord("quarter", 67, "<dots>1</dots>", '<endSpanner id="2"/>')}${rest("eighth")}</Measure>`,
  { version: "2.06" },
);

test.each([
  ["version 4", LATER],
  ["version 3", LATER.replace("4.20", "3.01")],
  ["version 2", SECOND],
  [
    "an .mscz, beside the score of a part",
    mscz(LATER, { "Excerpts/a/a.mscx": strToU8(score("")) }),
  ],
])("a pickup, a tuplet, a tie and a second voice are read from %s", async (_, content) => {
  const piece = await read(content);
  expect(notesOf(piece)).toEqual(tidyRows([...rows("C4 D4:1/3 E4 F4 G4:2.5"), [2, 1, 55]]));
  expect(piece).toMatchObject({ format: "musescore", downbeats: [1], repairs: [] });
});

describe("pitches are as they sound", () => {
  const [low, high] = [chord("half", 60), chord("half", 72)];
  test.each([
    [
      "4.20",
      spanner("Ottava", "<Ottava><subtype>8va</subtype></Ottava>"),
      spanner("Ottava", "<prev/>"),
    ],
    ["2.06", '<Ottava id="3"><subtype>0</subtype></Ottava>', '<endSpanner id="3"/>'],
  ])("under an octave line of version %s", async (version, start, end) => {
    const bars = `<Measure>${low}${start}${high}</Measure><Measure>${high}${end}${low}</Measure>`;
    expect(notesOf(await read(score(bars, { version })))).toEqual(rows("C4:2 C6 C6 C4"));
  });

  const clarinet = part("<transposeChromatic>-2</transposeChromatic>");
  const written = score(
    bar(`<Harmony>${tags({ root: 16, name: "m7", base: 17 })}</Harmony>${low}`),
    { head: clarinet },
  );
  test.each([
    ["at written pitch", written, "Cm7/G"],
    [
      "at concert pitch",
      mscz(written, { "score_style.mss": strToU8("<concertPitch>1</concertPitch>") }),
      "Dm7/A",
    ],
  ])("and so are the chords of a clarinet %s", async (_, content, symbol) => {
    const piece = await read(content);
    expect([notesOf(piece), piece.chords]).toEqual([rows("C4:2"), [{ time: 0, symbol }]]);
  });
});

test("words, chords, marks, tempo and credits are kept", async () => {
  const head = `<metaTag name="creationDate">2021-03-04</metaTag><metaTag name="workTitle">Untitled score</metaTag><metaTag name="composer">A. Writer</metaTag>${part()}`;
  const first = lyric({ syllabic: "begin", text: "<i>mor</i>" }) + lyric({ no: 1, text: "night" });
  const piece = await read(
    score(
      `<VBox><Text>${tags({ style: "title", text: '<font size="20"/>Dawn &amp; <b>Dusk</b>' })}</Text></VBox>` +
        bar(
          `<Tempo><tempo>1.5</tempo></Tempo>${chord("half", 60, first)}<RehearsalMark><text>B</text></RehearsalMark><Harmony><harmonyInfo>${tags({ root: 12, name: "^7", bass: 16 })}</harmonyInfo></Harmony>${chord("half", 62, lyric({ syllabic: "end", text: "ning" }))}`,
        ),
      { head },
    ),
  );
  expect(piece).toMatchObject({
    title: "Dawn & Dusk",
    artist: "A. Writer",
    tempos: [{ time: 0, quartersPerMinute: 90 }],
    chords: [{ time: 2, symbol: "Bbmaj7/D" }],
    sections: [{ time: 2, name: "B" }],
    lyrics: [
      [
        { time: 0, text: "mor-" },
        { time: 2, text: "ning" },
      ],
      [{ time: 0, text: "night" }],
    ],
  });
  expect(piece.year).toBeUndefined();
});

test("linked parts, mirrored tablature and rests of several bars add nothing", async () => {
  const bars = `${bar(rest("whole"))}<Measure len="8/4"><multiMeasureRest>2</multiMeasureRest></Measure>${bar(rest("whole"))}${bar(chord("whole", 60))}`;
  const head = part("", "<Staff/><Staff><linkedTo>1</linkedTo></Staff>");
  const tail = `<Score>${part()}<Staff id="1">${bars}</Staff></Score>`;
  const piece = await read(score([bars, bars], { head, tail }));
  expect([piece.parts.length, notesOf(piece)]).toEqual([1, rows("r:8 C4:4")]);
});

test("repeat-bar signs are played out", async () => {
  const counted = (count, body) =>
    `<Measure><measureRepeatCount>${count}</measureRepeatCount><voice>${body}</voice></Measure>`;
  const bars = [
    bar(chord("whole", 60)),
    bar("<RepeatMeasure/>"),
    bar(chord("whole", 62)),
    counted(1, rest("whole")),
    counted(2, "<MeasureRepeat><subtype>2</subtype></MeasureRepeat>"),
  ];
  expect(notesOf(await read(score(bars.join(""))))).toEqual(rows("C4:4 C4 D4 C4 D4"));
});

test("endings give the order of play", async () => {
  const ending = (endings) => spanner("Volta", `<Volta><endings>${endings}</endings></Volta>`);
  const bars = `${bar(chord("whole", 60))}<Measure><endRepeat>2</endRepeat><voice>${ending(1)}${chord("whole", 62)}</voice></Measure>${bar(spanner("Volta", "<prev/>") + ending(2) + chord("whole", 64))}`;
  expect((await read(score(bars))).played).toEqual([
    [0, 8],
    [0, 4],
    [8, 12],
  ]);
});

test("a player may change to drums, and a staff may have a meter of its own", async () => {
  const change =
    "<InstrumentChange><Instrument><useDrumset>1</useDrumset></Instrument></InstrumentChange>";
  const piece = await read(
    score(
      [
        bar(time(6, 8, { stretchN: 3, stretchD: 2 }) + eighths() + eighths()),
        bar(time(2, 4) + chord("quarter", 60) + change + chord("quarter", 38)),
      ],
      { head: part() + part() },
    ),
  );
  expect(notesOf(piece)).toEqual(tidyRows(rows("D4:1/3 E4 F4 D4 E4 F4")));
  expect(piece.parts.map(({ drums }) => drums)).toEqual([false, false, true]);
  expect(piece.meters).toEqual([{ time: 0, beats: 2, unit: 4 }]);
});

describe("what is stored otherwise than it sounds", () => {
  const harmony = (name) =>
    `<Harmony><harmonyInfo>${tags({ name, root: 18 })}</harmonyInfo></Harmony>`;
  const symbols = ({ chords }) => chords.map(({ symbol }) => symbol);
  const pitches = (piece) => notesOf(piece).map(([, , pitch]) => pitch);

  test("minor chords in lower case", async () => {
    const bars = ["=", "=7", "7"].map((name) => bar(harmony(name) + chord("whole", 60)));
    expect(symbols(await read(score(bars.join(""))))).toEqual(["Em", "Em7", "E7"]);
  });

  test("capos", async () => {
    const capo = (body) => `<Capo>${body}</Capo>`;
    const bars = [
      capo(tags({ fretPosition: 3 })),
      "",
      capo(tags({ active: 0, fretPosition: 3 })),
      capo(tags({ fretPosition: 2, transposeMode: "standard" })),
      capo(`${tags({ fretPosition: 2 })}<string no="5"><apply>0</apply></string>`),
      `<StaffText>${tags({ capoId: 6 })}</StaffText>`,
    ].map((sign) => bar(sign + harmony("") + chord("whole", 52, "", "<string>5</string>")));
    const piece = await read(score(bars.join("")));
    expect(pitches(piece)).toEqual([55, 55, 52, 52, 52, 57]);
    expect(symbols(piece).slice(0, 3)).toEqual(["G", "G", "E"]);
  });

  test.each([
    [
      ["B", "C"],
      [60, 61],
    ],
    [["B", "B"], [60]],
    [["", "A"], [60]],
  ])("staves that are linked to %j", async (links, expected) => {
    const staves = links.map((to) => `<Staff>${to && tags({ linkedTo: to })}</Staff>`).join("");
    const bars = [60, 61].map((pitch) => bar(chord("whole", pitch)));
    expect(pitches(await read(score(bars, { head: part("", staves) })))).toEqual(expected);
  });

  test("the style beside a score, in a folder or an archive, is used and is no work", async () => {
    const head = part(tags({ transposeChromatic: -2 }));
    const files = {
      "song/s.mscx": strToU8(score(bar(harmony("") + chord("whole", 60)), { head })),
      "song/score_style.mss": strToU8(
        "<museScore><Style><concertPitch>1</concertPitch></Style></museScore>",
      ),
    };
    files["song/META-INF/container.xml"] = strToU8("<container/>");
    files["song/Excerpts/Horn.mscx"] = files["song/s.mscx"];
    files["song/Excerpts/Horn.mss"] = files["song/score_style.mss"];
    const root = tempFolder({ ...files, "all.zip": zipSync(files), "all.tar": await tarOf(files) });
    for (const path of ["song", "all.zip", "all.tar"]) {
      const { pieces, skipped } = await readerIn(root)(path);
      expect([pieces.map(symbols), skipped]).toEqual([[["E"], ["E"]], []]);
    }
  });
});
