// Whether the drawings of real comparisons fit a phone, a desktop and paper.
import { join } from "node:path";
import { compare, comparisonReport, reportHtml } from "../../src/index.ts";
import { launchChromium } from "../support/chromium.ts";
import { filesIn } from "../support/data.ts";
import { type Bounds, boundsAt, WIDTHS } from "../support/drawings.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Row, Section } from "../support/section.ts";

const MEDIA = Object.keys(WIDTHS) as (keyof typeof WIDTHS)[];

const section: Section = async (data) => {
  const sets = {
    Disputes: [...disputesOf(data, "mcic"), ...disputesOf(data, "bmmdet")],
    // The disputes have few words.
    "Lead sheets, each with itself": filesIn(join(data, "formats", "lead-sheets"), /\.mxl$/)
      .filter((_, i) => i % 5 === 0)
      .map((path) => ({ earlier: path, later: path })),
  };
  const browser = await launchChromium();
  try {
    const rows: Row[] = [];
    for (const [name, pairs] of Object.entries(sets)) {
      const measured = MEDIA.map((): Bounds[] => []);
      for (const { later, earlier } of pairs) {
        const page = await browser.newPage();
        page.setDefaultTimeout(0);
        await page.setContent(reportHtml(await comparisonReport(await compare(later, earlier))));
        for (const whole of await page.getByLabel("Show every passage").all()) await whole.check();
        if (await page.locator(".staff").count())
          for (const [i, medium] of MEDIA.entries())
            measured[i]!.push(await boundsAt(page, medium));
        await page.close();
      }
      for (const [i, all] of measured.entries()) {
        const having = (fault: "cut" | "touching") => all.filter((each) => each[fault][0]).length;
        const smallest = Math.min(...all.map(({ scale }) => scale));
        rows.push({
          work: `${name}: ${all.length} with notation, ${MEDIA[i]}`,
          measured: `${having("cut")} cut off; ${having("touching")} with words that touch; drawn at ${Math.round(100 * smallest)}% or more`,
        });
      }
    }
    return rows;
  } finally {
    await browser.close();
  }
};
export default section;
