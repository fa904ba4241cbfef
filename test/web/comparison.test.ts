import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import {
  abcTitled,
  EARLIER,
  HOOK,
  HOOK_ABC,
  LATER,
  MARKUP,
  midi,
  VARIED,
} from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  pitchesHeard,
  saved,
  shows,
  tabTo,
} from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

const cwd = tempFolder({
  "later.mid": LATER,
  "songs/earlier.mid": EARLIER,
  "songs/old air.mid": midi({ Voice: rows(HOOK, { semitones: -3 }) }),
  "markup.abc": abcTitled(MARKUP, HOOK_ABC),
  "round.mid": midi({ Voice: Array(8).fill(HOOK).join(" ") }),
});

const written = new Map();
function report(...args) {
  const name = args.join(" ");
  if (!written.has(name)) {
    written.set(name, join(cwd, `${written.size}.html`));
    expect(reprise(["compare", ...args, "--html", written.get(name)], { cwd }).status).toBe(0);
  }
  return written.get(name);
}
const both = (...flags) => report("later.mid", "songs/earlier.mid", ...flags);
const hook = (...flags) => both("--bars", "9-14", ...flags);

const inRoll = (page, song, selector) =>
  page.locator(".rolls").first().locator(`.song-${song} ${selector}`);
const pitches = (list) => list.map((note) => note[2]);
const seconds = (list, perMinute) => list.map(([time]) => (60 * time) / perMinute);

describeInBrowser("the comparison report", () => {
  it("states the finding, and records the version, the settings and the hashes", async () => {
    expect(statSync(hook()).size).toBeLessThan(1e6);
    const page = await open(hook());
    expect(await page.locator(".finding").textContent()).toBe(
      "Bars 9–14 of “later.mid” resemble bars 1–6 of “earlier.mid” more closely than chance explains.",
    );
    const record = await page.locator(".record").textContent();
    expect(record).toContain(`Reprise ${manifest.version}`);
    expect(record).toContain("Bars of A9–14");
    expect(record).toContain(createHash("sha256").update(EARLIER).digest("hex"));
  });

  it("says as much where scripts do not run, as in a mail program", async () => {
    const text = await (await open(hook(), { javaScriptEnabled: false })).innerText("body");
    expect(text).toContain("resemble bars 1–6");
    expect(text).toContain(createHash("sha256").update(LATER).digest("hex"));
  });

  it("names the bars and notes, and tells the kinds of note apart by shape", async () => {
    const page = await open(hook());
    const names = (song) => inRoll(page, song, ".note-name").allTextContents();
    expect((await names("a")).slice(0, 7)).toEqual(["D", "A", "B", "F♯", "C♯", "E", "A"]);
    expect((await names("b")).slice(0, 7)).toEqual(["D", "A", "B", "F♯", "C♯", "E", "G"]);
    expect(await inRoll(page, "a", ".bar-number").first().textContent()).toBe("bar 9");
    expect(await inRoll(page, "b", ".bar-number").first().textContent()).toBe("bar 1");
    expect(await inRoll(page, "a", ".note.repitched").count()).toBe(1);
    expect(await inRoll(page, "a", ".note.unmatched").count()).toBe(1);
    const shapes = await page.locator(".legend .note").evaluateAll((notes) =>
      notes.slice(0, 4).map((note) => {
        const { fill, stroke, strokeDasharray } = getComputedStyle(note);
        return `${fill === stroke} ${note.children.length} ${strokeDasharray}`;
      }),
    );
    expect(new Set(shapes).size).toBe(4);

    await page.getByLabel("Put B in A’s key").uncheck();
    expect((await names("b")).slice(0, 3)).toEqual(["C", "G", "A"]);
  });

  it("engraves both in one key with scale degrees, and saves that as SVG", async () => {
    const page = await open(hook());
    await shows(page.locator("p"), "B is written 2 semitones higher");
    const svg = await saved(page, "Save as SVG");
    const picture = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
      const texts = [...parsed.querySelectorAll("text")].map((each) => each.textContent);
      const heads = parsed.querySelectorAll("[data-name=note]").length;
      return { faults: parsed.querySelectorAll("parsererror").length, heads, texts };
    }, svg);
    expect(picture.faults).toBe(0);
    expect(picture.heads).toBeGreaterThanOrEqual(rows(HOOK).length + rows(VARIED).length);
    expect(picture.texts).toContain("A: later.mid, bars 9–14");
    expect(picture.texts.filter((text) => /^≠\d/.test(text))).toHaveLength(2);
  });

  const [ours, theirs] = [rows(VARIED, { semitones: 2 }), rows(HOOK, { semitones: 2 })];

  it("plays A", async () => {
    const page = await open(hook(), { recording: true });
    await button(page, "Play A").click();
    expect((await pitchesHeard(page, seconds(ours, 120))).left).toEqual(pitches(ours));
  });

  it("plays B in its own key and tempo", async () => {
    const page = await open(hook(), { recording: true });
    await page.getByLabel("Put B in A’s key").uncheck();
    await button(page, "Play B").click();
    expect((await pitchesHeard(page, seconds(theirs, 100))).left).toEqual(pitches(rows(HOOK)));
  });

  it("plays both in A's key and tempo, one to each ear", async () => {
    const page = await open(hook(), { recording: true });
    await button(page, "Play both").click();
    const { left, right } = await pitchesHeard(page, seconds(theirs, 120));
    expect(right).toEqual(pitches(theirs));
    expect(left).toEqual(pitches(theirs).with(6, 69));
  });

  it("moves a cursor while it plays, and is worked by keyboard alone", async () => {
    const page = await open(both());
    const heading = page.locator(".passage h3");
    await tabTo(page, button(page, /^2 /));
    await page.keyboard.press("Enter");
    await shows(heading, "Passage 2");
    await tabTo(page, button(page, "Play both"));
    await page.keyboard.press("Space");
    const cursor = async () => Number(await page.locator(".cursor").getAttribute("x1"));
    const start = await cursor();
    await expect.poll(cursor, { timeout: 20_000 }).toBeGreaterThan(start + 10);
    await page.keyboard.press("Space");
    await page.locator(".cursor").waitFor({ state: "detached" });
  });

  it("joins each passage on the timeline, where a click chooses it", async () => {
    const page = await open(both());
    expect(await page.locator(".join").count()).toBe(2);
    await page.locator('[data-passage="1"] .span').first().click();
    await shows(page.locator(".passage h3"), "Passage 2");
    await expectAccessible(page);
  });

  it("shows a long passage in parts, and all of it for print", async () => {
    const page = await open(
      report("round.mid", "round.mid", "--bars", "1-48", "--source-bars", "1-48"),
    );
    await shows(page.locator(".finding"), "Bars 1–48 of A and bars 1–48 of B have the same melody");
    await page.getByLabel("Showing").selectOption({ index: 1 });
    await shows(inRoll(page, "a", ".bar-number"), "bar 25");
    await page.getByLabel("Show every passage in full").check();
    expect(await page.locator(".staff").count()).toBe(2);
    await page.evaluate("window.print = () => { window.printed = true; }; 0");
    await button(page, "Print").click();
    expect(await page.evaluate("window.printed")).toBe(true);
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    expect(await button(page, "Play A").count()).toBe(0);
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(
      "rgb(255, 255, 255)",
    );
  });

  it("aligns other works that have the passage beneath it, and plays them", async () => {
    const page = await open(hook("--prior-art", "songs"), { recording: true });
    expect(await page.locator(".holders .name").allTextContents()).toEqual(["old air.mid"]);
    expect(await page.locator(".song-other .note.equal").count()).toBeGreaterThan(20);
    await button(page, "Play C").click();
    expect((await pitchesHeard(page, seconds(theirs, 120))).left).toEqual(pitches(theirs));
  });

  it("greys what was ignored", async () => {
    const page = await open(both("--ignore", "songs/old air.mid"));
    await shows(page.locator("p"), "not counted: bars 9–14 of A (found in old air.mid)");
    expect(await page.locator(".rolls .note.ignored").count()).toBe(0);
    await button(page, /ignored/).click();
    expect(await inRoll(page, "a", ".note.ignored").count()).toBe(ours.length);
  });

  it("keeps a title as text", async () => {
    const page = await open(report("markup.abc", "later.mid"));
    expect(await page.locator(".finding").textContent()).toContain("</script><img src=x");
    expect(await page.locator("img").count()).toBe(0);
    expect(await saved(page, "Save as SVG")).toContain("&lt;img");
  });
});
