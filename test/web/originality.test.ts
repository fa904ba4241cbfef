import { join } from "node:path";
import { expect, it } from "vitest";
import { BRIDGE, HOOK, midi, VARIED } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  pitchesHeard,
  shows,
  tabTo,
} from "../support/browser.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

const copied = rows(VARIED, { semitones: 3 });
const cwd = tempFolder({
  "generated/copy.mid": midi({ Voice: copied }),
  "train/hook.mid": midi({ Voice: `r:8 ${HOOK}` }, 90),
  "human/bridge.mid": midi({ Voice: BRIDGE }),
  "song.mid": midi({
    Voice: [...rows(`${HOOK} ${BRIDGE} ${HOOK}`), ...rows(HOOK, { start: 72, semitones: 1 })],
  }),
});

function report(...args) {
  const path = join(cwd, `${args[0]}.html`);
  expect(reprise([...args, "--html", path], { cwd }).status).toBe(0);
  return path;
}

async function expectToHear(page, notes) {
  const { left } = await pitchesHeard(
    page,
    notes.map(([time]) => (time - notes[0][0]) / 2),
  );
  expect(left).toEqual(notes.map((note) => note[2]));
}

describeInBrowser("the audit report", () => {
  it("charts the model beside human music, and shows and plays its copies", async () => {
    const path = report("audit", "generated", "--train", "train", "--human", "human");
    const page = await open(path, { recording: true });
    const chart = (i) => page.locator(".chart").nth(i).getAttribute("aria-label");
    expect(await chart(0)).toMatch(
      /^The model: originality 0 to 0.05, 66.7%;.* Human music: originality 0.[5-9]/,
    );
    expect(await chart(1)).toContain("The model: played once, 83.3%. Human music: none");
    await page.getByLabel("Measure").selectOption("sameKey");
    expect(await chart(0)).not.toContain("0 to 0.05");
    await shows(page.locator(".most"), /hook\.mid.*copied bars/);
    await shows(page.locator("tr"), /Pieces with a copied passage100.0%0.0%/);
    const passage = page.getByRole("list", { name: "Copied passages" }).locator("> li");
    await shows(passage, /copy.mid bars 1–6.*hook.mid bars 3–8/);
    expect(await passage.locator(".roll .note.unmatched").count()).toBe(3);
    await button(passage, "Play both").waitFor();

    const varied = page
      .getByRole("list", { name: "The closest bars" })
      .locator("> li", { hasText: /copy.mid bar 3/ });
    await tabTo(page, varied.locator(".row"));
    await page.keyboard.press("Enter");
    await varied.locator(".roll").waitFor({ state: "detached" });
    await page.keyboard.press("Enter");
    await shows(varied, "A has it 3 semitones higher");
    expect(await varied.locator(".roll .note.equal").count()).toBe(10);
    expect(await varied.locator(".roll .note.unmatched").count()).toBe(1);
    await button(varied, "Play B").click();
    await expectToHear(page, rows(HOOK, { semitones: 3 }).slice(9, 14));
    await expectAccessible(page);
  });
});

describeInBrowser("a copy that is barred in another way", () => {
  it("is drawn in line with its source", async () => {
    const folder = tempFolder({
      "late.mid": midi({ Voice: rows(`${HOOK} ${BRIDGE}`, { start: 1, stretch: 2 }) }),
      "train.mid": midi({ Voice: `${HOOK} ${BRIDGE}` }),
    });
    const page = await open(
      report("audit", join(folder, "late.mid"), "--train", join(folder, "train.mid")),
    );
    const roll = page.getByRole("list", { name: "Copied passages" }).locator(".roll").first();
    await roll.waitFor();
    const lefts = (song) =>
      roll
        .locator(`.song-${song} .note.equal`)
        .evaluateAll((notes) => notes.map((note) => Math.round(note.getBBox().x)));
    expect((await lefts("a")).length).toBeGreaterThan(5);
    expect(await lefts("b")).toEqual(await lefts("a"));
  });
});

describeInBrowser("the motifs report", () => {
  it("maps the song, and plays a phrase as it comes back", async () => {
    const page = await open(report("motifs", "song.mid"), { recording: true });
    await shows(page.locator(".row"), "Begins in bars 1, 13, 19");
    expect(await page.locator(".statement.tint-0").count()).toBe(3);
    expect(await page.locator(".bar-map .tint-0").allTextContents()).toEqual(["1a ×2", "13a ×2"]);
    await page.getByLabel("As in").selectOption("Bars 19–24, 1 semitone higher");
    await button(page, "Play phrase").click();
    await expectToHear(page, rows(HOOK, { semitones: 1 }));
    await button(page, "Play a").click();
    await button(page, "Stop a").waitFor();
    await expectAccessible(page);
  });
});
