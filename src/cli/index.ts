import { type Command, Option } from "commander";
import { InputError } from "../base/errors.ts";
import { workText } from "../report/metadata.ts";
import { count, plural, printable } from "../report/text.ts";
import { barlinesFlag, type CommonFlags, jsonFlag, runOptions, threadsFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";

interface Flags extends CommonFlags {
  to: string;
  metadata?: string;
  join?: string;
  method?: "siamese";
  model?: string;
  list?: boolean;
  remove?: boolean;
}

const api = () => import("../api/catalogue.ts");

async function list(sources: string[], { to, json }: Flags): Promise<void> {
  if (sources.length) throw new InputError("--list takes no SOURCE");
  for (const listed of await (await api()).listWorks(to)) {
    if (json) printJson(listed);
    else
      print(
        printable(workText(listed.work, listed, true)) +
          (listed.outdated ? " [index its file again]" : ""),
      );
  }
}

async function remove(paths: string[], flags: Flags): Promise<void> {
  if (!paths.length) throw new InputError("name the works, files or folders to remove");
  const result = await (await api()).removeWorks(paths, { ...runOptions(flags), from: flags.to });
  if (flags.json) printJson(result);
  else print(`Removed ${plural(result.removed, "work")}. ${holding(flags, result)}`);
}

async function add(sources: string[], flags: Flags): Promise<void> {
  const { to, metadata, join, method, model } = flags;
  const result = await (await api()).index(sources, {
    ...runOptions(flags),
    to,
    metadata,
    join,
    method,
    model,
  });
  const changes = (["added", "updated", "unchanged", "skipped"] as const).map(
    (name) => `${count(result[name])} ${name}`,
  );
  if (flags.json) printJson(result);
  else print(`${changes.join(", ")}. ${holding(flags, result)}`);
}

const holding = ({ to }: Flags, { works }: { works: number }) =>
  `${printable(to)} holds ${plural(works, "work")}.`;

export function indexCommand(program: Command): void {
  program
    .command("index")
    .description("save works in a catalogue that scans search quickly, or bring one up to date")
    .argument("[source...]", "files, folders, archives, tables, catalogues, @lists or URLs")
    .requiredOption("--to <catalogue>", "the catalogue's folder; it is made if it does not exist")
    .option(
      "--metadata <csv>",
      "a sheet with a column file, and others such as title, artist and year",
    )
    .option("--join <column>", "for --metadata: the column that names the works, if not file")
    .addOption(
      new Option("--method <M>", "also keep this method's embeddings").choices(["siamese"]),
    )
    .option("--model <file>", "for --method siamese: a model of your own")
    .addOption(
      new Option("--list", "list the catalogue's works").conflicts([
        "remove",
        "metadata",
        "join",
        "method",
        "model",
      ]),
    )
    .addOption(
      new Option("--remove", "remove these works from the catalogue; their files stay").conflicts([
        "metadata",
        "join",
        "method",
        "model",
      ]),
    )
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      "\nExamples:\n  reprise index songs/ --to songs.reprise --metadata songs.csv\n  reprise index --list --to songs.reprise\n  reprise index --remove songs/demos/ --to songs.reprise",
    )
    .action((sources: string[], flags: Flags) =>
      (flags.list ? list : flags.remove ? remove : add)(sources, flags),
    );
}
