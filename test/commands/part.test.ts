import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { compare, inspect, scan } from "../../src/index.ts";

const folder = mkdtempSync(join(tmpdir(), "reprise-part-"));
afterAll(() => rmSync(folder, { recursive: true }));

const BARS = "D2 BG e3 ^c|d2 AF B4|=f2 cE A4|g3 B ec Ad|_B2 E2 F3 c|a2 ^D2 G4|";
function tune(name, key) {
  const path = join(folder, name);
  writeFileSync(path, `X:1\nM:4/4\nL:1/8\nK:${key}\n${BARS}\n`);
  return path;
}

test("a part can be chosen from a work that has only drums", async () => {
  const [drums, pitched] = [tune("drums.abc", "G clef=perc"), tune("pitched.abc", "G")];
  expect(await compare(drums, pitched)).toMatchObject({ level: null, tuneless: [drums] });
  expect((await compare(drums, pitched, { part: "1" })).level).toBe("same");
  expect((await compare(pitched, drums, { sourcePart: "1" })).level).toBe("same");
  expect(JSON.stringify(await scan([drums], { in: [pitched], part: "1" }))).toContain(
    '"level":"same"',
  );
  expect((await inspect([drums], { part: "1" }))[0].melody).toHaveLength(26);
});
