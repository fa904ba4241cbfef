// Does the chance that `compare` states come true, on music that it was not fitted to?
import { writeFileSync } from "node:fs";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { reprise } from "../../src/match/reprise.ts";
import { POSSIBLE, STRONG } from "../../src/match/score/significance.ts";
import { plot } from "../../src/neural/plot.ts";
import { randomWalks } from "../fit/random-walks.ts";
import { nearestBySeeds, prepared } from "../fit/rivals.ts";
import type { Section } from "../support/section.ts";
import { realSongs, type SetName } from "../support/world.ts";
import { type Labelled, melodyAlone } from "./melodies.ts";
import { clip } from "./plant.ts";

/** Each query meets the works that its seeds point to, and so many others that stand for the rest. */
const EXAMINED = { nearest: 0.02, others: 25 };

interface Pairs {
  readonly total: number;
  readonly examined: { chance: number; standsFor: number }[];
}

function chancesOf(queries: readonly Labelled[], sources: readonly Labelled[]): Pairs {
  const random = seededRandom(14);
  const nearest = nearestBySeeds(sources);
  const examined = queries.flatMap((query) => {
    const lines = prepared(query, { keep: false });
    const near = nearest(query, Math.max(EXAMINED.nearest * sources.length, 30));
    const others = Array.from({ length: EXAMINED.others }, () => pick(sources, random));
    const rated = (works: Labelled[], standsFor: number) =>
      works
        .filter(({ family }) => family !== query.family)
        .map((work) => ({ chance: reprise.score(lines, prepared(work)).chance, standsFor }));
    const rest = others.filter((work) => !near.includes(work));
    return [...rated(near, 1), ...rated(rest, sources.length / EXAMINED.others)];
  });
  return {
    examined,
    total: Math.round(examined.reduce((sum, { standsFor }) => sum + standsFor, 0)),
  };
}

const STATED = [POSSIBLE, STRONG, 1e-4, 1e-5, 1e-6];
/** A share that should rest on fewer pairs than this is not given. */
const LEAST_PAIRS = 8;

const calibration: Section = async (data) => {
  const random = seededRandom(13);
  const songs = shuffled(await realSongs(data), random).filter(({ split }) => split === "measure");
  const of = (...sets: SetName[]) => songs.filter(({ set }) => sets.includes(set));
  const [sung, folk] = [
    of("pop", "vocals", "sheets"),
    of("folk").filter(({ isLabelled }) => isLabelled),
  ];
  const cut = (whole: Labelled[], ...bars: number[]) =>
    whole.map((song) => clip(song, pick(bars, random), random));
  const walks = shuffled(randomWalks(sung[0]!, random), random);
  const twice = [...sung, ...sung];
  const curves = Object.entries({
    "the disputes' excerpts": chancesOf(of("mcic"), of("mcic")),
    "pop excerpts": chancesOf(
      cut([...twice, ...twice], 8, 12, 16),
      cut([...twice, ...twice], 8, 12, 16),
    ),
    "4-bar hooks and whole songs": chancesOf(cut([...twice, ...twice], 4), sung),
    "whole melodies": chancesOf(sung.map(melodyAlone), sung.map(melodyAlone)),
    "band arrangements": chancesOf(of("bands"), of("web")),
    "jigs and reels": chancesOf(of("dances"), of("dances")),
    "random walks": chancesOf(walks.slice(0, 400), walks),
    "folk tunes": chancesOf(folk.slice(0, 2000), folk.slice(2000)),
  });
  const reaching = ({ examined, total }: Pairs, stated: number) =>
    examined.reduce((sum, { chance, standsFor }) => sum + (chance <= stated ? standsFor : 0), 0) /
    total;
  if (process.env.PLOT) {
    const decades = Array.from({ length: 13 }, (_, step) => step / 2);
    const lines = curves.map(([name, chances]) => ({
      name,
      points: decades
        .filter((decade) => chances.total >= LEAST_PAIRS * 10 ** decade)
        .map((decade) => [decade, -Math.log10(reaching(chances, 10 ** -decade))] as const),
    }));
    const exact = { name: "exact", points: decades.map((decade) => [decade, decade] as const) };
    const labels = { xLabel: "Stated: 1 in 10 to this power", yLabel: "Measured" };
    writeFileSync(
      process.env.PLOT,
      plot([{ title: "Stated against measured chance", ...labels, curves: [...lines, exact] }]),
    );
  }
  return curves.map(([name, chances]) => ({
    work: `${chances.total} unrelated pairs of ${name}: how often a stated ${STATED.join(", ")} comes true`,
    measured: STATED.filter((stated) => stated * chances.total >= LEAST_PAIRS)
      .map((stated) => `${(reaching(chances, stated) / stated).toFixed(2)}×`)
      .join(", "),
  }));
};
export default calibration;
