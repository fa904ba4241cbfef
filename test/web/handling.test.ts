// The web app in the hand: nothing that was typed is lost, and neither fields nor the focus jump.
import { beforeAll, expect, it } from "vitest";
import { desk, filesIn, finding, slot, status } from "../support/app.ts";
import { BRIDGE, EARLIER, HOOK, HOOK_ABC, LATER, midi } from "../support/borrowing.ts";
import { button, describeInBrowser, focused, open, shows } from "../support/browser.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer } from "../support/server.ts";

/** Twelve bars, each of them played twice. */
const pairs = Array.from({ length: 24 }, (_, bar) => [4 * bar, 4, 40 + (bar % 12)]);
const cwd = tempFolder({
  "later.mid": LATER,
  "duet.mid": midi({ Cello: pairs, Flute: `r:96 ${HOOK} ${HOOK}` }),
  "songs/hook.mid": midi({ Voice: HOOK }),
  "songs/bridge.mid": midi({ Voice: BRIDGE }),
  "songs/earlier.mid": EARLIER,
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [`songs/cut-${n}.mid`, "MThd"])),
  "years.csv": "File;Year\nhook.mid;1950\nearlier.mid;1901\n",
});
const { dropOnPage } = filesIn(cwd);
const PHONE = { viewport: { width: 380, height: 700 } };

describeInBrowser("handling the web app", () => {
  let url;
  beforeAll(async () => {
    ({ url } = await startServer());
  });

  it("keeps the chosen bars while notes are typed, and the focus where a button was", async () => {
    const page = await open(url);
    const song = slot(page, "The earlier song");
    const press = async (name, then) => {
      await button(desk(page), name).last().press("Enter");
      await expect.poll(() => focused(page)).toBe(then);
    };
    await press("Type a few bars", "TEXTAREA");
    await song.getByLabel("to bar", { exact: true }).fill("2");
    await song.getByRole("textbox").fill(HOOK_ABC);
    await song.locator('[max="6"]').first().waitFor();
    expect(await song.getByLabel("to bar", { exact: true }).inputValue()).toBe("2");

    await press("Check all bars", "Play melody");
    await press("Remove", "Choose a file");
    await press("Undo", "Undo");
    expect(await song.getByRole("textbox").inputValue()).toBe(HOOK_ABC);
    await press("Undo", "Redo");
  });

  it.each([
    [
      "under a finding",
      (page) =>
        button(page, "Try an example")
          .click()
          .then(() => finding(page).waitFor()),
    ],
    ["at first", (page) => dropOnPage(page, "songs").then(() => shows(desk(page), "7 files"))],
  ])("holds a field still on a phone %s, as errors and findings come and go", async (_, begin) => {
    const page = await open(`${url}#find`, PHONE);
    await begin(page);
    const field = slot(page, "The pattern").getByRole("textbox");
    await field.focus();
    const { y } = await field.boundingBox();
    for (const [text, outcome] of [
      ["G", page.getByRole("alert")],
      ["B, C D E", finding(page)],
      ["", status(page).filter({ hasText: "To begin" })],
    ]) {
      await field.fill(text);
      await outcome.waitFor();
      expect((await field.boundingBox()).y).toBeCloseTo(y, 0);
    }
  });

  it("asks for a changed token, and goes on with the same inputs", async () => {
    const page = await open(`${url}#scan`);
    await page.route("**/api/scan", (route) =>
      route.request().headers().authorization === "Bearer changed"
        ? route.continue()
        : route.fulfill({ status: 401 }),
    );
    await dropOnPage(page, "later.mid", "songs");
    await page.getByLabel("token").fill("changed");
    await page.keyboard.press("Enter");
    await shows(finding(page), "later.mid");
  });

  it("says that a download is not filtered, and prints folded notices", async () => {
    const page = await open(`${url}#scan`);
    await dropOnPage(page, "later.mid", "songs");
    const note = page.getByText("Each file holds the whole list");
    await finding(page).waitFor();
    expect(await note.isVisible()).toBe(false);
    await page.getByRole("searchbox").fill("hook");
    await note.waitFor();

    const notices = page.locator(".notices li:visible");
    await page.locator(".unchecked summary").click();
    expect(await notices.count()).toBe(0);
    await page.emulateMedia({ media: "print" });
    expect(await notices.count()).toBe(4);
  });

  it("takes the songs' years from a sheet, in the example too", async () => {
    const page = await open(`${url}#scan`);
    await dropOnPage(page, "later.mid", "songs");
    await finding(page).waitFor();
    await dropOnPage(page, "years.csv");
    await shows(desk(page).locator(".row"), /hook\.mid.*1950/);
    await desk(page).getByText("More options").click();
    await page.getByLabel("Only works dated before").fill("1950");
    await shows(desk(page).locator('[aria-busy="false"] .verdict'), "among 1 work");

    await button(page, "Find").click();
    await button(page, "Try an example").click();
    await finding(page).waitFor();
    const years = await desk(page).locator(".gloss b").allTextContents();
    expect(years).toEqual(expect.arrayContaining(["1855", "1861"]));
    expect(years).toEqual(years.toSorted());
  });

  it("finds the motifs of the part that is chosen, and letters every repeated bar", async () => {
    const page = await open(`${url}#motifs`);
    await dropOnPage(page, "duet.mid");
    await page.getByRole("combobox", { name: "Melody" }).selectOption({ index: 1 });
    await shows(page.locator(".report"), "The melody is taken from part 1 (Cello).");
    await page.getByRole("combobox", { name: "Melody" }).selectOption({ index: 2 });
    await shows(page.locator(".report"), "The melody is taken from part 2 (Flute).");
    const bars = await page.locator(".bar-map li").allTextContents();
    expect(bars).toHaveLength(36);
    expect(bars.filter((text) => !/^\d+[a-r] ×2$/.test(text))).toEqual([]);
  });
});
