import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blocksOf, lacks, linkedProject, shell, succeeds } from "./support.ts";

const STRONG_HIT = /strong .* 5 semitones higher .*londonderry-air\.abc/;
const CHORUS = /Strong[\s\S]*bars 10–1[78] of A/;
const QUOTES = /examples\/generated\/2\.mid +bars 5–12 +examples\/catalogue\/korobeiniki\.abc/;
const HUMMED = /strong .* 0:00–0:\d+ .*greensleeves\.abc/;
const FIGURE = /^1 of 8 works searched has these \d notes[\s\S]*londonderry-air/;
const BATCH =
  /^\d of 7 tracks have a hit[\s\S]*^strong +examples\/hum\.mp3 .* melody .*greensleeves/m;
const VOICE = /Voice.*melody/;

/** For each page, what each of its commands must print, in order. */
const FINDINGS = {
  "README.md": [STRONG_HIT, CHORUS, /8 added/, STRONG_HIT, FIGURE, HUMMED, QUOTES, VOICE],
  "docs/recordings.md": [HUMMED, /Strong[\s\S]*0:00–0:\d+ of A/, /one voice/],
  "docs/guides/songs.md": [
    VOICE,
    CHORUS,
    /8 added/,
    STRONG_HIT,
    /among 7 works[\s\S]*strong.*1855/,
    FIGURE,
    /Nothing beyond chance[\s\S]*Not counted/,
    BATCH,
    BATCH,
  ],
  "docs/guides/models.md": [
    /held-out\.abc#7\s.*greensleeves\.abc[\s\S]*1 of 7/,
    /lists\/train\.txt/,
    QUOTES,
    /found in 1 of 2 sets[\s\S]*2\.mid +1 +100\.0%/,
    /Recurring phrases/,
    /guard turned back/,
    /^None of 2 generated pieces holds a passage/,
  ],
  "docs/guides/research.md": [
    VOICE,
    /Table 3[\s\S]*Table 5/,
    /Baseline +ours/,
    /siamese\.safetensors/,
    /siamese score/,
    /composer\.safetensors/,
    /tiny model/,
    /transfer .* notes changed/,
    /(^(same|strong|possible|chance) .*catalogue\/greensleeves\.abc[\s\S]*){4}/m,
    /^(strong|same) .*catalogue\/greensleeves\.abc/m,
  ],
};

const linesOf = (page) => blocksOf(page, "sh").join("").split("\n");

test.each(Object.keys(FINDINGS))(
  "the commands of %s run in order, and find what it says",
  (page) => {
    const cwd = linkedProject();
    const commands = linesOf(page).flatMap((line) => line.match(/(?<=npx )reprise .+/) ?? []);
    expect(commands).toHaveLength(FINDINGS[page].length);
    for (const [i, command] of commands.entries()) {
      expect(succeeds(`node_modules/.bin/${command}`, cwd).stdout).toMatch(FINDINGS[page][i]);
      for (const [, written] of command.matchAll(
        /--(?:html|csv|out|to|images|melody-out) (\S+)/g,
      )) {
        expect(existsSync(`${cwd}/${written}`), written).toBe(true);
      }
    }
  },
);

describe.skipIf(lacks("python3 --version", "the Python example"))("the Python example", () => {
  const cwd = linkedProject();
  const audit = (args) => shell(`python3 examples/audit.py ${args}`, cwd);

  test("names the copied runs and fails, as the guide runs it", () => {
    const command = linesOf("docs/guides/models.md").find((line) => line.startsWith("python3"));
    expect(succeeds(command, cwd).stdout.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/^Mean originality of 48 bars: 0\.\d{3}$/),
      "examples/generated/5.mid: bars 5-12 copy examples/catalogue/mo-li-hua.abc",
      "examples/generated/2.mid: bars 5-12 copy examples/catalogue/korobeiniki.abc",
      "It copies.",
    ]);
  });

  test("draws a copied bar again, in the guard's sampling loop", () => {
    const command = linesOf("docs/guides/models.md").find((line) => line.includes("guard.py"));
    expect(succeeds(command, cwd).stdout).toMatch(
      /korobeiniki.abc: drawing again\n.*8 bars of 64 notes/s,
    );
  });

  test("passes output that copies nothing", () => {
    expect(audit("examples/generated/1.mid --train examples/catalogue --keys same").status).toBe(0);
  });

  test("shows Reprise's own error, and no traceback", () => {
    const { status, stderr } = audit("examples/generated --train missing");
    expect(status).toBe(2);
    expect(stderr).toMatch(/missing: there is no such file or folder\n$/);
  });
});
