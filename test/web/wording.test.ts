import { join } from "node:path";
import { expect, it } from "vitest";
import { audit, motifs, scan } from "../../src/api/index.ts";
import { inPageWords } from "../../web/app/wording.ts";
import { abcTitled, HOOK, HOOK_ABC, midi } from "../support/borrowing.ts";
import { tempFolder } from "../support/folders.ts";
import { sung, wav } from "../support/sound.ts";
import { rows } from "../support/tunes.ts";

const abc = abcTitled("Hook", HOOK_ABC);
const cwd = tempFolder({
  "hook.mid": midi({ Voice: HOOK }),
  "again.mid": midi({ Voice: HOOK }),
  "hum.wav": wav(sung(rows(HOOK).slice(0, 4))),
  "two.jsonl": JSON.stringify({ first: abc, second: abc }),
});
const at = (name) => [join(cwd, name)];

it.each([
  ["under “More options”", () => scan(at("hook.mid"), { in: at("two.jsonl"), threads: 1 })],
  ["have no year", () => scan(at("hook.mid"), { in: at("again.mid"), before: 1900, threads: 1 })],
  ["this task needs written bars", () => motifs(at("hum.wav"), { threads: 1 })],
  [
    "A prompt in bars needs",
    () => audit(at("hum.wav"), { train: at("hook.mid"), promptBars: 2, threads: 1 }),
  ],
])("says “%s” where the library names a flag", async (words, run) => {
  const { message } = await run().catch((error) => error);
  expect(message).toMatch(/--[a-z]/);
  expect(inPageWords(message)).toContain(words);
  expect(inPageWords(message)).not.toMatch(/--[a-z]/);
});
