// `find` in a saved catalogue, for a common figure and for a rare one.
import type { Found } from "../../src/commands/find/index.ts";
import { count } from "../../src/report/text.ts";
import { type Built, command, realCatalogue, syntheticCatalogue } from "../support/catalogues.ts";
import type { Row, Section } from "../support/section.ts";

const PATTERNS = [["GGG_E2"], ["GGG_E2", "--rhythm"], ["EEFG GFED CCDE"]];

const rowsFor = ({ path, works }: Built): Row[] =>
  PATTERNS.map((pattern) => {
    const { result, seconds } = command<Found>(["find", ...pattern, "--in", path]);
    return {
      work: `find ${pattern.join(" ")} among ${count(works)} works`,
      measured: `${seconds.toFixed(2)} s, ${count(result.hits.length)} hits`,
    };
  });

export const real: Section = async (data) => rowsFor(realCatalogue(data));

export const synthetic: Section = async (data) =>
  rowsFor(await syntheticCatalogue(data, Number(process.env.WORKS ?? 1_000_000)));
