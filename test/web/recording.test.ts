import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { CLIP_RATE } from "../../src/report/html/heard.ts";
import { decode } from "../../src/report/html/page.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  pitchesHeard,
  shows,
} from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { madeUp } from "../support/songs.ts";
import { joined, silence, sung, wav } from "../support/sound.ts";
import { piece } from "../support/tunes.ts";

const HOOK = madeUp(1, 6);
const cwd = tempFolder({
  "demo.wav": wav(joined(silence(20), sung(HOOK, { pace: 0.6, semitones: -4 }), silence(10))),
  "song.mid": writeMidi(piece({ Melody: [...HOOK, ...madeUp(2, 8, 24)] })),
});
function report(...args) {
  expect(reprise([...args, "--html", "page.html"], { cwd }).status).toBe(0);
  return join(cwd, "page.html");
}
const dataOf = (path) => decode(readFileSync(path, "utf8").match(/type="text\/plain">([^<]*)/)[1]);

it("a report holds the passage's seconds of sound and no others, and only from the file that was indexed", () => {
  const folder = tempFolder({ "demo.wav": readFileSync(join(cwd, "demo.wav")) });
  reprise(["index", folder, "--to", "sounds"], { cwd });
  const clips = () =>
    dataOf(report("scan", "song.mid", "--in", "sounds")).scans[0].hits[0].tune.recording.clips;
  const [{ from, samples }, ...others] = clips();
  expect([Math.round(from), Math.round(atob(samples).length / CLIP_RATE), others]).toEqual([
    20,
    15,
    [],
  ]);
  writeFiles(folder, { "demo.wav": wav(sung(madeUp(5, 20))) });
  expect(clips()).toEqual([]);
  rmSync(join(folder, "demo.wav"));
  expect(clips()).toEqual([]);
});

describeInBrowser("a recording's report", () => {
  it("draws the heard pitch under the notes, and plays the sound beside them", async () => {
    const page = await open(report("compare", "demo.wav", "song.mid"), { recording: true });
    await shows(page.locator("h3"), "0:20–0:34 of A and bars 1–6 of B");
    await shows(page.locator(".passage"), "The page holds only the seconds of its passages");
    expect(await page.locator(".timeline .song-a .bar-number").allTextContents()).toContain("0:20");
    const [curve, notes] = await Promise.all(
      [".heard-pitch", ".laid"].map((each) => page.locator(each).first().boundingBox()),
    );
    for (const side of ["x", "y", "width", "height"])
      expect(Math.abs(curve[side] - notes[side])).toBeLessThan(25);

    await button(page, "Play both").click();
    const long = HOOK.filter(([, length]) => length >= 1);
    const pitches = long.map(([, , pitch]) => pitch - 4);
    expect(
      await pitchesHeard(
        page,
        long.map(([onset]) => 0.6 * onset + 0.4),
      ),
    ).toEqual({ left: pitches, right: pitches });
    await expectAccessible(page);
  });
});
