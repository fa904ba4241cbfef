import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import { InputError } from "../base/errors.ts";
import type { Guard, LoadGuardOptions } from "../guard/index.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  libraryOptions,
  parserOf,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { log, printJson } from "./output.ts";

export const thresholdFlag = () =>
  new Option(
    "--threshold <J>",
    "the share of notes in common that is a copy (default: 0.8)",
  ).argParser(parserOf(RULES.threshold));

export const minNotesFlag = () =>
  new Option("--min-notes <N>", "smaller bars are never copies (default: 6)").argParser(
    parserOf(RULES.minNotes),
  );

/** A line that cannot be checked gets no `copy`, so that nobody takes it for one that has passed. */
function answer(guard: Guard, line: string) {
  try {
    const { notes, phrase, quartersPerBar } = Object(JSON.parse(line));
    if (!notes === !phrase) throw new InputError('a line needs either "notes" or "phrase"');
    return {
      copy: (notes ? guard.checkBar(notes) : guard.checkPhrase(phrase, quartersPerBar)) ?? null,
    };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof SyntaxError)) throw error;
    process.exitCode = 2;
    return {
      error: error instanceof SyntaxError ? `that is not JSON: ${error.message}` : error.message,
    };
  }
}

/** Only a line feed ends a line. To JSON a lone CR is a space, and an answer more would shift all later ones. */
async function* linesIn(input: NodeJS.ReadStream): AsyncGenerator<string> {
  let begun = "";
  for await (const text of input.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = text.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop()!;
    yield* lines;
  }
  if (begun) yield begun;
}

export function guardCommand(program: Command): void {
  program
    .command("guard")
    .description("tell a generator, line by line of JSON, whether a new bar or phrase is a copy")
    .addOption(
      sourceFlag("avoid", "music that must not be copied, in any key").makeOptionMandatory(),
    )
    .option(
      "--grid <steps>",
      "steps a beat that the generator rounds to (default: what each bar shows)",
      parserOf(RULES.grid),
    )
    .addOption(thresholdFlag())
    .addOption(minNotesFlag())
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      `
Each line of stdin gets one of stdout. A note is [onset, duration, pitch], in quarters from the downbeat.
  {"notes": [[0, 1, 60], ...]}    one bar of all parts but the drums
  {"phrase": [[0, 1, 60], ...]}   some bars of one part
The answer is {"copy": null}, {"copy": {"work": ..., "bar": ..., "semitones": ...}} or {"error": ...}.

Example:
  reprise guard --avoid train/ < bars.jsonl`,
    )
    .action(async ({ avoid, ...flags }: CommonFlags & LoadGuardOptions & { avoid: string[] }) => {
      if (avoid.some((source) => /^@?(-|\/dev\/stdin)$/.test(source)))
        throw new InputError("--avoid cannot read stdin, which carries the bars");
      const { loadGuard } = await import("../api/composer.ts");
      const guard = await loadGuard(avoid, libraryOptions(flags));
      if (process.stdin.isTTY) log('Ready. Type a bar as {"notes": [[0, 1, 60], ...]}.');
      for await (const line of linesIn(process.stdin)) printJson(answer(guard, line));
    });
}
