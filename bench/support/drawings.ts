// Checks a report's drawings by their bounds in the browser.
import type { Page } from "playwright-core";

/** In pixels. Paper is A4, less the page's margins. */
export const WIDTHS = { phone: 360, desktop: 1280, print: 673 };

export interface Bounds {
  /** What sticks out of its drawing, or the drawing itself if it sticks out of the page. */
  readonly cut: string[];
  /** Syllables or figures that stand closer than a space. */
  readonly touching: string[];
  /** How much the most reduced notation is drawn of its size. */
  readonly scale: number;
}

const MEASURE = `(() => {
  const [cut, touching] = [[], []];
  let scale = 1;
  const sticksOut = (inner, outer) =>
    inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1);
  for (const svg of document.querySelectorAll(".staff svg, .roll, .timeline")) {
    const frame = svg.getBoundingClientRect();
    if (sticksOut(frame, document.body.getBoundingClientRect())) cut.push(svg.ariaLabel);
    for (const part of svg.querySelectorAll("path, rect, text")) {
      if (sticksOut(part.getBoundingClientRect(), frame))
        cut.push(svg.ariaLabel + ": " + (part.textContent || part.tagName));
    }
    if (!svg.closest(".staff") || !frame.width) continue;
    const size = svg.getScreenCTM().a;
    scale = Math.min(scale, size);
    const words = [...svg.querySelectorAll("[data-name=lyric] tspan")]
      .filter((span) => span.textContent.trim())
      .map((span) => ({ text: span.textContent, box: span.getBoundingClientRect() }));
    for (const [i, { text, box }] of words.entries()) {
      const next = words.slice(i + 1).find((word) => Math.abs(word.box.top - box.top) < box.height / 2);
      if (next && next.box.left - box.right < 3.5 * size) touching.push(text + " " + next.text);
    }
  }
  return { cut, touching, scale };
})()`;

/** Lays an open page out for a screen or for paper, and measures it. */
export async function boundsAt(page: Page, medium: keyof typeof WIDTHS): Promise<Bounds> {
  await page.setViewportSize({ width: WIDTHS[medium], height: 800 });
  await page.emulateMedia({ media: medium === "print" ? "print" : "screen" });
  await page.evaluate(
    `dispatchEvent(new Event("${medium === "print" ? "before" : "after"}print"))`,
  );
  // A drawing learns of its new width in the first frame.
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
  return page.evaluate(MEASURE);
}
