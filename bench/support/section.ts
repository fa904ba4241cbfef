/** One measured figure, beside its baseline where it has one. */
export interface Row {
  work: string;
  measured: string;
  baseline?: string;
}

/** A benchmark: it takes the folder of data sets and gives its rows. */
export type Section = (data: string) => Promise<Row[]>;

/** One of the sections that a module exports by name. */
export const only = async <Module, Name extends keyof Module>(
  module: Promise<Module>,
  name: Name,
) => ({
  default: (await module)[name],
});

type Sections = Record<string, () => Promise<{ default: Section }>>;

/** Runs the sections named on the command line, or all but the `long` ones, and prints Markdown tables. */
export async function runSections(usual: Sections, long: Sections = {}): Promise<void> {
  const sections = { ...usual, ...long };
  const [data, ...names] = process.argv.slice(2);
  if (!data || names.some((name) => !(name in sections))) {
    console.error(`Arguments: DATA_FOLDER [${Object.keys(sections).join(" | ")}]...`);
    process.exit(2);
  }
  for (const name of names.length ? names : Object.keys(usual)) {
    const rows = await (await sections[name]!()).default(data);
    console.log(`\n## ${name}\n\n| Work | Measured | Baseline |\n| --- | --- | --- |`);
    for (const { work, measured, baseline = "" } of rows) {
      console.log(`| ${work} | ${measured} | ${baseline} |`);
    }
  }
}
