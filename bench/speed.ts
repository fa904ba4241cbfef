import { only, runSections } from "./support/section.ts";

await runSections(
  {
    formats: () => import("./speed/formats.ts"),
    match: () => import("./speed/match.ts"),
    audit: () => only(import("./speed/audit.ts"), "bars"),
    "audit-threads": () => only(import("./speed/audit.ts"), "threads"),
    "audit-catalogue": () => only(import("./speed/audit.ts"), "catalogue"),
    reports: () => import("./speed/reports.ts"),
    server: () => import("./speed/server.ts"),
    siamese: () => import("./speed/siamese.ts"),
    composer: () => import("./speed/composer.ts"),
    find: () => only(import("./speed/find.ts"), "real"),
    catalogue: () => only(import("./speed/catalogue.ts"), "real"),
  },
  {
    against: () => import("./speed/against.ts"),
    datasets: () => import("./speed/datasets.ts"),
    recordings: () => import("./speed/recordings.ts"),
    sound: () => only(import("./speed/recordings.ts"), "sound"),
    commands: () => import("./speed/commands.ts"),
    soak: () => import("./speed/soak.ts"),
    "catalogue-100k": () => only(import("./speed/catalogue.ts"), "hundredThousand"),
    "catalogue-1m": () => only(import("./speed/catalogue.ts"), "million"),
    "find-1m": () => only(import("./speed/find.ts"), "synthetic"),
    dedupe: () => only(import("./speed/catalogue.ts"), "duplicates"),
    guard: () => import("./speed/guard.ts"),
    "audit-200k": () => import("./speed/large-audit.ts"),
  },
);
