import { join } from "node:path";
import { filesIn } from "../support/data.ts";
import { percent } from "../support/figures.ts";
import { vocalsOf } from "../support/pairs.ts";
import type { Section } from "../support/section.ts";
import { labelled } from "./melodies.ts";
import { forEachMethod, isFirst, searchOf } from "./ranking.ts";

const arrangements: Section = async (data) => {
  const folder = join(data, "cocopops");
  const pool = await labelled(filesIn(join(folder, "midi"), /\.mid$/i));
  const pairs = new Map(vocalsOf(data).map(({ vocal, arrangements }) => [vocal, arrangements]));
  const vocals = await labelled([...pairs.keys()]);
  const work = `CoCoPops: ${pairs.size} vocal transcriptions find their band arrangement first of ${pool.length}`;
  return forEachMethod([{ work }], async (method) => {
    const search = await searchOf(method, pool);
    // A transcription that cannot be read stays a miss.
    const found: boolean[] = new Array(pairs.size).fill(false);
    for (const [i, vocal] of vocals.entries()) {
      const scores = await search(vocal);
      found[i] = pool.some(
        ({ name }, k) => pairs.get(vocal.name)!.includes(name) && isFirst(scores, k),
      );
    }
    return [percent(found)];
  });
};
export default arrangements;
