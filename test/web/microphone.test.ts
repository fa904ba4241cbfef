import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { desk, dragOver, filesIn, finding, slot } from "../support/app.ts";
import { BRIDGE, HOOK, midi } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  open,
  pitchesHeard,
  shows,
  startBrowser,
} from "../support/browser.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer } from "../support/server.ts";
import { ffmpeg, HAS_FFMPEG, joined, silence, sung, wav } from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

const hum = (tune) => sung(rows(tune), { pace: 0.35, semitones: -5 });
function stereo(...sides) {
  const [left, right] = sides.map((tune) => wav(sung(rows(tune)), { channels: 2 }));
  return left.map((byte, i) => (i % 4 < 2 ? byte : right[i]));
}
const cwd = tempFolder({
  "songs/hook.mid": midi({ Voice: HOOK }),
  "songs/bridge.mid": midi({ Voice: BRIDGE }),
  "hum.wav": wav(joined(silence(0.5), hum(HOOK))),
  "stereo.wav": stereo("C4:6", "G4:6"),
  "both.wav": wav(joined(hum(HOOK), hum(BRIDGE))),
});
const { dropOnPage } = filesIn(cwd);

describeInBrowser("recordings in the web app", () => {
  let url;
  beforeAll(async () => {
    // Without a PATH the server has no ffmpeg.
    ({ url } = await startServer(["--in", join(cwd, "songs")], { PATH: "" }));
    await startBrowser([
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-audio-capture=${join(cwd, "hum.wav")}%noloop`,
    ]);
  });

  it("shows a hum's pitch as it is heard, and scans it; on a phone, with Stop in reach", async () => {
    const page = await open(url, {
      viewport: { width: 380, height: 400 },
      permissions: ["microphone"],
    });
    await button(page, "Record").click();
    await page.locator(".heard-note").evaluate((note) => {
      window.notes = new Set();
      const changes = { characterData: true, childList: true, subtree: true };
      new MutationObserver(() => window.notes.add(note.textContent)).observe(note, changes);
    });
    await shows(page.getByRole("timer"), /0:(09|[1-5])/);
    // The hook's commonest notes, a fourth lower.
    expect(await page.evaluate("[...notes]")).toEqual(
      expect.arrayContaining(["D4", "E4", "F♯4", "G4"]),
    );
    expect(await page.locator(".heard-pitch").getAttribute("d")).toMatch(/(L[^ML]+){5}/);
    const { y, height } = await button(page, "Stop").boundingBox();
    expect(y + height).toBeLessThanOrEqual(400);
    await button(page, "Stop").click();
    await shows(finding(page), /recording.*hook\.mid/);
    const above = await finding(page).boundingBox();
    expect(above.y).toBeGreaterThanOrEqual(-1);
    expect(above.y).toBeLessThan((await slot(page, "The new song").boundingBox()).y);

    await button(page, "Play the sound").click();
    await page.mouse.wheel(0, 2000);
    await button(page, "Stop").click();
    await button(page, "Play the sound").waitFor();
  });

  it("keeps A's take when B is recorded", async () => {
    const page = await open(`${url}#compare`, { permissions: ["microphone"] });
    const [a, b] = [slot(page, "The new song"), slot(page, "The earlier song")];
    await button(a, "Record").click();
    await shows(a.getByRole("timer"), /0:0[1-9]/);
    await button(b, "Record").click();
    await button(a, "Save the recording").waitFor();
    await shows(b.getByRole("timer"), "0:0");
  });

  it("plays both channels of a recording", async () => {
    const page = await open(url, { recording: true });
    await dropOnPage(page, "stereo.wav");
    await button(page, "Play the sound").click();
    expect(await pitchesHeard(page, [0.5])).toEqual({ left: [60], right: [67] });
  });

  it("says so when the microphone is not allowed", async () => {
    const page = await open(url, { permissions: [] });
    await button(page, "Record").click();
    await shows(page.getByRole("alert"), "not allowed to use the microphone");
  });

  it.skipIf(!HAS_FFMPEG)(
    "decodes an M4A that the server cannot, and scans the seconds dragged over",
    async () => {
      ffmpeg(cwd, "-i", "both.wav", "memo.m4a");
      const page = await open(url);
      await dropOnPage(page, "memo.m4a");
      await shows(desk(page).locator(".verdict"), "2 hits among 2 works");
      await dragOver(page, slot(page, "The new song"), 0.52, 0.99);
      await shows(desk(page).locator(".record div"), /Seconds of A9[\d.]*–17/);
      await shows(finding(page), "bridge.mid");
    },
  );
});
