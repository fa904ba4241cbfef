import { runSections } from "./support/section.ts";

await runSections({});
