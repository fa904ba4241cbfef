import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that REPRISE_CHROMIUM names, or else one on the PATH. */
export const CHROMIUM =
  process.env.REPRISE_CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const NO_CHROMIUM = "no Chromium was found: put it on the PATH, or set REPRISE_CHROMIUM";

export function launchChromium(flags: readonly string[] = []): Promise<Browser> {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", ...flags],
  });
}
