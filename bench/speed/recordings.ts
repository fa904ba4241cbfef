// Hearing a four-minute mix, and searching the real catalogue with it and with a hum.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Scan } from "../../src/commands/scan.ts";
import { command, KEPT, realCatalogue } from "../support/catalogues.ts";
import { filesIn } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const cost = (work: string, { seconds, residentBytes }: ReturnType<typeof command>): Row => ({
  work,
  measured: `${seconds.toFixed(1)} s, ${Math.round(residentBytes / 2 ** 20)} MB`,
});

/** Real excerpts one after another, as a stereo MP3 file at 44.1 kHz. */
export function medley(data: string, minutes: number): string {
  const path = join(KEPT, `medley-${minutes}.mp3`);
  const parts = filesIn(join(data, "audio/disputes/mix"), /\.mp3$/).slice(-10);
  const filter = `concat=n=${parts.length}:v=0:a=1,aloop=-1:2e7`;
  const output = ["-t", `${60 * minutes}`, "-ar", "44100", "-ac", "2", "-b:a", "192k", path];
  mkdirSync(KEPT, { recursive: true });
  execFileSync("ffmpeg", [
    "-v",
    "error",
    "-y",
    ...parts.flatMap((part) => ["-i", part]),
    "-filter_complex",
    filter,
    ...output,
  ]);
  return path;
}

const recordings: Section = async (data) => {
  const { path, works } = realCatalogue(data);
  const [hum, mix] = [join(data, "audio/hums/pop/obladi-5.opus"), medley(data, 4)];
  const scan = (query: string) => command<Scan>(["scan", query, "--in", path]);
  return [
    cost("inspect, a hum of 8 s", command(["inspect", hum])),
    cost("inspect, a mix of 4 minutes", command(["inspect", mix])),
    cost("inspect, a mix of 30 minutes", command(["inspect", medley(data, 30)])),
    cost(`scan, the hum against ${works} works`, scan(hum)),
    cost(`scan, the mix of 4 minutes against ${works} works`, scan(mix)),
  ];
};

export default recordings;
