import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { afterAll, afterEach, describe, expect } from "vitest";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "../../bench/support/chromium.ts";

if (!CHROMIUM) process.stderr.write(`Skipping browser tests: ${NO_CHROMIUM}.\n`);
export const describeInBrowser = describe.skipIf(!CHROMIUM);

let browser;
const opened = [];

// Every test also shows that its page raised no error and asked for nothing from elsewhere.
afterEach(async () => {
  for (const { page, faults } of opened.splice(0)) {
    await page.context().close();
    expect(faults).toEqual([]);
  }
});
afterAll(() => browser?.close());

/** A test file's one browser, which `open` starts unless the file has, with flags of its own. */
export async function startBrowser(flags) {
  browser ??= await launchChromium(flags);
}

/** Opens a saved report by its path, or the web app by its URL. */
export async function open(where, { recording = false, ...options } = {}) {
  await startBrowser();
  const url = where.startsWith("http") ? where : pathToFileURL(where).href;
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, ...options });
  page.setDefaultTimeout(30_000);
  const faults = [];
  const allowed = (to) =>
    url.startsWith("http") ? to.startsWith(new URL("/", url).href) : to === url;
  page.on("request", (request) => allowed(request.url()) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  opened.push({ page, faults });
  if (recording) await page.addInitScript(recordSound);
  await page.goto(url);
  return page;
}

export const button = (page, name) =>
  page.getByRole("button", { name, exact: typeof name === "string" });

/** What has the keyboard's focus: a control's text, or else its label or its tag. */
export const focused = (page) =>
  page.evaluate(() => {
    const { tagName, ariaLabel, textContent } = document.activeElement;
    return tagName === "BUTTON" ? textContent : (ariaLabel ?? tagName);
  });

/** Waits until an element's text holds `text`. */
export const shows = (locator, text) => locator.filter({ hasText: text }).first().waitFor();

/** The text of the file that a click downloads. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

/** Presses Tab until a control has the focus, which fails if the keyboard cannot reach it. */
export async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("the keyboard does not reach it");
}

/** In light and in dark, axe finds nothing serious; and nothing sticks out of a phone's screen. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const papers = new Set();
  for (const [colorScheme, width] of [
    ["light", 1100],
    ["dark", 380],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    papers.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
  }
  expect(papers.size).toBe(2);
}

/** Runs in the page: its sound is rendered into a buffer instead of a loudspeaker. */
function recordSound() {
  window.AudioContext = class extends OfflineAudioContext {
    constructor() {
      super(2, 20 * 11025, 11025);
      window.recording = this;
    }
    resume() {}
  };
}

/** The loudest pitch in each ear at each of some times, in seconds from the first sound. */
export function pitchesHeard(page, times) {
  return page.evaluate(async (times) => {
    const sound = await window.recording.startRendering();
    const size = Math.round(0.15 * sound.sampleRate);
    const strength = (samples, start, pitch) => {
      const step = (2 * Math.PI * 440 * 2 ** ((pitch - 69) / 12)) / sound.sampleRate;
      let [real, imaginary] = [0, 0];
      for (let i = 0; i < size; i++) {
        const value = samples[start + i] * Math.sin((Math.PI * i) / size) ** 2;
        real += value * Math.cos(step * i);
        imaginary += value * Math.sin(step * i);
      }
      return Math.hypot(real, imaginary);
    };
    const [left, right] = [0, 1].map((channel) => {
      const samples = sound.getChannelData(channel);
      const first = samples.findIndex((value) => Math.abs(value) > 1e-3);
      return times.map((time) => {
        const start = first + Math.round((time + 0.02) * sound.sampleRate);
        const all = Array.from({ length: 60 }, (_, i) => strength(samples, start, 40 + i));
        return Math.max(...all) > 1 ? 40 + all.indexOf(Math.max(...all)) : null;
      });
    });
    return { left, right };
  }, times);
}
