// A server that is left running while its catalogue is kept up to date.
import { copyFileSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { pop909 } from "../support/data.ts";
import { CLI, inScratch, listOf, timeNode } from "../support/process.ts";
import type { Section } from "../support/section.ts";
import { soak } from "../support/soak.ts";

const [CLIENTS, MINUTES, PARTS] = [8, 10, 5];
const PASSING = 50;
/** Half of the queries are among the passing works, and half among those that stay. */
const QUERIES = 16;

const section: Section = (data) =>
  inScratch(async (folder) => {
    const songs = pop909(data).all;
    const copies = (name: string, paths: string[]) => {
      mkdirSync(join(folder, name));
      return paths.map((path) => {
        copyFileSync(path, join(folder, name, basename(path)));
        return join(folder, name, basename(path));
      });
    };
    copies("passing", songs.slice(0, PASSING));
    const queries = copies("queries", songs.slice(PASSING - QUERIES / 2, PASSING + QUERIES / 2));
    const catalogue = join(folder, "songs.reprise");
    const staying = listOf(songs.slice(PASSING), join(folder, "staying.txt"));
    timeNode([CLI, "index", staying, "--to", catalogue], 1);

    const { withThem, without, wrong, failures, updates, peaks, works } = await soak({
      catalogue,
      passing: join(folder, "passing"),
      queries,
      clients: CLIENTS,
      seconds: 60 * MINUTES,
      parts: PARTS,
    });
    for (const failure of new Set(failures)) console.error(failure);
    const sizes = (name: "memory" | "database") =>
      `${peaks.map((peak) => peak[name].toFixed(0)).join(", ")} MB`;
    return [
      {
        work: `${CLIENTS} clients scanning for ${MINUTES} minutes, while the catalogue goes between ${works.join(" and ")} works`,
        measured: `${withThem + without + wrong} replies (${withThem} with the passing works), ${updates} updates, ${failures.length} failed, ${wrong} wrong`,
      },
      {
        work: `Peak memory of the server and its processes, in each ${MINUTES / PARTS} minutes`,
        measured: sizes("memory"),
      },
      { work: "The size of the database at the end of each", measured: sizes("database") },
    ];
  });
export default section;
