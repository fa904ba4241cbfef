// The ways to compare two works, and the pairs that each accepts. `--method reprise` stands for several.

import { InputError } from "../base/errors.ts";
import { TEXTURES } from "../music/recording.ts";
import { isRecording, type Song } from "../music/song.ts";
import type { Method } from "./method.ts";

/** What a work is made of. One that is `unpitched` has only drums, or only chord symbols. */
export const MEDIA = ["written", "unpitched", "recording"] as const;
export type Medium = (typeof MEDIA)[number];

export function mediumOf(song: Song): Medium {
  if (isRecording(song)) return "recording";
  // Drums have a line only where the user chose them as the part.
  const isPitched = song.melody.lines.length || song.piece.parts.some(({ drums }) => !drums);
  return isPitched ? "written" : "unpitched";
}

type Accepts = (query: Medium, source: Medium) => boolean;

const inPitches: Accepts = (query, source) => query === "written" && source === "written";
const baselines = () => import("./baselines/intervals.ts");
const ofPitches = (load: () => Promise<Method>) => ({ accepts: inPitches, load });

/** The methods that any thread can load by name. */
const METHODS = {
  notes: {
    accepts: (query, source) => query !== "recording" && source !== "recording",
    load: async () => (await import("./notes/method.ts")).noteForNote,
  },
  melody: ofPitches(async () => (await import("./reprise.ts")).reprise),
  heard: {
    accepts: (...pair) => pair.includes("recording") && !pair.includes("unpitched"),
    load: async () => (await import("./recording/method.ts")).listening,
  },
  sound: {
    accepts: (query, source) => query === "recording" && source === "recording",
    load: async () => (await import("./sound/method.ts")).sameSound,
  },
  jaccard: ofPitches(async () => (await import("./baselines/jaccard.ts")).jaccard),
  edit: ofPitches(async () => (await baselines()).edit),
  ukkonen: ofPitches(async () => (await baselines()).ukkonen),
  "sum-common": ofPitches(async () => (await baselines()).sumCommon),
  tversky: ofPitches(async () => (await baselines()).tversky),
} satisfies Record<string, { accepts: Accepts; load(): Promise<Method> }>;

/** One method: by name, or as an object, which accepts written works and stays on its thread. */
export type MethodId = keyof typeof METHODS | Method;

/** In the order in which a search asks them. Each also judges the works that the earlier ones found. */
const DEFAULT_METHODS = ["notes", "melody", "heard", "sound"] as const;

export const METHOD_NAMES = [
  "reprise",
  "sound",
  "jaccard",
  "edit",
  "ukkonen",
  "sum-common",
  "tversky",
] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

/** The methods that a user's choice stands for. */
export function methodsOf(choice: MethodName | Method = "reprise"): readonly MethodId[] {
  if (typeof choice === "string" && !METHOD_NAMES.includes(choice))
    throw new InputError(`there is no method "${choice}"; choose ${METHOD_NAMES.join(", ")}`);
  return choice === "reprise" ? DEFAULT_METHODS : [choice];
}

export const accepts = (method: MethodId, query: Medium, source: Medium): boolean =>
  (typeof method === "string" ? METHODS[method].accepts : inPitches)(query, source);

/** A medium, with the recordings in which no tune is heard set apart. */
export const KINDS = [...MEDIA, "tuneless"] as const;
export type Kind = (typeof KINDS)[number];

export const kindOfWork = (song: Song): Kind =>
  isRecording(song) && !song.melody.tuneful ? "tuneless" : mediumOf(song);

export const hasTune = (kind: Kind): boolean => kind === "written" || kind === "recording";

/** Whether any method has something to go on. One that listens for a melody needs one in both. */
export function compares(
  methods: readonly MethodId[],
  ...pair: [query: Kind, source: Kind]
): boolean {
  const [query, source] = pair.map((kind) => (kind === "tuneless" ? "recording" : kind));
  return methods.some(
    (method) => accepts(method, query!, source!) && (method !== "heard" || pair.every(hasTune)),
  );
}

/** Whether two recordings are compared by their sound and not by melody, as a rap is. */
export const isBySoundAlone = (methods: readonly MethodId[], ...pair: [Kind, Kind]): boolean =>
  methods.filter((method) => compares([method], ...pair)).join() === "sound";

/** Why no method could compare a work. */
export function whyUncompared({ piece: { recording, parts }, melody }: Song): string {
  if (recording && !melody.tuneful)
    return `no tune is heard in it (${TEXTURES[recording.texture]})`;
  if (recording) return "it is a recording";
  return melody.lines.length ? "it is written" : `it has only ${parts.length ? "drums" : "chords"}`;
}

/** Of the methods that "reprise" stands for, this gives that for written melody. */
export async function loadMethod(method: MethodId | MethodName = "reprise"): Promise<Method> {
  if (typeof method !== "string") return method;
  if (!Object.hasOwn(METHODS, method)) methodsOf(method as MethodName);
  return METHODS[method === "reprise" ? "melody" : method].load();
}

/** What a result says of the methods that judged a query: their name, and what their chances rest on. */
export async function describeMethods(methods: readonly MethodId[], query: Medium, source: Medium) {
  const method = methods.findLast((each) => accepts(each, query, source)) ?? methods[0]!;
  const { name, background } = await loadMethod(method);
  return { method: name, background };
}

/** Refuses a recording, or a work without pitches, that none of the methods could compare with anything. */
export async function checkAccepted(methods: readonly MethodId[], song: Song): Promise<void> {
  const medium = mediumOf(song);
  if (methods.some((method) => MEDIA.some((other) => accepts(method, medium, other)))) return;
  if (methods[0] === "sound") throw new InputError("the method sound compares only recordings");
  const { name } = await loadMethod(methods[0]!);
  const lacking = medium === "recording" ? "a recording" : "a work without pitches";
  throw new InputError(`the method ${name} needs written notes and bars, which ${lacking} lacks`);
}

/** A method that was given as an object cannot be handed to another thread. */
export const threadsFor = (methods: readonly MethodId[], options: { threads?: number }) =>
  methods.some((method) => typeof method === "object") ? 1 : options.threads;
