import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { dedupe, dedupeCsv, dedupeReport, reportHtml } from "../../src/api/index.ts";
import { BRIDGE, HOOK, midi } from "../support/borrowing.ts";
import {
  button,
  describeInBrowser,
  expectAccessible,
  open,
  pitchesHeard,
  shows,
} from "../support/browser.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

const higher = rows(HOOK, { semitones: 4, start: 8 });
const folder = tempFolder({
  "hook.mid": midi({ Voice: HOOK }),
  "higher.mid": midi({ Voice: higher }),
  "bridge.mid": midi({ Voice: BRIDGE }),
  "bridge copy.mid": midi({ Voice: BRIDGE }),
});
const at = (...names) => names.map((name) => join(folder, name));

it("tabulates each group's works, and which to keep", async () => {
  const [hook, higher] = at("hook.mid", "higher.mid");
  expect(dedupeCsv(await dedupe([hook, higher]))).toBe(
    `group,work,keep,set,unchecked,side\r\n1,${hook},true,source,,\r\n1,${higher},false,source,,\r\n`,
  );
});

it("names no keeper between two sets, but which side each work is on, though their names are equal", async () => {
  const [ours, against] = [at("hook.mid", "bridge.mid"), at("hook.mid")];
  const result = await dedupe(ours, { against });
  expect(dedupeCsv(result)).toBe(
    `group,work,leaked,set,unchecked,side\r\n1,${against},true,source,,\r\n1,${against},false,against,,\r\n`,
  );
  expect(await dedupeReport(result, ours, { against })).toMatchObject({
    finding: "1 of 2 works has a version in the other set.",
    groups: [[{ label: "Leaked" }, { label: "In the other set" }]],
  });
});

describeInBrowser("the report of duplicates", () => {
  it("lists the groups with their keepers, filters them, and plays each version", async () => {
    const result = await dedupe(at("hook.mid", "higher.mid", "bridge.mid", "bridge copy.mid"));
    const path = join(tempFolder(), "dedupe.html");
    writeFileSync(path, reportHtml(await dedupeReport(result, [folder])));
    const page = await open(path, { recording: true });
    await shows(
      page.locator(".finding"),
      "4 of 4 works are versions of 2 songs. Keeping one of each would leave 2.",
    );
    expect(await page.locator(".level").allTextContents()).toEqual([
      "Keep",
      "Duplicate",
      "Keep",
      "Duplicate",
    ]);
    const keepers = page.locator(".holders li:has(.keep) .name");
    expect(await keepers.allTextContents()).toEqual(["hook.mid", "bridge.mid"]);
    await page.getByLabel("Find").fill("higher");
    expect(await keepers.allTextContents()).toEqual(["hook.mid"]);
    await button(page, "Play 2").click();
    const { left } = await pitchesHeard(
      page,
      higher.map(([time]) => (time - 8) / 2),
    );
    expect(left).toEqual(higher.map((note) => note[2]));
    await expectAccessible(page);
  });
});
