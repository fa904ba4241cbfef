// The web app keeps its user's work, and shows only what belongs to the inputs on the screen.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { desk, filesIn, finding, slot, status } from "../support/app.ts";
import { abcTitled, BRIDGE, EARLIER, HOOK, HOOK_ABC, LATER, midi } from "../support/borrowing.ts";
import { button, describeInBrowser, open, saved, shows } from "../support/browser.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer } from "../support/server.ts";

const cwd = tempFolder({
  "later.mid": LATER,
  "hook.mid": midi({ Voice: HOOK }),
  "outputs/1.mid": LATER,
  "training/hook.mid": midi({ Voice: HOOK }),
  "training/bridge.mid": midi({ Voice: BRIDGE }),
  "training/earlier.mid": EARLIER,
  "training/cover.png": "a picture",
  "people/scale.abc": abcTitled("Scale", "CDEF|GABc|cBAG|FEDC|"),
  "photos/band.png": "a picture",
  "broken/1.mid": "MThd",
  "broken/2.mid": "MThd",
  "book.abc": `X:1\nT:Empty\nK:C\n\n${abcTitled("Hook", HOOK_ABC).replace("X:1", "X:2")}`,
});
const { drop, dropOnPage } = filesIn(cwd);
const verdict = (page) => desk(page).locator('[aria-busy="false"] .verdict');

/** Drops things on the page one after another. */
async function dropInTurn(page, ...names) {
  for (const name of names) {
    await dropOnPage(page, name);
    await shows(desk(page).locator(".steps"), name);
  }
}

describeInBrowser("work in the web app", () => {
  let url;
  beforeAll(async () => {
    ({ url } = await startServer());
  });

  it("keeps an audit's inputs, run and result while another task is shown, and hands it over", async () => {
    const page = await open(`${url}#audit`, { permissions: ["clipboard-read", "clipboard-write"] });
    await shows(
      status(page),
      "To begin, fill “What the model wrote” and “What it was trained on”.",
    );
    await dropInTurn(page, "outputs", "training", "people");
    await shows(desk(page), "Put people in “Human music (optional)”.");
    await shows(slot(page, "What it was trained on"), "training/cover.png");
    await shows(finding(page), /1 of 1 generated piece holds.*human/);

    const runs = [];
    await page.route("**/api/audit", (route) => runs.push(route));
    await page.getByLabel("Opening bars that were prompts").fill("2");
    expect(await status(page).textContent()).toBe("Working…");
    expect(await desk(page).locator(".finding").isVisible()).toBe(false);
    await button(page, "Duplicates").click();
    await shows(status(page), "To begin, fill “The songs”.");
    await expect.poll(() => runs.length).toBe(1);
    await runs[0].continue();
    await page.locator(".desk[hidden] .outcome.done").waitFor({ state: "attached" });
    await page.goBack();
    await shows(verdict(page), "10 bars of 1 piece");

    const [report] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save the report").click(),
    ]);
    expect(report.suggestedFilename()).toBe("reprise-audit-outputs-1-training-people-scale.html");
    await shows(desk(page).locator(".record div"), "Training settraining (3 files)");
    expect(JSON.parse(await saved(page, "Save JSON"))).toMatchObject({ bars: 10, promptBars: 2 });
    expect(await saved(page, "Save CSV")).toMatch(
      /^work,source,kind,.*\r\noutputs\/1\.mid,training\//,
    );
    await button(page, "Copy as Markdown").click();
    await button(page, "Copied").waitFor();
    expect(await page.evaluate("navigator.clipboard.readText()")).toMatch(
      /^\| Bars scored +\| 10 +\|/m,
    );
    expect(runs).toHaveLength(1);
  });

  it("closes a hit on Back, forgets a filter with its result, and asks before unsaved work is left", async () => {
    const page = await open(`${url}#scan`);
    await dropOnPage(page, "training", "later.mid");
    await shows(verdict(page), "3 hits among 3 works");
    await page.locator("button.row").first().click();
    await page.locator(".opened").waitFor();
    await page.goBack();
    await page.locator(".opened").waitFor({ state: "detached" });

    await page.getByRole("searchbox").fill("no such name");
    await page.getByText("More options").click();
    await page.getByLabel("Most hits").fill("1");
    await shows(verdict(page), /the list stops there\.$/);
    expect(await page.locator('[aria-label="Hits"] > li').count()).toBe(1);
    await button(page, "List up to 4 hits").click();
    await shows(verdict(page), "3 hits among 3 works");

    page.removeAllListeners("dialog");
    const asked = [];
    page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.dismiss());
    await page.evaluate("location.reload()");
    await expect.poll(() => asked).toEqual(["beforeunload"]);
    await page.getByLabel("Title of the report").fill("Exhibit 4");
    writeFileSync(join(cwd, "saved.html"), await saved(page, "Save the report"));
    await page.reload();
    expect(asked).toHaveLength(1);
    await shows((await open(join(cwd, "saved.html"))).locator(".exhibit"), "Exhibit 4");
  });

  it("points at typos, undoes the example, swaps, and asks where a third song goes", async () => {
    const page = await open(url);
    await dropOnPage(page, "book.abc");
    await button(slot(page, "The earlier song"), "Type a few bars").click();
    const abc = `\n${HOOK_ABC}\n\nC D? E F |`;
    const typed = slot(page, "The earlier song").getByRole("textbox");
    await typed.fill("G4 A4 Bb4 C5 D5 F#5 G5");
    await shows(slot(page, "The earlier song"), /Read as note names.*G4 A4 Bb4 C5 D5 F#5 G5/);
    await typed.fill("M:4/4\nL:1/4\nK:C\nC D E F | G Eb D C | C D E2 |");
    await shows(page.getByRole("list", { name: "Typos" }), "lasts 5/4, and the meter is 4/4");
    await typed.fill(abc);
    await shows(status(page), "1 typo");
    await button(page, "Line 4, column 4").click();
    expect(await typed.evaluate((area) => area.selectionStart)).toBe(abc.indexOf("?"));
    await shows(finding(page), /“Hook”.*“typed/);

    await button(page, "Try an example").click();
    await shows(finding(page), "Londonderry Air");
    await button(page, "Undo").click();
    expect(await typed.inputValue()).toBe(abc);
    await button(page, "Swap").click();
    await shows(finding(page), /“typed.*“Hook”/);

    await dropOnPage(page, "hook.mid");
    await shows(page.getByRole("alert"), "Where should hook.mid go?");
    await button(page, "Replace “The new song”").click();
    await shows(finding(page), /“hook.mid”.*“Hook”/);
    await slot(page, "The new song").getByLabel("to bar", { exact: true }).fill("99");
    await shows(status(page), "“The new song”: choose bars between 1 and 6");
  });

  it("says once which box is at fault, and names the files that are of no use", async () => {
    const page = await open(`${url}#scan`);
    await dropInTurn(page, "photos");
    await shows(desk(page), "photos holds only pictures or films: photos/band.png.");
    await dropInTurn(page, "later.mid", "broken");
    await shows(page.getByRole("alert"), "“Where to search”: nothing could be read in broken");
    await shows(page.locator(".remarks"), /broken\/1\.mid: .*broken\/2\.mid: /);
    await drop(page, slot(page, "The new song"), "broken/1.mid");
    await shows(status(page), "Nothing is checked until “The new song” can be read.");
    expect(await page.getByRole("alert").allTextContents()).toEqual([
      expect.stringMatching(/^1\.mid: /),
    ]);
  });

  it("shows no result while a drop is still being read, and says when the server breaks off", async () => {
    const page = await open(`${url}#dedupe`);
    await dropInTurn(page, "training");
    await finding(page).waitFor();
    await page.evaluate(() => {
      const { webkitGetAsEntry } = DataTransferItem.prototype;
      DataTransferItem.prototype.webkitGetAsEntry = function () {
        const entry = webkitGetAsEntry.call(this);
        const reader = entry.createReader();
        const held = new Promise((resolve) => Object.assign(window, { goOn: resolve }));
        const readEntries = (...args) => held.then(() => reader.readEntries(...args));
        return { isDirectory: true, name: entry.name, createReader: () => ({ readEntries }) };
      };
    });
    await page.route("**/api/dedupe", (route) => route.fulfill({ body: '{"progress":{"sta' }));
    await dropOnPage(page, "outputs");
    await shows(status(page), "Reading the files…");
    expect(await desk(page).locator(".finding").isVisible()).toBe(false);
    await page.evaluate("goOn()");
    await shows(page.getByRole("alert"), "The server stopped before it had finished.");
    await shows(slot(page, "Another set"), "outputs");
  });
});
