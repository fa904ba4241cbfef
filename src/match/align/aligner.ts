import { kernelFactory, reserve } from "../../base/wasm.ts";
import wasm from "../align.wasm.ts";
import { type EncodedLine, MOST_ENCODED_NOTES, type SurveyedLine } from "../prepare/encode.ts";
import { RECORD } from "../prepare/fields.ts";
import { ALIGN_UNIT, SURVEY_UNIT, scoreTables } from "../prepare/steering.ts";

type Kernel = Record<
  "surveyProfile" | "survey" | "alignProfile" | "align",
  (...values: number[]) => number
>;

/** A way to lay the source over the query. */
export interface Overlay {
  /** Pitch classes by which the query lies above the source, 0 to 11. */
  readonly shift: number;
  /** Gap classes by which the query is slower, within ±8: 4 means double note values. */
  readonly speed: number;
}

/** Pairs of notes, both rising. */
export interface Path extends Overlay {
  readonly query: number[];
  readonly source: number[];
  /** The steering score, in nats. */
  readonly score: number;
}

/** Notes that a path may not use, as 1 at their place in the encoded line. */
export interface Taken {
  readonly query?: Uint8Array;
  readonly source?: Uint8Array;
}

const NEVER = -16000;
const SURVEY_ROWS = 3 * (13 + 48);
const ALIGN_ROWS = 48 + 25 + 5 * 48;

// The kernel's memory, in bytes. The query's profiles follow; the cells come after those.
const LANES = MOST_ENCODED_NOTES + 24;
const RESULT = 1024;
const QUERY_TOLLS = RESULT + 4 * LANES;
const SOURCE_TOLLS = QUERY_TOLLS + 2 * LANES;
const SOURCE = SOURCE_TOLLS + 2 * LANES;
const PROFILES = SOURCE + RECORD * LANES;
/** Profiles of earlier queries are dropped once they fill this much. */
const PROFILE_BYTES = 8 << 20;

interface Profile {
  readonly records: number;
  readonly survey: number;
  align?: number;
}

const surveyWidth = (encoded: SurveyedLine) => (encoded.length + 15) & ~15;
const alignWidth = (encoded: EncodedLine) => 2 * ((encoded.length + 7) & ~7);

/** Drives the alignment kernel, and keeps the profiles of recent queries. */
class Aligner {
  readonly #kernel = kernelFactory<Kernel>(wasm)();
  readonly #profiles = new Map<SurveyedLine, Profile>();
  #end = PROFILES;
  #source: SurveyedLine | undefined;
  #bytes = new Int8Array(0);
  #shorts = new Int16Array(0);
  #words = new Int32Array(0);

  constructor() {
    this.#reserve(PROFILES);
    this.#bytes.set(scoreTables());
  }

  /** The best score in nats at each of the 12 shifts, at one speed, by equal intervals alone. */
  survey(
    query: SurveyedLine,
    source: SurveyedLine,
    speed: number,
    report: (shift: number, nats: number) => void,
  ): void {
    const { records, survey } = this.#load(query, source);
    const width = surveyWidth(query);
    this.#reserve(this.#end + 16 * width + 64);
    this.#kernel.survey(
      records,
      query.length,
      width,
      survey,
      SOURCE,
      source.length,
      speed,
      this.#end,
      RESULT,
    );
    for (let shift = 0; shift < 12; shift++) {
      report(shift, this.#words[RESULT / 4 + shift]! / (SURVEY_UNIT << 20));
    }
  }

  /** The best local alignment. Each pair of notes pays `toll` nats, which keeps paths short. */
  align(
    query: EncodedLine,
    source: EncodedLine,
    overlay: Overlay,
    toll: number,
    taken: Taken = {},
  ): Path {
    const profile = this.#load(query, source);
    const width = alignWidth(query);
    if (profile.align === undefined) {
      profile.align = this.#allocate(ALIGN_ROWS * width);
      this.#kernel.alignProfile(profile.records, query.length, width, profile.align);
    }
    this.#reserve(this.#end + (source.length + 4) * (width + 16));
    this.#setTolls(QUERY_TOLLS, query.length, -Math.round(toll * ALIGN_UNIT), taken.query);
    this.#setTolls(SOURCE_TOLLS, source.length, 0, taken.source);
    const { shift, speed } = overlay;
    const count = this.#kernel.align(
      width,
      profile.align,
      QUERY_TOLLS,
      SOURCE,
      source.length,
      SOURCE_TOLLS,
      shift,
      speed,
      this.#end,
      RESULT,
    );
    const score = this.#words[RESULT / 4 + count]! / ALIGN_UNIT;
    const path: Path = { shift, speed, score, query: [], source: [] };
    for (let at = RESULT / 2 + 2 * (count - 1); at >= RESULT / 2; at -= 2) {
      path.query.push(this.#shorts[at]!);
      path.source.push(this.#shorts[at + 1]!);
    }
    return path;
  }

  #setTolls(address: number, length: number, toll: number, taken?: Uint8Array): void {
    const start = address / 2;
    this.#shorts.fill(toll, start, start + length).fill(NEVER, start + length, start + length + 8);
    if (taken) for (let i = 0; i < length; i++) if (taken[i]) this.#shorts[start + i] = NEVER;
  }

  #load(query: SurveyedLine, source: SurveyedLine): Profile {
    if (source !== this.#source) this.#bytes.set(source.records, SOURCE);
    this.#source = source;
    let profile = this.#profiles.get(query);
    if (profile) return profile;
    if (this.#end > PROFILE_BYTES) {
      this.#profiles.clear();
      this.#end = PROFILES;
    }
    const width = surveyWidth(query);
    profile = {
      records: this.#allocate(query.records.length),
      survey: this.#allocate(SURVEY_ROWS * width),
    };
    this.#bytes.set(query.records, profile.records);
    this.#kernel.surveyProfile(profile.records, query.length, width, profile.survey);
    this.#profiles.set(query, profile);
    return profile;
  }

  /** Zeroed, because lanes past an encoded line's end are computed too. */
  #allocate(bytes: number): number {
    const start = this.#end;
    this.#end += bytes;
    this.#reserve(this.#end);
    this.#bytes.fill(0, start, this.#end);
    return start;
  }

  #reserve(bytes: number): void {
    if (bytes <= this.#bytes.length) return;
    reserve(this.#kernel.memory, bytes);
    const { buffer } = this.#kernel.memory;
    this.#bytes = new Int8Array(buffer);
    this.#shorts = new Int16Array(buffer);
    this.#words = new Int32Array(buffer);
  }
}

let shared: Aligner | undefined;

/** This thread's aligner. */
export function aligner(): Aligner {
  shared ??= new Aligner();
  return shared;
}
