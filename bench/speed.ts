import { runSections } from "./support/section.ts";

await runSections({
  formats: () => import("./speed/formats.ts"),
  match: () => import("./speed/match.ts"),
  audit: () => import("./speed/audit.ts"),
  reports: () => import("./speed/reports.ts"),
  server: () => import("./speed/server.ts"),
  siamese: () => import("./speed/siamese.ts"),
  composer: () => import("./speed/composer.ts"),
});
