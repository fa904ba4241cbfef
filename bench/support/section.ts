/** One measured figure, beside its baseline and its target where it has them. */
export interface Row {
  work: string;
  measured: string;
  baseline?: string;
  target?: string;
}

/** A benchmark: it takes the folder of data sets and gives its rows. */
export type Section = (data: string) => Promise<Row[]>;

/** Runs the sections named on the command line (all by default), and prints Markdown tables. */
export async function runSections(
  sections: Record<string, () => Promise<{ default: Section }>>,
): Promise<void> {
  const [data, ...names] = process.argv.slice(2);
  if (!data || names.some((name) => !(name in sections))) {
    console.error(`Arguments: DATA_FOLDER [${Object.keys(sections).join(" | ")}]...`);
    process.exit(2);
  }
  for (const name of names.length ? names : Object.keys(sections)) {
    const rows = await (await sections[name]!()).default(data);
    console.log(
      `\n## ${name}\n\n| Work | Measured | Baseline | Target |\n| --- | --- | --- | --- |`,
    );
    for (const { work, measured, baseline = "", target = "" } of rows) {
      console.log(`| ${work} | ${measured} | ${baseline} | ${target} |`);
    }
  }
}
