// The search by sound, on recordings that nothing was fitted on.
import { mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { unpackSong } from "../../src/catalogue/record.ts";
import { POSSIBLE, STRONG } from "../../src/match/score/significance.ts";
import { verdictOn } from "../../src/match/verdict.ts";
import type { Peaks } from "../../src/music/peaks.ts";
import { percent } from "../support/figures.ts";
import type { Row, Section } from "../support/section.ts";
import { tracksOf } from "../support/sound-music.ts";
import { type Disguise, excerptOf, peaksOf, queriesOf } from "../support/sound-queries.ts";
import { collectionOf, matchesFor, songOf } from "../support/sound-search.ts";

function measured(data: string) {
  const tracks = tracksOf(data, "measure");
  return { tracks, collection: collectionOf(tracks.length, (work) => peaksOf(tracks[work]!)) };
}

export const COPIES: [Disguise, count: number, string][] = [
  ["clip", 60, "8 s"],
  ["room", 60, "8 s through a room's echo and noise"],
  ["speed", 40, "10 s, 4–25% faster or slower"],
  ["pitch", 40, "10 s, moved by 1–4 semitones"],
  ["tempo", 40, "10 s, at a tempo 5–20% off"],
  ["apart", 40, "10 s, pitch and tempo changed apart"],
  ["once", 80, "4 s, once, under other music as loud"],
  ["loop", 80, "3 s, repitched and looped under other music"],
];

/** How often the source of a copy is `strong`, and how truly the finding is described. */
export const copies: Section = async (data) => {
  const { tracks, collection } = measured(data);
  const rows: Row[] = [];
  for (const [disguise, count, what] of COPIES) {
    const found = [];
    for (const copy of queriesOf(tracks, disguise, count)) {
      const query = songOf(peaksOf(copy));
      const hit = (await matchesFor(query, collection)).find(
        ({ work, expect }) => tracks[+work.id] === copy.source && expect <= STRONG,
      );
      if (!hit) continue;
      const [passage] = (await verdictOn(query, unpackSong(hit.work.record), hit.ratings)).passages;
      const { semitones, tempo, query: place } = passage!;
      found.push({
        isMeasured:
          Math.abs(semitones - copy.semitones) < 0.1 && Math.abs(tempo! / copy.tempo - 1) < 0.01,
        isCounted: place.repeats.length + 1 === copy.statements,
      });
    }
    const figures = [
      `strong ${found.length} (${Math.round((100 * found.length) / count)}%)`,
      `pitch within 0.1 and tempo within 1% ${percent(found.map(({ isMeasured }) => isMeasured))}`,
      `statements counted right ${percent(found.map(({ isCounted }) => isCounted))}`,
    ];
    rows.push({ work: `${what} (${count}), among ${tracks.length}`, measured: figures.join("; ") });
  }
  return rows;
};

/** Each recording looks for all but its own family: its composer's, its sound font's and its drum kit's too. */
export const unrelated: Section = async (data) => {
  const { tracks, collection } = measured(data);
  const random = seededRandom(1);
  const forms: [string, every: number, (peaks: Peaks) => Peaks][] = [
    [
      "Excerpts of 8 to 30 s",
      1,
      (peaks) => excerptOf(peaks, pick([8, 10, 15, 20, 30], random), random()),
    ],
    ["Whole recordings", 3, (peaks) => peaks],
  ];
  const rows: Row[] = [];
  for (const [form, every, cut] of forms) {
    const nearest = [];
    for (const track of tracks.filter((_, i) => i % every === 0)) {
      const kin = [...tracks.keys()].filter((work) => tracks[work]!.family === track.family);
      const [best] = await matchesFor(songOf(cut(peaksOf(track))), collection, kin);
      const expect = best?.expect ?? Infinity;
      nearest.push({
        expect,
        pair: `${track.name} and ${tracks[Number(best?.work.id)]?.name} (${expect.toExponential(0)})`,
      });
    }
    const strong = nearest.filter(({ expect }) => expect <= STRONG);
    const listed = mean(nearest.map(({ expect }) => expect <= POSSIBLE));
    rows.push({
      work: `${form} (${nearest.length})`,
      measured: `a strong hit ${strong.length}; listed ${(100 * listed).toFixed(1)}%`,
      baseline: strong.map(({ pair }) => pair).join(", "),
    });
  }
  return rows;
};
