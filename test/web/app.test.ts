import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { beforeAll, expect, it } from "vitest";
import { desk, dragOver, filesIn, finding, slot, status } from "../support/app.ts";
import { BRIDGE, EARLIER, HOOK, HOOK_ABC, LATER, midi } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  saved,
  shows,
  tabTo,
} from "../support/browser.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer } from "../support/server.ts";
import { rows } from "../support/tunes.ts";

const ODE_TO_JOY =
  "E5 E5 F5 G5 G5 F5 E5 D5 C5 C5 D5 E5 E5:1.5 D5:0.5 D5:2 E5:1 E5 F5 G5 G5 F5 E5 D5";

const cwd = tempFolder({
  "later.mid": LATER,
  "earlier.mid": EARLIER,
  "duet.mid": midi({ Melody: ODE_TO_JOY, Cello: rows(HOOK, { semitones: -12 }) }),
  "notes.txt": "Dear diary",
  "songs/hook.mid": midi({ Voice: HOOK }),
  "songs/more/bridge.mid": midi({ Voice: BRIDGE }),
  "songs.zip": zipSync({ "old/hook.mid": midi({ Voice: HOOK }) }),
  ...Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`many/${i}.mid`, EARLIER])),
});

const { drop, dropOnPage, choose } = filesIn(cwd);

describeInBrowser("the web app", () => {
  let url;
  beforeAll(async () => {
    ({ url } = await startServer());
  });

  it("loads the example by keyboard, and saves a report that opens alone", async () => {
    const page = await open(url);
    await tabTo(page, button(page, "Try an example"));
    await page.keyboard.press("Enter");
    await shows(finding(page), /new-song.*Londonderry Air/);
    await expectAccessible(page);
    const path = join(cwd, "saved.html");
    writeFileSync(path, await saved(page, "Save the report"));
    await shows((await open(path)).locator(".passage h3"), "Passage 1");
  });

  it("screens a batch, and reads the decisions that it saved", async () => {
    const page = await open(url);
    await button(page, "Scan")
      .or(page.getByRole("link", { name: "Scan" }))
      .click();
    await choose(page, button(page, "Choose a batch"), "songs");
    await drop(page, slot(page, "Where to search"), "earlier.mid");
    await shows(finding(page), "2 of 2 tracks have a hit");
    await button(page, /bridge.mid/).click();
    await button(page, "Cleared").click();
    writeFileSync(join(cwd, "decided.csv"), await saved(page, "Save CSV"));
    await desk(page).getByText("More options").click();
    const box = slot(page, "Earlier decisions");
    await choose(page, button(box, "Choose a zip or files"), "decided.csv");
    await shows(
      finding(page),
      "1 of 2 tracks has a hit that is not cleared; 1 has only cleared hits.",
    );
  });

  it("compares two dropped files, and then only the bars dragged over or typed", async () => {
    const page = await open(url);
    await dropOnPage(page, "later.mid", "earlier.mid");
    await shows(page.locator(".report p"), "They share 2 passages");
    const query = slot(page, "The new song");
    await dragOver(page, query, 8.5 / 14, 13.5 / 14);
    await shows(page.locator(".report p"), "not counted: all but bars 9–14 of A");
    await shows(finding(page), "Bars 9–14 of");

    await button(query, "Check all bars").click();
    await query.getByLabel("to bar", { exact: true }).fill("6");
    await shows(page.locator(".report p"), "not counted: all but bars 1–6 of A");
    await button(query, "Play melody").click();
    await query.locator(".cursor").waitFor({ state: "attached" });
  });

  it("shows the melody part, and checks another when it is changed", async () => {
    const page = await open(url);
    await choose(page, button(slot(page, "The new song"), "Choose a file"), "duet.mid");
    await drop(page, slot(page, "The earlier song"), "songs/hook.mid");
    await shows(slot(page, "The new song"), /Why this melody: .*Melody/);
    await page.getByRole("combobox", { name: "Melody" }).selectOption("1");
    await shows(finding(page), "share no more than unrelated music");
    await page.getByRole("combobox", { name: "Melody" }).selectOption("2");
    await shows(finding(page), "have the same melody");
  });

  it("scans against a dropped folder or a zip, less what is ignored", async () => {
    const page = await open(url);
    await dropOnPage(page, "later.mid");
    await dropOnPage(page, "songs");
    await shows(page.locator(".verdict"), "2 hits among 2 works");
    await shows(page.locator(".row"), "in songs/more/");
    await choose(page, button(slot(page, "Where to search"), "Choose a zip or files"), "songs.zip");
    await shows(page.locator(".row"), "in songs.zip/old/");

    await desk(page).getByText("More options").click();
    await choose(page, button(slot(page, "Music to ignore"), "Choose a folder"), "songs");
    await shows(page.locator(".verdict"), "Nothing beyond chance");
    await page.getByLabel("List the closest works").check();
    await shows(page.locator(".row .level"), "Chance");
  });

  it("checks typed bars against the server's catalogue, again after each change", async () => {
    const page = await open((await startServer(["--in", join(cwd, "songs")])).url);
    await button(page, "Type a few bars").click();
    await shows(finding(page), "Nothing searched resembles");
    await page.getByRole("textbox").fill(HOOK_ABC);
    await shows(finding(page), "hook.mid");

    await button(page, "Compare").click();
    await button(page, "Use the typed bars from Scan").click();
    await drop(page, slot(page, "The earlier song"), "earlier.mid");
    await desk(page).getByText("More options").click();
    await page.getByLabel("Look for prior art").check();
    await shows(
      desk(page).locator(".verdict"),
      /1 of the 2 other works.*“hook\.mid” \(a version of/,
    );

    await button(page, "Duplicates").click();
    await shows(status(page), "To begin");
    await button(page, "Use the server’s catalogue").click();
    await shows(finding(page), "No two of 2 works");
  });

  it("shows progress, cancels, and tries again", async () => {
    const page = await open(url);
    await dropOnPage(page, "later.mid");
    await dropOnPage(page, "many");
    await shows(status(page), /\d of [\d,]+/);
    await button(page, "Cancel").click();
    await shows(status(page), "Cancelled");
    const inHand = async () => (await (await fetch(`${url}api/status`)).json()).requests;
    await expect.poll(inHand, { timeout: 30_000 }).toBe(0);
    await button(page, "Try again").click();
    await shows(status(page), "Working");
  });

  it("has examples of an audit against people, and of a song's motifs", async () => {
    const page = await open(url);
    await button(page, "Audit").click();
    await button(page, "Try an example").click();
    await shows(finding(page), /2 of 6 generated pieces.*of the human ones/);
    await shows(page.locator(".verdict"), "The first 4 bars of each piece");

    await button(page, "Motifs").click();
    await button(page, "Try an example").click();
    await shows(finding(page), /come back in “new-song/);
  });

  it("finds typed notes, and the bars of a file", async () => {
    const page = await open(`${url}#find`);
    await button(page, "Try an example").click();
    await shows(desk(page).locator(".row"), "Londonderry Air");
    await drop(page, slot(page, "Where to search"), "songs");
    await drop(page, slot(page, "The pattern"), "later.mid");
    await slot(page, "The pattern").getByLabel("to bar", { exact: true }).fill("2");
    await shows(desk(page).locator(".row"), "bridge.mid");
  });

  it("groups the versions of a song", async () => {
    const page = await open(url);
    await button(page, "Duplicates").click();
    await button(page, "Try an example").click();
    await shows(finding(page), "of 14 works are versions of");
    await shows(desk(page).locator(".versions"), /2 versions.*2\.mid.*Korobeiniki/);
  });

  it("says what is wrong with a file, and goes on once it is replaced", async () => {
    const page = await open(url);
    await dropOnPage(page, "notes.txt", "earlier.mid");
    await shows(page.getByRole("alert"), /^notes\.txt: /);
    await button(slot(page, "The new song"), "Remove").click();
    await dropOnPage(page, "later.mid");
    await shows(finding(page), "later.mid");
  });

  it("asks for the server's token", async () => {
    const token = "a-token-for-this-test";
    const page = await open((await startServer(["--token", token])).url);
    for (const typed of ["wrong", token]) {
      await page.getByLabel("token").fill(typed);
      await page.keyboard.press("Enter");
      if (typed !== token) await shows(page.getByRole("alert"), "not its token");
    }
    await button(page, "Try an example").click();
    await shows(finding(page), "Londonderry Air");
  });
});
