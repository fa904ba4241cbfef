import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import { DEFAULTS } from "../server/defaults.ts";
import type { ServeOptions } from "../server/serve.ts";
import { parserOf, sourceFlag, threadsFlag } from "./flags.ts";
import { print } from "./output.ts";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("open Reprise in a web browser, and answer its JSON API")
    .addOption(sourceFlag("in", "what to scan and audit against"))
    .option("--port <N>", "the port; 0 takes any free one", parserOf(RULES.port), DEFAULTS.port)
    .option("--host <address>", "the address; any but loopback needs a token", DEFAULTS.host)
    .addOption(new Option("--token <secret>", "what requests must show").env("REPRISE_TOKEN"))
    .option(
      "--max-upload <MB>",
      "the most a request may send",
      parserOf(RULES.maxUpload),
      DEFAULTS.maxUpload,
    )
    .option(
      "--max-requests <N>",
      "the most in hand at once",
      parserOf(RULES.maxRequests),
      DEFAULTS.maxRequests,
    )
    .addOption(threadsFlag())
    .addHelpText(
      "after",
      `\nExamples:\n  reprise serve\n  reprise serve --in songs/\n  curl -F query=@new.mid http://${DEFAULTS.host}:${DEFAULTS.port}/api/scan`,
    )
    .action(async (flags: ServeOptions) => {
      const server = await (await import("../server/serve.ts")).serve(flags);
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, server.close);
      print(`Reprise is at ${server.url}\nOpen that in a browser. Ctrl-C stops it.`);
    });
}
