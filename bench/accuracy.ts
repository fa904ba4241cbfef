import { only, runSections } from "./support/section.ts";

await runSections(
  {
    audit: () => import("./accuracy/audit.ts"),
    "audit-verdicts": () => import("./accuracy/audit-verdicts.ts"),
    guard: () => import("./accuracy/guard.ts"),
    chords: () => import("./accuracy/chords.ts"),
    opening: () => only(import("./accuracy/formats.ts"), "opening"),
    "across-formats": () => only(import("./accuracy/formats.ts"), "acrossFormats"),
    musescore: () => import("./accuracy/musescore.ts"),
    melody: () => import("./accuracy/melody.ts"),
    phrases: () => import("./accuracy/phrases.ts"),
    barlines: () => import("./accuracy/barlines.ts"),
    "barlines-audit": () => import("./accuracy/barlines-audit.ts"),
    disputes: () => import("./accuracy/disputes.ts"),
    "mtc-ann": () => only(import("./accuracy/families.ts"), "annotatedFamilies"),
    "mtc-fs-inst": () => only(import("./accuracy/families.ts"), "allFamilies"),
    cocopops: () => import("./accuracy/arrangements.ts"),
    "mpd-s": () => only(import("./accuracy/mpd-s.ts"), "shipped"),
    "siamese-calibration": () => only(import("./accuracy/siamese.ts"), "calibration"),
    "siamese-signal": () => only(import("./accuracy/siamese.ts"), "signal"),
    planted: () => import("./accuracy/planted.ts"),
    calibration: () => import("./accuracy/significance.ts"),
    "scan-disputes": () => only(import("./accuracy/scan.ts"), "disputes"),
    "scan-copies": () => only(import("./accuracy/scan.ts"), "copiedBars"),
    composer: () => import("./accuracy/composer.ts"),
    dedupe: () => import("./accuracy/duplicates.ts"),
  },
  {
    "mpd-s-default": () => only(import("./accuracy/mpd-s.ts"), "defaultMethod"),
    "scan-false-alarms": () => only(import("./accuracy/scan.ts"), "falseAlarms"),
  },
);
