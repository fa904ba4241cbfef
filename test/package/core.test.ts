import { readFileSync, writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { build } from "tsdown";
import { beforeAll, expect, test } from "vitest";
import { analyse, compareSongs, InputError, readPieces } from "../../src/core.ts";
import { compare, inspect } from "../../src/index.ts";
import { describeInBrowser, open } from "../support/browser.ts";
import { linkedProject } from "./support.ts";

const SONG = "examples/new-song.mid";
const AIR = "examples/catalogue/londonderry-air.abc";

const songAt = async (path) => analyse((await readPieces(readFileSync(path)))[0]);

test("songs are called by their titles, and the options have compare's effects", async () => {
  const [song, air] = [await songAt(SONG), await songAt(AIR)];
  const titled = { query: "New Song", source: air.piece.title };
  for (const options of [
    {},
    { bars: [3, 9], sourceBars: [1, 8] },
    { part: "Bass" },
    { method: "edit" },
  ]) {
    expect(await compareSongs(song, air, options)).toEqual({
      ...(await compare(SONG, AIR, options)),
      ...titled,
      provenance: undefined,
    });
  }
  expect(await compareSongs(song, air, { ignore: [air] })).toMatchObject({
    score: (await compare(SONG, AIR, { ignore: [AIR] })).score,
    ignored: [{ work: titled.source, fromBar: 10 }],
  });
  await expect(compareSongs(song, air, { bars: [90, 99] })).rejects.toThrow(InputError);
  await expect(compareSongs(song, air, { part: "Oboe" })).rejects.toThrow(/^New Song: .*no part/);
});

test("an ArrayBuffer is read, and a path or a bare piece is refused in words", async () => {
  const [piece] = await readPieces(Uint8Array.from(readFileSync(SONG)).buffer);
  expect(piece.title).toBe("New Song");
  await expect(readPieces(SONG)).rejects.toThrow(/takes a file's bytes/);
  await expect(compareSongs(analyse(piece), piece)).rejects.toThrow(/^B is not a song/);
});

const notes = [..."CEGEDFAG"].map(
  (step) =>
    `<note><pitch><step>${step}</step><octave>4</octave></pitch><duration>1</duration></note>`,
);
const XML = `<score-partwise><part-list><score-part id="P"><part-name>Voice</part-name></score-part>
  </part-list><part id="P"><measure number="1"><attributes><divisions>2</divisions></attributes>
  ${notes.join("")}</measure></part></score-partwise>`;
const SCORES = {
  "tune.musicxml": XML,
  "tune.mxl": zipSync({
    "META-INF/container.xml": strToU8("score.xml"),
    "score.xml": strToU8(XML),
  }),
  "tune.krn": "**kern\n*M4/4\n=1\n4c\n4e\n4g\n4e\n=2\n2d\n2c\n*-\n",
};

/** Two engines may differ in the last digits of a logarithm. */
const rounded = (result) =>
  JSON.parse(JSON.stringify(result), (_, value) =>
    typeof value === "number" ? Number(value.toPrecision(8)) : value,
  );

describeInBrowser("reprise/core, bundled for a browser", () => {
  const folder = linkedProject({
    ...SCORES,
    "main.js": `import * as core from "reprise/core";
      window.core = core;
      window.songIn = async (bytes) => core.analyse((await core.readPieces(Uint8Array.from(bytes)))[0]);`,
  });
  const bytesOf = (path) => [...readFileSync(path)];

  beforeAll(async () => {
    await build({
      config: false,
      cwd: folder,
      entry: "main.js",
      platform: "browser",
      format: "iife",
      deps: { alwaysBundle: [/./], onlyBundle: false },
      checks: { pluginTimings: false },
      logLevel: "warn",
      failOnWarn: true,
    });
    const script = readFileSync(`${folder}/dist/main.iife.js`, "utf8").replaceAll(
      "</script",
      "<\\/script",
    );
    const policy = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'";
    writeFileSync(
      `${folder}/page.html`,
      `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
      <script>${script}</script>`,
    );
  });

  test("compares two songs as the library does", async () => {
    const page = await open(`${folder}/page.html`);
    const result = await page.evaluate(
      async ([a, b]) => window.core.compareSongs(await window.songIn(a), await window.songIn(b)),
      [bytesOf(SONG), bytesOf(AIR)],
    );
    expect(result.level).toBe("strong");
    expect(rounded({ ...result, query: SONG, source: AIR })).toEqual(
      rounded({ ...(await compare(SONG, AIR)), provenance: undefined }),
    );
  });

  test("finds the same melody in each format, and refuses what is not music", async () => {
    const page = await open(`${folder}/page.html`);
    const melodyIn = (bytes) =>
      page.evaluate(
        async (bytes) => window.core.noteRows((await window.songIn(bytes)).melody.lines[0].notes),
        bytes,
      );
    for (const path of [SONG, AIR, ...Object.keys(SCORES).map((name) => `${folder}/${name}`)]) {
      expect(await melodyIn(bytesOf(path))).toEqual((await inspect([path]))[0].melody);
    }
    await expect(melodyIn([1, 2, 3])).rejects.toThrow(/it is not MIDI/);
  });
});
