import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { BRIDGE, HOOK, LATER, midi } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  shows,
  tabTo,
} from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp } from "../support/songs.ts";
import { rows } from "../support/tunes.ts";

const cwd = tempFolder({
  "new/later.mid": LATER,
  "new/own.mid": midi({ Voice: "C#4:3 Bb4:1 F#4:0.25 F#5 Eb4:3.5 Ab4:4" }),
  "songs/a hook.mid": midi({ Voice: HOOK }),
  "songs/b bridge.mid": midi({ Voice: BRIDGE }),
  "songs/c scale.mid": midi({ Voice: "C4 D4 E4 F4 G4 A4 B4 C5" }),
  "songs/d hook again.mid": midi({ Voice: [...madeUp(3, 16), ...rows(HOOK, { start: 64 })] }),
  "songs/empty.mid": "MThd",
});
const path = join(cwd, "scan.html");
const names = (page) => page.locator(".row .name").allTextContents();

describeInBrowser("the scan report", () => {
  beforeAll(() => {
    expect(reprise(["scan", "new", "--in", "songs", "--all", "--html", path], { cwd }).status).toBe(
      0,
    );
  });

  it("ranks the hits, says where each lies, and sorts and filters them", async () => {
    const page = await open(path);
    await shows(page.locator(".finding"), "1 of 2 songs has a hit");
    await shows(page.locator(".notices"), "empty.mid");
    await shows(button(page, /a hook/), "bars 9–14");
    expect((await names(page)).at(-1)).toBe("c scale.mid");

    await page.getByLabel("Sort by").selectOption("Name");
    expect((await names(page)).map((name) => name[0])).toEqual(["a", "b", "c", "d"]);
    await page.getByLabel("Level").selectOption("possible");
    await page.getByLabel("Sort by").selectOption("Place in the song");
    const [earliest, ...withTheHook] = (await names(page)).map((name) => name[0]);
    expect([earliest, withTheHook.sort()]).toEqual(["b", ["a", "d"]]);
    await page.getByLabel("Find").fill("AGAIN");
    expect(await names(page)).toEqual(["d hook again.mid"]);

    await page.getByLabel("Song", { exact: false }).first().selectOption({ index: 1 });
    await shows(page.locator(".verdict"), "Nothing beyond chance among 4 works searched");
  });

  it("opens a hit into its comparison, with the other hits that have the passage", async () => {
    const page = await open(path);
    await tabTo(page, button(page, /a hook/));
    await page.keyboard.press("Enter");
    await shows(page.locator(".passage h3"), /bars 9–14 of A .* and bars 1–6 of B/);
    expect(await page.locator(".holders .name").allTextContents()).toEqual(["d hook again.mid"]);
    await expectAccessible(page);
    await button(page, /a hook/).click();
    expect(await page.locator(".passage").count()).toBe(0);
  });
});
