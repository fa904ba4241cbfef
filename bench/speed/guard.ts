// The guard of a catalogue of synthetic arrangements, which is built once and kept. WORKS sets their number.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { mean } from "../../src/base/arithmetic.ts";
import { pitchedParts } from "../../src/music/piece.ts";
import { analyse } from "../../src/music/song.ts";
import { count } from "../../src/report/text.ts";
import { barsOf } from "../accuracy/guard.ts";
import { built, KEPT } from "../support/catalogues.ts";
import { percent } from "../support/figures.ts";
import { CLI } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";
import { arrangementOf, composerFrom, syntheticArchives } from "../support/synthetic.ts";

const WORKS = Number(process.env.WORKS ?? 10_000);
const SONGS = 20;

/** In gigabytes, from Linux's account. Mapped pages of the catalogue are the system's to drop. */
function memoryOf(pid: number): string {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const [own, mapped] = ["RssAnon", "RssFile"].map((field) =>
    (Number(status.match(`${field}:\\s*(\\d+)`)![1]) / 1e6).toFixed(2),
  );
  return `${own} GB, and ${mapped} GB of mapped files`;
}

const section: Section = async (data) => {
  const composer = await composerFrom(data);
  const archives = await syntheticArchives(data, KEPT, WORKS, "arranged");
  const { path, bytes } = built(`arranged-${WORKS}`, archives);
  const start = performance.now();
  const guard = spawn(process.execPath, [CLI, "guard", "--avoid", path], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface(guard.stdout);
  async function ask(question: object) {
    const asked = performance.now();
    guard.stdin.write(`${JSON.stringify(question)}\n`);
    const [line] = await once(answers, "line");
    return { isStopped: !!JSON.parse(line).copy, ms: performance.now() - asked };
  }
  await ask({ notes: [] });
  const rows: Row[] = [
    {
      work: `A guard of ${count(WORKS)} arrangements is ready`,
      measured: `${((performance.now() - start) / 1000).toFixed(2)} s`,
      baseline: `Their catalogue: ${(bytes / 1e9).toFixed(2)} GB`,
    },
  ];
  for (const kind of ["notes", "phrase"]) {
    for (const [name, first] of Object.entries({ known: 0, unseen: 1e7 })) {
      const results = [];
      for (let i = 0; i < SONGS; i++) {
        const song = analyse(arrangementOf(composer.song(first + (i * WORKS) / SONGS)));
        const parts = pitchedParts(song.piece);
        const some =
          kind === "notes"
            ? barsOf(song, parts, { steps: 12 })
            : barsOf(song, parts.slice(0, 1), { steps: 12, quarters: 32 });
        for (const notes of some) results.push(await ask({ [kind]: notes }));
      }
      rows.push({
        work: `${results.length} ${name} ${kind === "notes" ? "bars" : "phrases"}`,
        measured: `${mean(results.map(({ ms }) => ms)).toFixed(1)} ms each; ${percent(results.map(({ isStopped }) => isStopped))} stopped`,
      });
    }
  }
  rows.push({ work: "Its memory after those", measured: memoryOf(guard.pid!) });
  guard.stdin.end();
  return rows;
};
export default section;
