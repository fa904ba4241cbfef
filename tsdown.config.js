import { defineConfig } from "tsdown";

const common = { platform: "node", target: "node20", fixedExtension: false, logLevel: "warn" };

export default defineConfig([
  { ...common, entry: { index: "src/api/index.ts" }, dts: !process.env.SKIP_TYPES },
  // The argument parser is bundled, since resolving it would be a tenth of a comparison's time.
  {
    ...common,
    entry: { cli: "src/cli/main.ts", worker: "src/catalogue/worker.ts" },
    dts: false,
    deps: { onlyBundle: ["commander"] },
  },
]);
