import { runSections } from "./support/section.ts";

await runSections({
  melody: () => import("./speed/melody.ts"),
});
