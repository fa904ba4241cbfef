import { join } from "node:path";
import { filesIn } from "../support/data.ts";
import { percent } from "../support/figures.ts";
import type { Section } from "../support/section.ts";
import { csvRows, labelled } from "./melodies.ts";
import { forEachMethod, isFirst, searchOf } from "./ranking.ts";

const arrangements: Section = async (data) => {
  const folder = join(data, "cocopops");
  const pool = await labelled(filesIn(join(folder, "midi"), /\.mid$/i));
  const pairs = new Map(
    csvRows(join(folder, "pairs.csv"))
      .slice(1)
      .map(([a, b]) => [join(folder, a!), join(folder, b!)]),
  );
  const vocals = await labelled([...pairs.keys()], (path) => pairs.get(path)!);
  const work = `CoCoPops: ${pairs.size} vocal transcriptions find their band arrangement first of ${pool.length}`;
  return forEachMethod([{ work, target: "93%" }], async (method) => {
    const search = await searchOf(method, pool);
    // A transcription that cannot be read stays a miss.
    const found: boolean[] = new Array(pairs.size).fill(false);
    for (const [i, vocal] of vocals.entries()) {
      const right = pool.findIndex(({ name }) => name === vocal.family);
      found[i] = right >= 0 && isFirst(await search(vocal), right);
    }
    return [percent(found)];
  });
};
export default arrangements;
