import { expect, test } from "vitest";
import { asPlayed } from "../../src/music/played.ts";
import { attributes, musicXml, note, read } from "./support.ts";

/** The letters of its notes, as they are played. */
async function order(content) {
  const { parts, played } = await read(content);
  const { pitch } = played ? asPlayed(parts[0].notes, played) : parts[0].notes;
  return Array.from(pitch, (each) => "C D EF G A B"[each % 12]).join("");
}

test.each([
  ["C|D!fine!|E!D.C.alfine!|]", "CDECD"],
  ['C|"^Fine"D|"^D.C. al Fine"E|]', "CDECD"],
  ["C|!segno!D|E!fine!|F!D.S.!|]", "CDEFDE"],
  ['C|SD|EO|"_D.S. al Coda"F||OG|]', "CDEFDEG"],
  ['C|"^To Coda"D|E!dacapo!||"^Coda"F|:G:|', "CDECDFGG"],
  ["|:C|D!fine!:|:E|F!D.C.!:|", "CDCDEFEFCD"],
  ["|:C|1D:|2E!fine!||F!D.C.!|]", "CDCEFCE"],
  ["C|D!D.S.!|E|", "CDE"],
])("ABC %s", async (body, played) => {
  expect(await order(`X:1\nM:1/4\nL:1/4\nK:C\n${body}\n`)).toBe(played);
});

const direction = (body, sound = "") =>
  `<direction><direction-type>${body}</direction-type>${sound && `<sound ${sound}/>`}</direction>`;
const words = (text) => direction(`<words>${text}</words>`);
const sound = (attribute) => direction("<words>*</words>", attribute);

test.each([
  ["sound", [sound('segno="s"'), sound('tocoda="c"'), sound('dalsegno="s"'), sound('coda="c"')]],
  [
    "signs and words",
    [
      direction("<segno/>"),
      words("To Coda") + direction("<coda/>"),
      words("D.S. al Coda"),
      direction("<coda/>"),
    ],
  ],
])("MusicXML's %s", async (_, signs) => {
  const bars = [attributes(), ...signs].map((sign, i) => sign + note("CDEFG"[i], 4, 12));
  expect(await order(musicXml(...bars))).toBe("CDEFDEG");
});

test("MuseScore's markers and jumps", async () => {
  const marker = (label) => `<Marker><text>?</text><label>${label}</label></Marker>`;
  const jump = (to) => `<Jump><jumpTo>${to}</jumpTo><playUntil>coda</playUntil></Jump>`;
  const score = (...signs) =>
    `<museScore version="4.20"><Score><Part><Staff/></Part><Staff id="1">${signs
      .map(
        (sign, i) =>
          `<Measure>${sign}<voice><Chord><durationType>whole</durationType><Note><pitch>${[60, 62, 64, 65, 67][i]}</pitch></Note></Chord></voice></Measure>`,
      )
      .join("")}</Staff></Score></museScore>`;
  expect(
    await order(score("", marker("segno"), marker("coda"), jump("segno"), marker("codab"))),
  ).toBe("CDEFDEG");
  expect(await order(score("", marker("fine"), jump("start")))).toBe("CDECD");
});
