import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compare, comparisonCsv, comparisonReport, index } from "../../src/index.ts";
import { comparisonText } from "../../src/report/compare.ts";
import { BRIDGE, HOOK, midi } from "../support/borrowing.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp } from "../support/songs.ts";
import { sung, wav } from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

/** Some bars, and then a tune of its own. */
const opening = (text, seed, semitones = 0) =>
  midi({ Voice: [...rows(text, { semitones }), ...madeUp(seed, 24, 56)] });
const hum = sung(rows(HOOK));
const cwd = tempFolder({
  "a.mid": opening(`${HOOK} ${BRIDGE}`, 1),
  "b.mid": opening(`${HOOK} ${BRIDGE}`, 2),
  "hum.wav": wav(hum),
  "hum again.wav": wav(hum.map((sample) => 0.8 * sample)),
  "songs/a hook.mid": opening(HOOK, 3, 2),
  "songs/b hook.mid": opening(HOOK, 4, -3),
  "songs/undated hook.mid": opening(HOOK, 5),
  "songs/late bridge.mid": opening(BRIDGE, 6),
  "songs/unrelated.mid": midi({ Voice: madeUp(7, 24) }),
  "years.csv":
    "file,year\na hook.mid,1920\nb hook.mid,1880\nlate bridge.mid,1995\nunrelated.mid,1700\nb.mid,1960\n",
  "claimant.abc": readFileSync("examples/catalogue/londonderry-air.abc"),
});
const at = (name) => join(cwd, name);
const [dated, examples] = [at("dated"), at("examples")];
beforeAll(async () => {
  await index([at("songs"), at("b.mid")], { to: dated, metadata: at("years.csv"), threads: 1 });
  await index(["examples/catalogue"], {
    to: examples,
    metadata: "examples/catalogue.csv",
    threads: 1,
  });
});
const compared = (a, b, options) =>
  compare(at(a), at(b), { priorArt: [dated], threads: 1, ...options });
const listed = (works) => works.map(({ work, year }) => `${year} ${basename(work)}`);

test("an earlier version of the claimant's song is prior art, and leaves nothing", async () => {
  const result = await compare("examples/new-song.mid", at("claimant.abc"), {
    priorArt: [examples],
    before: 1900,
    threads: 1,
  });
  expect(result.level).toBe("strong");
  expect(result.priorArt).toMatchObject([{ year: 1855, versionOf: "source", earlier: true }]);
  expect(result.priorArtSearch).toMatchObject({
    searched: 7,
    remains: { notes: 0, level: "chance" },
  });
  const said = "“Londonderry Air” (1855, a version of B)";
  expect(comparisonText(result)).toContain(
    `7 other works dated before 1900 in “${examples}”: ${said}`,
  );
  expect((await comparisonReport(result)).priorArt.finding[0]).toContain(said);
  expect(comparisonCsv(result)).toContain("londonderry-air.abc (1855)");
});

test("each phrase has its own holders, the earliest first, and a later work takes nothing away", async () => {
  const result = await compared("a.mid", "b.mid");
  const hooks = ["1880 b hook.mid", "1920 a hook.mid", "null undated hook.mid"];
  expect(listed(result.priorArt)).toEqual(hooks.toSpliced(2, 0, "1995 late bridge.mid"));
  const { stretches, remains, sourceYear, searched } = result.priorArtSearch;
  const phrases = stretches.filter(({ isPhrase }) => isPhrase);
  expect([listed(phrases[0].holders), listed(phrases.at(-1).holders)]).toEqual([
    hooks,
    ["1995 late bridge.mid"],
  ]);
  expect([sourceYear, searched, remains.level]).toEqual([1960, 5, "strong"]);
  expect(remains.of - remains.notes).toBe(rows(HOOK).length);
  expect(comparisonText(result)).toContain("1 is not earlier than B (1960).");
});

test("--before leaves out the later and the undated works, and says so", async () => {
  const result = await compared("a.mid", "b.mid", { before: 1900 });
  expect(listed(result.priorArt)).toEqual(["1880 b hook.mid"]);
  expect(comparisonText(result)).toContain("Works without a year were not searched: 1.");
  await expect(compared("a.mid", "b.mid", { priorArt: [], before: 1900 })).rejects.toThrow(
    "--before goes with --prior-art",
  );
  await expect(
    compared("a.mid", "b.mid", { priorArt: [at("songs")], before: 1900 }),
  ).rejects.toThrow("5 have no year");
});

test("a recording's melody is looked for among written works, and its sound is not", async () => {
  const heard = await compared("hum.wav", "b.mid", { before: 1950 });
  expect(listed(heard.priorArt)).toEqual(["1880 b hook.mid", "1920 a hook.mid"]);
  expect(heard.priorArtSearch.remains.level).toBe("chance");
  expect(comparisonText(await compared("hum.wav", "hum again.wav"))).toContain(
    "None could be looked for, since there is no other recording in",
  );
});
