import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "tsdown";

const quiet = {
  logLevel: "warn",
  checks: { pluginTimings: false, ineffectiveDynamicImport: false },
};
const common = { ...quiet, platform: "node", target: "node20", fixedExtension: false };

const inPage = ["abcjs", "fflate", "preact"];

/** A comment with the licences of bundled packages, which go wherever their code goes. */
const licencesOf = (names) =>
  `/*!\n${names
    .map((name) => {
      const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
      return `${name}:\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
    })
    .join("\n")}*/`;

/** The licences of whatever packages a chunk holds. */
function licencesIn({ moduleIds }) {
  const names = moduleIds.flatMap(
    (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? [],
  );
  return names.length ? licencesOf([...new Set(names)]) : "";
}

/** Packages of many small files, which take longer to find than a short input takes to read. */
const quickToStart = {
  alwaysBundle: [/^(chardet|file-type|music-metadata|hyparquet|@uwdata\/flechette)/],
  onlyBundle: false,
};

const library = { index: "src/index.ts", core: "src/core.ts" };

export default defineConfig([
  {
    ...common,
    entry: { ...library, runner: "src/server/runner.ts" },
    dts: false,
    // Built for Node, a chunk that the core needs would import node:module, which no browser has.
    platform: "neutral",
    deps: { neverBundle: [/^node:/] },
  },
  ...(process.env.SKIP_TYPES ? [] : [{ ...common, entry: library, dts: { emitDtsOnly: true } }]),
  // The argument parser is bundled, since resolving it would be a tenth of a comparison's time.
  {
    ...common,
    entry: { cli: "src/cli/main.ts", worker: "src/worker.ts" },
    dts: false,
    deps: quickToStart,
    // Each further file to load costs a comparison time, so small modules that go together are one.
    outputOptions: {
      postFooter: licencesIn,
      codeSplitting: {
        groups: [
          { name: "start", tags: ["$initial"], test: /^(?!.*(commander|src.cli.|worker\.ts))/ },
          {
            name: "core",
            test: /src.(base|music|threads|files.(disk-errors|paths|pipes)|match.(?!baselines|recording|same-song.(?!same-melody))|formats.(?!abc|bars|credits|encoding|kern|muse|muspy|musicxml|note-names|repeats|score|text|midi.write)|api.match|commands.compare|sources.(?!locate|recordings|overlap|outputs|feed|containers|tables|download|same-music))/,
          },
          {
            name: "wording",
            test: /src.report.(beside|compare|harmony|passages|sketch|words)\.ts$/,
          },
        ],
      },
    },
  },
  { ...common, entry: { verify: "src/verify.ts" }, dts: false },
  { ...common, entry: { watchdog: "src/watchdog.ts" }, dts: false },
  {
    ...common,
    entry: { "table-decoder": "src/table-decoder.ts" },
    dts: false,
    deps: quickToStart,
    outputOptions: { postFooter: licencesIn },
  },
  // The browser views, as one script with all that it needs, to be placed inside a page.
  {
    ...quiet,
    entry: { page: "web/main.tsx" },
    format: "iife",
    platform: "browser",
    target: "es2022",
    minify: true,
    dts: false,
    css: { minify: true },
    deps: { alwaysBundle: [/./], onlyBundle: inPage },
    outputOptions: { entryFileNames: "page.js", postBanner: licencesOf(inPage) },
  },
]);
