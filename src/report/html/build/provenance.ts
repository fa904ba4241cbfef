// What every page takes from its result's account: what was not checked, and how to make it again.

import type { Accounted, Provenance } from "../../../base/account.ts";
import type { RunOptions } from "../../../base/run.ts";
import * as account from "../../../sources/account.ts";
import { qualified } from "../../account.ts";
import type { ShownProvenance } from "../model.ts";

export interface ReportOptions {
  /** Shown at the top, such as what the run gave to `onNotice`. */
  readonly notices?: readonly string[];
  /** They head the page. */
  readonly title?: string;
  readonly author?: string;
}

/** What a page calls settings and roles, where that is not the option's name in words. */
const LABELS: Record<string, string> = {
  bars: "Bars of A",
  time: "Seconds of A",
  part: "Part of A",
  sourceBars: "Bars of B",
  sourceTime: "Seconds of B",
  sourcePart: "Part of B",
  top: "Most hits",
  all: "Chance hits kept",
  before: "Dated before",
  rhythm: "In its rhythm",
  grid: "Steps a beat",
  in: "Searched",
  ignore: "Ignored",
  sources: "Songs",
  train: "Training set",
  human: "Human music",
};

const labelOf = (name: string) =>
  LABELS[name] ??
  name[0]!.toUpperCase() + name.slice(1).replace(/\B[A-Z]/g, (mark) => ` ${mark.toLowerCase()}`);

function shown({ version, settings, inputs }: Provenance, { title, author }: ReportOptions) {
  const given = Object.entries(settings).flatMap(([name, value]) =>
    value === false ? [] : [[labelOf(name), value === true ? "yes" : [value].flat().join("–")]],
  );
  return {
    title,
    author,
    version,
    settings: Object.fromEntries(given),
    inputs: inputs.map((input) => ({ ...input, role: labelOf(input.role) })),
  };
}

/** For a page whose result keeps no account. */
export const provenanceOf = async (
  ...[settings, inputs, options]: [
    Parameters<typeof account.provenanceOf>[0],
    Parameters<typeof account.provenanceOf>[1],
    RunOptions & ReportOptions,
  ]
): Promise<ShownProvenance> =>
  shown(await account.provenanceOf(settings, inputs, options), options);

/** The fields that every report has, but for its kind and title. */
export const accountedFor = (
  finding: string,
  { unchecked, provenance }: Accounted,
  options: ReportOptions,
) => ({
  finding: qualified(finding, unchecked),
  notices: options.notices ?? [],
  unchecked,
  provenance: shown(provenance, options),
});
