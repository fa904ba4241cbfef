import { expect, test } from "vitest";
import { compareSongs } from "../../src/core.ts";
import { analyse } from "../../src/music/song.ts";
import { read } from "../formats/support.ts";

const song = async (body) => analyse(await read(`X:1\nM:4/4\nL:1/8\nK:G\n${body}\n`));

test("a tune with one-bar endings is the same as the tune played out", async () => {
  const [a, a1, a2] = ["D2 BG e3 ^c", "d2 AF B4", "=f2 cE A4"];
  const [b, b1, b2] = ["g3 B ec Ad", "_B2 E2 F3 c", "a2 ^D2 G4"];
  const written = await song(`|:${a}|1${a1}:|2${a2}|:${b}|1${b1}:|2${b2}|]`);
  const played = await song([a, a1, a, a2, b, b1, b, b2].join("|"));
  expect((await compareSongs(written, played)).level).toBe("same");
});
