// Each task's inputs from the bundled examples.
import { decodeBase64 } from "../../src/base/wasm.ts";
import { ask } from "./client.ts";
import { type Given, merged, oneFile } from "./files.ts";
import { type Inputs, NOTHING, TASKS, type Task } from "./tasks.ts";

export async function exampleFor(task: Task): Promise<Partial<Inputs>> {
  const examples: Record<string, string> = await (await ask("examples")).json();
  const fileAt = (path: string) =>
    new File([decodeBase64(examples[path]!)], path.split("/").at(-1)!);
  const folder = (name: string): Given => ({
    files: Object.keys(examples)
      .filter((path) => path.startsWith(`${name}/`))
      .map((path) => ({ path, file: fileAt(path) })),
  });
  const [song, catalogue, generated] = [
    oneFile(fileAt("new-song.mid")),
    folder("catalogue"),
    folder("generated"),
  ];
  const dated = merged([catalogue, oneFile(fileAt("catalogue.csv"))]);
  const inputs = {
    compare: { a: song, b: oneFile(fileAt("catalogue/londonderry-air.abc")) },
    scan: { query: song, in: dated },
    find: { pattern: "B, C D E", in: dated },
    audit: { generated, train: catalogue, human: oneFile(fileAt("held-out.abc")), promptBars: 4 },
    // Only the model's output has a second version of a song.
    dedupe: { source: merged([catalogue, generated]) },
    motifs: { source: song },
  }[task];
  const emptied = Object.fromEntries(TASKS[task].boxes.map(({ field }) => [field, undefined]));
  const { title: _title, author: _author, ...settings } = NOTHING;
  return { ...settings, ...emptied, ...inputs };
}
