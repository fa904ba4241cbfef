import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Report } from "../model.ts";
import { page, type Viewer } from "../page.ts";
import { withShortSources } from "./places.ts";

let viewer: Viewer | undefined;

function builtViewer(): Viewer {
  if (!viewer) {
    const script = readFileSync(createRequire(import.meta.url).resolve("#page"), "utf8");
    viewer = { script, sha256: createHash("sha256").update(script).digest("base64") };
  }
  return viewer;
}

/** A report as one page that opens offline and loads nothing. */
export const reportHtml = (report: Report): string => page(builtViewer(), withShortSources(report));

export const appHtml = (): string => page(builtViewer());
