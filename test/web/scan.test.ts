import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { BRIDGE, HOOK, LATER, midi } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  saved,
  shows,
  tabTo,
} from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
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
const hit = (page, name) => page.locator("button.hit", { hasText: name });
const names = (page) => page.locator(".row.hit .name").allTextContents();

describeInBrowser("the scan report", () => {
  beforeAll(() => {
    expect(reprise(["scan", "new", "--in", "songs", "--all", "--html", path], { cwd }).status).toBe(
      0,
    );
  });

  it("ranks the hits, says where each lies, and sorts and filters them", async () => {
    const page = await open(path);
    await shows(
      page.locator(".finding"),
      "1 of 2 tracks has a hit beyond chance. Not checked: 1 source.",
    );
    expect(await page.locator(".track .level").allTextContents()).toEqual(["Strong", "No hit"]);
    await button(page, /later.mid/).click();
    await shows(page.locator(".notices"), "empty.mid");
    await shows(hit(page, "a hook"), "bars 9–14");
    expect((await names(page)).at(-1)).toBe("c scale.mid");

    await page.getByLabel("Sort by").selectOption("Name");
    expect((await names(page)).map((name) => name[0])).toEqual(["a", "b", "c", "d"]);
    await page.getByLabel("Level").selectOption("possible");
    await page.getByLabel("Sort by").selectOption("Place in the song");
    const [earliest, ...withTheHook] = (await names(page)).map((name) => name[0]);
    expect([earliest, withTheHook.sort()]).toEqual(["b", ["a", "d"]]);
    await page.getByLabel("Find").fill("AGAIN");
    expect(await names(page)).toEqual(["d hook again.mid"]);

    await button(page, /own.mid/).click();
    await shows(page.locator(".verdict"), "Nothing beyond chance among 4 works searched");
  });

  it("opens a hit into its comparison, with the other hits that have the passage", async () => {
    const page = await open(path);
    await button(page, /later.mid/).click();
    await tabTo(page, hit(page, "a hook"));
    await page.keyboard.press("Enter");
    await shows(page.locator(".passage h3"), /bars 9–14 of A .* and bars 1–6 of B/);
    expect(await page.locator(".holders .name").allTextContents()).toEqual(["d hook again.mid"]);
    await expectAccessible(page);
    await hit(page, "a hook").click();
    expect(await page.locator(".passage").count()).toBe(0);
  });

  it("saves decisions as a CSV that the next scan reads", async () => {
    const page = await open(path);
    await button(page, /later.mid/).click();
    for (const [name, decision] of [
      ["a hook", "Cleared"],
      ["b bridge", "Follow up"],
    ]) {
      await hit(page, name).click();
      await button(page, decision).click();
      await page.getByLabel("Note", { exact: true }).fill(`=${name}; "é"`);
      await hit(page, name).click();
      await page.locator(".decide").waitFor({ state: "detached" });
    }
    await shows(page.getByRole("status"), "3 hits: 1 undecided, 1 to follow up, 1 cleared.");
    await shows(page.locator(".verdict"), "3 hits (1 cleared) among 4 works");
    writeFiles(cwd, { "decided.csv": await saved(page, "Save the decisions") });
    const next = ["scan", "new/later.mid", "--in", "songs", "--decisions", "decided.csv", "--json"];
    const decided = reprise(next, { cwd }).json.hits.map(({ decision, note }) => [decision, note]);
    expect(decided.sort()).toEqual([
      [undefined, undefined],
      ["cleared", '=a hook; "é"'],
      ["follow up", '=b bridge; "é"'],
    ]);

    for (const name of ["b bridge", "d hook again"]) {
      await hit(page, name).click();
      await button(page, "Cleared").last().click();
    }
    await shows(page.locator(".finding"), "None of 2 tracks has a hit that is not cleared");
  });
});
