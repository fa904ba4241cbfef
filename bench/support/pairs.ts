// Which works of the data sets belong together, by their files' names.
import { basename, join } from "node:path";
import { filesIn } from "./data.ts";

export interface Dispute {
  readonly earlier: string;
  readonly later: string;
  readonly verdict?: "infringed" | "denied";
}

/** MCIC's cases by outcome, where comp-music-lab's or Kart-O-Puff's tables give one. */
const VERDICTS = {
  infringed: [1, 3, 11, 13, 15, 39, 43, 51, 59, 61, 75, 103, 107, 109],
  denied: [5, 9, 17, 21, 25, 31, 47, 55, 63, 67, 73, 77, 83, 89, 97, 115],
};

const caseOf = (path: string) => Number(basename(path).match(/\d+/));

/** The first number in a file's name is its case. */
export function disputesOf(data: string, set: "mcic" | "bmmdet"): Dispute[] {
  const side = (name: string) => filesIn(join(data, "disputes", set, name), /\.mid$/i);
  const later = new Map(side("later").map((path) => [caseOf(path), path]));
  return side("earlier").map((earlier) => ({
    earlier,
    later: later.get(caseOf(earlier))!,
    verdict: (["infringed", "denied"] as const).find(
      (verdict) => set === "mcic" && VERDICTS[verdict].includes(caseOf(earlier)),
    ),
  }));
}

const letters = (title: string) => title.toLowerCase().replace(/[^a-z0-9]/g, "");

/** CoCoPops' vocals, `Artist_Title_Year.hum`, each with the arrangements that have its title. */
export function vocalsOf(data: string): { vocal: string; arrangements: string[] }[] {
  const folder = join(data, "cocopops");
  const all = filesIn(join(folder, "midi"), /\.mid$/i);
  return filesIn(folder, /\.hum$/).flatMap((vocal) => {
    const title = letters(basename(vocal).split("_")[1]!);
    const arrangements = all.filter((path) => letters(basename(path).slice(0, -4)) === title);
    return arrangements.length ? { vocal, arrangements } : [];
  });
}
