import { join } from "node:path";
import { expect, it } from "vitest";
import { boundsAt } from "../../bench/support/drawings.ts";
import { HOOK_ABC, MARKUP } from "../support/borrowing.ts";
import { describeInBrowser, expectAccessible, open, shows } from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

function sheet(chords, words) {
  const bars = HOOK_ABC.split("|").filter((bar) => bar.trim());
  const music = bars.map((bar, i) => `"${chords[i % chords.length]}"${bar}|`).join("");
  return `X:1\nM:4/4\nL:1/4\nK:C\n${music}\nw:${words}\n`;
}
/** Sixteenths in many sharps, with long syllables; and the same in shorter bars. */
const crowded = (meter, perBar) => {
  const notes = "CGAEBdFAceBGDFAEdGBcFeADBGcEGDAF"
    .repeat(2)
    .match(new RegExp(`.{1,${perBar}}`, "g"));
  const words = "through strength where thoughts ".repeat(16);
  return `X:1\nM:${meter}\nL:1/16\nK:B\n${notes.join("|")}|\nw:${words}\n`;
};
const cwd = tempFolder({
  "four.abc": crowded("4/4", 16),
  "three.abc": crowded("3/4", 12),
  "new.abc": sheet(["C", "G7", "Am"], "down by the riv-er we go"),
  "songs/old.abc": sheet(["C", "G", "F"], "up by the riv-er they came"),
});

function report(...args) {
  expect(reprise([...args, "--html", "page.html"], { cwd }).status).toBe(0);
  return open(join(cwd, "page.html"));
}

describeInBrowser("an exhibit", () => {
  it("is headed, shows chords and words, and is laid out anew for paper", async () => {
    const page = await report(
      "compare",
      "new.abc",
      "songs/old.abc",
      "--title",
      MARKUP,
      "--author",
      "Counsel",
    );
    await shows(page.locator(".exhibit"), "<img src=x onerror=alert(1)>");
    await shows(page.locator(".exhibit"), "Prepared by Counsel");
    expect((await page.locator(".passage .chords li").allTextContents()).slice(0, 3)).toEqual([
      "bar 1C I=C I",
      "bar 2G7 V7=G V",
      "bar 3Am vi≠F IV",
    ]);
    await shows(page.locator(".staff"), "riv‐");
    await shows(page.locator("tr"), /by the river.*bar 1/);
    await expectAccessible(page);

    await page.setViewportSize({ width: 1400, height: 900 });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    const widths = await page
      .locator(".staff svg, .roll")
      .evaluateAll((all) => all.map((svg) => Number(svg.getAttribute("width"))));
    expect(widths.length).toBeGreaterThan(2);
    expect(Math.max(...widths)).toBeLessThan(690);
  });

  it("fits crowded bars that are out of step to every width, with their words apart", async () => {
    const page = await report("compare", "four.abc", "three.abc", "--barlines", "file");
    await shows(page.locator(".staff"), "strength");
    for (const medium of ["phone", "desktop", "print"]) {
      const { scale, ...faults } = await boundsAt(page, medium);
      expect(faults).toEqual({ cut: [], touching: [] });
      expect(scale).toBeGreaterThan(medium === "phone" ? 0.8 : 0.98);
    }
  });

  it("lists the songs that have a figure, each on a staff", async () => {
    const page = await report("find", "new.abc", "--bars", "1-1", "--in", "songs");
    await shows(page.locator(".finding"), "1 of 1 work searched has these");
    await shows(page.locator(".row"), /old.abc bar 1 \(0:00\), melody/);
    await page.locator(".opened .staff svg").waitFor();
    await expectAccessible(page);
  });
});
