// Runs tsdown.config.js. tsdown's own command would tell everyone on Node 20 to upgrade.
import { build } from "tsdown";

await build({ logLevel: "warn" });
