import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { dedupeCsv, dedupeReport, reportHtml } from "../../src/api/index.ts";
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
const groups = [
  ["hook.mid", "higher.mid"],
  ["bridge.mid", "bridge copy.mid"],
];

it("tabulates each group's works, and which to keep", () => {
  expect(dedupeCsv({ groups })).toContain(
    "group,work,keep\r\n1,hook.mid,true\r\n1,higher.mid,false",
  );
});

it("names no keeper between two sets, but which side each work is on", async () => {
  const [ours, theirs] = groups[0].map((name) => join(folder, name));
  const result = { groups: [[theirs, ours]], works: 3, leaks: [{ work: ours, against: [theirs] }] };
  expect(dedupeCsv(result)).toBe(`group,work,leaked\r\n1,${theirs},false\r\n1,${ours},true\r\n`);
  expect(await dedupeReport(result, [ours], { against: [theirs] })).toMatchObject({
    finding: "1 of 3 works has a version in the other set.",
    groups: [[{ label: "In the other set" }, { label: "Leaked" }]],
  });
});

describeInBrowser("the report of duplicates", () => {
  it("lists the groups with their keepers, filters them, and plays each version", async () => {
    const result = {
      works: 5,
      groups: groups.map((group) => group.map((name) => join(folder, name))),
    };
    const path = join(tempFolder(), "dedupe.html");
    writeFileSync(path, reportHtml(await dedupeReport(result, [folder])));
    const page = await open(path, { recording: true });
    await shows(
      page.locator(".finding"),
      "4 of 5 works are versions of 2 songs. Keeping one of each would leave 3.",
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
