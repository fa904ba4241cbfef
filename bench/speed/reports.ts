// How large the saved reports are, how soon they show, and how smoothly they scroll.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { launchChromium } from "../support/chromium.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs in the page: the milliseconds of each of 240 frames that scroll it down and up. */
const SCROLL = `(async () => {
  const frames = [];
  const step = Math.min(document.body.scrollHeight / 120, 300);
  for (let last = await new Promise(requestAnimationFrame); frames.length < 240; ) {
    scrollBy(0, frames.length < 120 ? step : -step);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames.sort((a, b) => a - b);
})()`;

async function viewing(browser: Browser, path: string): Promise<string> {
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(path).href);
  await page.locator(".record").waitFor();
  const shown = performance.now() - start;
  const frames: number[] = await page.evaluate(SCROLL);
  await page.close();
  const at = (share: number) => frames[Math.floor(share * frames.length)]!.toFixed(0);
  return `${(statSync(path).size / 1e6).toFixed(2)} MB; opens in ${shown.toFixed(0)} ms; a scrolled frame takes ${at(0.5)} ms, and ${at(0.95)} ms at the 95th percentile`;
}

const section: Section = async (data) => {
  const [song, songs] = [pop909(data).all[0]!, join(data, "pop909")];
  const cases: {
    args: string[];
    work(result: Record<string, unknown[]>): string;
  }[] = [
    {
      args: ["compare", song, song],
      work: () => "Comparison of a whole POP909 song with itself",
    },
    {
      args: [
        "scan",
        song,
        "--in",
        songs,
        "--in",
        join(data, "mtc-ann"),
        "--all",
        "--top",
        "1000",
        "--exhaustive",
      ],
      work: ({ hits }) => `Scan with ${hits!.length} hits`,
    },
    {
      args: [
        "audit",
        songs,
        join(data, "rwc"),
        join(data, "cocopops", "midi"),
        "--train",
        join(data, "generated", "original"),
        "--human",
        join(data, "mtc-ann"),
        "--keys",
        "same",
      ],
      work: ({ bars }) => `Audit of ${bars} bars`,
    },
  ];
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  const browser = await launchChromium();
  try {
    const rows: Row[] = [];
    for (const { args, work } of cases) {
      const path = join(folder, `${args[0]}.html`);
      const json = execFileSync(process.execPath, [CLI, ...args, "--json", "--html", path], {
        maxBuffer: 2 ** 28,
        stdio: ["ignore", "pipe", "ignore"],
      });
      rows.push({
        work: work(JSON.parse(`${json}`)),
        measured: await viewing(browser, path),
      });
    }
    return rows;
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
};
export default section;
