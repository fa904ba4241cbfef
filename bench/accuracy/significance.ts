// Does the chance that `compare` states come true, on music that it was not fitted to?
import { writeFileSync } from "node:fs";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { reprise } from "../../src/match/reprise.ts";
import { POSSIBLE, STRONG } from "../../src/match/score/significance.ts";
import { plot } from "../../src/neural/plot.ts";
import type { Section } from "../support/section.ts";
import { realSongs, type SetName } from "../support/world.ts";
import { type Labelled, melodyAlone } from "./melodies.ts";
import { clip } from "./plant.ts";

function chancesOf(queries: readonly Labelled[], sources: readonly Labelled[]): Float64Array {
  const prepared = sources.map((song) => reprise.prepare(song));
  const chances = queries.flatMap((query) => {
    const lines = reprise.prepare(query);
    return sources.flatMap(({ family }, i) =>
      family === query.family ? [] : reprise.score(lines, prepared[i]!).chance,
    );
  });
  return Float64Array.from(chances);
}

const STATED = [POSSIBLE, STRONG, 1e-4, 1e-5];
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
  const twice = [...sung, ...sung];
  const curves = Object.entries({
    "the disputes' excerpts": chancesOf(of("mcic"), of("mcic")),
    "pop excerpts": chancesOf(cut(twice, 8, 12, 16), cut(twice, 8, 12, 16)),
    "4-bar hooks and whole songs": chancesOf(cut([...twice, ...twice], 4), sung),
    "whole melodies": chancesOf(sung.map(melodyAlone), sung.map(melodyAlone)),
    "band arrangements": chancesOf(of("bands"), of("web").slice(0, 500)),
    "folk tunes": chancesOf(folk.slice(0, 1000), folk.slice(1000, 2500)),
  });
  const reaching = (chances: Float64Array, stated: number) =>
    chances.filter((chance) => chance <= stated).length / chances.length;
  if (process.env.PLOT) {
    const decades = Array.from({ length: 11 }, (_, step) => step / 2);
    const lines = curves.map(([name, chances]) => ({
      name,
      points: decades
        .filter((decade) => chances.length >= LEAST_PAIRS * 10 ** decade)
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
    work: `${chances.length} unrelated pairs of ${name}: how often a stated ${STATED.join(", ")} comes true`,
    measured: STATED.filter((stated) => stated * chances.length >= LEAST_PAIRS)
      .map((stated) => `${(reaching(chances, stated) / stated).toFixed(2)}×`)
      .join(", "),
  }));
};
export default calibration;
