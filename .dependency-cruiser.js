// Imports point down this list only.
const layers = [
  "cli",
  "server",
  "api",
  "report",
  "commands",
  "experiments",
  "neural",
  "guard",
  "search",
  "sources",
  "catalogue",
  "threads",
  "files",
  "match",
  "originality",
  "audio",
  "formats",
  "music",
  "base",
];
const portable = "^src/(match/|originality/|formats/|music/|base/|core\\.ts)";

export default {
  forbidden: [
    ...layers.slice(1).map((layer, above) => ({
      name: `${layer}-imports-upwards`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(0, above + 1).join("|")})/` },
    })),
    {
      name: "core-must-run-in-a-browser",
      severity: "error",
      from: { path: portable },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
