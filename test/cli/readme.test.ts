import { readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";

const commands = [
  ...readFileSync("README.md", "utf8").matchAll(/^(?:npm ci && )?npx reprise (.+)$/gm),
].map(([, line]) => line.split(" "));
const FINDINGS = {
  scan: /strong .* 5 semitones higher .*londonderry-air\.abc/,
  compare: /Strong[\s\S]*bars 10–1[78] of A/,
  index: /\b8\b/,
  audit: /8 +examples\/generated\/2\.mid +5–12 +examples\/catalogue\/korobeiniki\.abc/,
  inspect: /Voice.*melody/,
};

test("the README's commands run in order, and find what it says they do", () => {
  const cwd = tempFolder();
  symlinkSync(resolve("examples"), `${cwd}/examples`);
  expect(new Set(commands.map(([name]) => name))).toEqual(new Set(Object.keys(FINDINGS)));
  for (const args of commands) {
    expect(reprise(args, { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(FINDINGS[args[0]]),
    });
  }
});
