// Hearing a four-minute mix, and searching the real catalogue with it and with a hum.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pick, seededRandom } from "../../src/base/random.ts";
import type { Scan } from "../../src/commands/scan.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { DENSITY, emptyPeaks, keptOf, type Peaks } from "../../src/music/peaks.ts";
import type { Match } from "../../src/search/matches.ts";
import { command, cpuSeconds, KEPT, realCatalogue } from "../support/catalogues.ts";
import { filesIn } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";
import { decoded, tracksOf } from "../support/sound-music.ts";
import { hear, peaksOf } from "../support/sound-queries.ts";
import { collectionOf, matchesFor, songOf } from "../support/sound-search.ts";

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

const FILLER = { works: 10_000, seconds: 240 };

/** Real peaks, moved in time and pitch each by its own amount, so that they share no sound with their origin. */
function fillerOf(all: readonly Peaks[], work: number): Peaks {
  const random = seededRandom(work + 1);
  const filler = emptyPeaks(FILLER.seconds * DENSITY.kept, DENSITY.kept);
  for (let i = 0, time = 0; i < filler.times.length; ) {
    const { times, pitches, levels, ranks } = pick(all, random);
    const [stretch, spread, from] = [0.7 + 0.6 * random(), 0.7 + 0.27 * random(), time];
    for (let k = 0; k < times.length && i < filler.times.length; k++, i++) {
      time = from + stretch * times[k]!;
      filler.times[i] = time;
      filler.pitches[i] = spread * pitches[k]!;
      filler.levels[i] = levels[k]!;
      filler.ranks[i] = ranks[k]!;
    }
  }
  return filler;
}

/** What sound adds to hearing four minutes and to keeping them, and a search among many. */
export const sound: Section = async (data) => {
  const tracks = tracksOf(data, "measure").filter(({ kind }) => kind === "game");
  const samples = new Int16Array(new Uint8Array(decoded(["-i", medley(data, 4)])).buffer);
  let heard!: Peaks;
  const hearing = await cpuSeconds(() => (heard = hear(samples)));
  const all = tracks.map((track) => keptOf(peaksOf(track)));
  const collection = collectionOf(FILLER.works, (work) => (work ? fillerOf(all, work) : heard));
  let matches: Match[] = [];
  const searching = await cpuSeconds(async () => {
    matches = await matchesFor(songOf(heard), collection);
  });
  const strong = matches.filter(({ expect }) => expect <= STRONG).map(({ work }) => work.id);
  return [
    { work: "The peaks of four minutes", measured: `${hearing.toFixed(2)} s` },
    { work: "Their record", measured: `${Math.round(collection.record(0).length / 1000)} kB` },
    {
      work: `Four minutes by sound, as work 0 of ${FILLER.works} whose peaks are moved filler`,
      measured: `${searching.toFixed(1)} s; strong: ${strong.join(", ")}`,
    },
  ];
};
