// The Siamese network's library functions. Nothing of the network loads until one is called.

import type { Disguised, DisguiseOptions } from "../commands/disguise.ts";
import type { SiameseSummary, TrainSiameseOptions } from "../commands/train.ts";
import type { MpdsOptions, MpdsResult } from "../experiments/mpd-s/reproduce.ts";
import { DISGUISE, REPRODUCE_MPDS, TRAIN_SIAMESE } from "./accepted.ts";
import { check } from "./options.ts";

export type { MpdsOptions, MpdsResult, TrainSiameseOptions };
/**
 * Trains a Siamese network on the melodies of some SOURCEs, or resumes doing so.
 *
 * @example
 * await trainSiamese(["songs"], { out: "mine.safetensors" });
 * await compare("a.mid", "b.mid", { method: "siamese", model: "mine.safetensors" });
 */
export async function trainSiamese(
  sources: readonly string[],
  options: TrainSiameseOptions,
): Promise<SiameseSummary> {
  check({ sources, out: options?.out }, options, TRAIN_SIAMESE);
  return (await import("../commands/train.ts")).trainSiamese(sources, options);
}

/** Trains the four backbones of MPD-S on `data`, and measures the paper's Tables 3, 4 and 5. */
export async function reproduceMpds(options: MpdsOptions): Promise<MpdsResult> {
  check({ data: options?.data }, options, REPRODUCE_MPDS);
  return (await import("../experiments/mpd-s/reproduce.ts")).reproduceMpds(options);
}

/**
 * Writes plagiarised copies of each work's melody as MIDI, by the generators of MPD-S.
 *
 * @example
 * const [{ copies }] = await disguise("song.mid", { out: "copies", strength: 0.5 });
 */
export async function disguise(
  source: string,
  options: DisguiseOptions = {},
): Promise<Disguised[]> {
  check({ source }, options, DISGUISE);
  return (await import("../commands/disguise.ts")).disguise(source, options);
}
