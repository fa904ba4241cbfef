// A song's outline: its traits, and as much of its encoded lines as the survey needs. A collection
// keeps it, so that most works are turned down without being encoded again.
//
// In 32-bit floats: the number of lines, the traits, and four for each line. Then four bytes a note.
import { mean } from "../../base/arithmetic.ts";
import { type EncodedLine, type SurveyedLine, writeSteps } from "./encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "./fields.ts";
import { isShortTune, SONG_TRAITS, traitsOf } from "./traits.ts";

const NOTE_BYTES = 4;
const LINE_FLOATS = 4;
const headBytes = (lines: number) => 4 * (1 + SONG_TRAITS.length + LINE_FLOATS * lines);

export function outlineOf(lines: readonly EncodedLine[]): Uint8Array {
  const head = [
    lines.length,
    ...traitsOf(lines),
    ...lines.flatMap(({ line, isBass, length, novelty }) => [line, +isBass, length, novelty]),
  ];
  let at = headBytes(lines.length);
  const bytes = new Uint8Array(lines.reduce((sum, { length }) => sum + NOTE_BYTES * length, at));
  const view = new DataView(bytes.buffer);
  for (const [i, value] of head.entries()) view.setFloat32(4 * i, value, true);
  for (const { length, records, traits } of lines) {
    const timeOf = (note: number) => traits[Math.max(note, 0) * TRAITS + TRAIT.time]!;
    for (let n = 0; n < length; n++, at += NOTE_BYTES) {
      bytes[at] = traits[n * TRAITS + TRAIT.pitch]!;
      bytes[at + 1] = records[n * RECORD + FIELD.surveyGain]!;
      view.setUint16(at + 2, Math.min(timeOf(n) - timeOf(n - 1), 0xffff), true);
    }
  }
  return bytes;
}

function floatsIn(outline: Uint8Array): (index: number) => number {
  const view = new DataView(outline.buffer, outline.byteOffset);
  return (index) => view.getFloat32(4 * index, true);
}

export function traitsIn(outline: Uint8Array): number[] {
  const float = floatsIn(outline);
  return float(0) ? SONG_TRAITS.map((_, i) => float(1 + i)) : [];
}

export interface Outline {
  readonly lines: SurveyedLine[];
  readonly traits: number[];
  /** Of a short tune: see `contourOf`. */
  readonly contour?: number[];
}

const [pitches, times] = [new Int32Array(2 ** 10), new Int32Array(2 ** 10)];
const CONTOUR_POINTS = 24;

/** The mean pitch in each of some equal stretches of the line just read, centred and of unit length. */
function contourOf(length: number): number[] {
  const slice = (times[length - 1]! - times[0]!) / CONTOUR_POINTS;
  const means: number[] = [];
  for (let point = 0, n = 0, time = times[0]!; point < CONTOUR_POINTS; point++) {
    let sum = 0;
    for (const end = times[0]! + (point + 1) * slice; n + 1 < length && time < end; ) {
      const until = Math.min(times[n + 1]!, end);
      sum += pitches[n]! * (until - time);
      time = until;
      if (until === times[n + 1]) n++;
    }
    means.push(sum / slice);
  }
  const centre = mean(means);
  const norm = Math.hypot(...means.map((pitch) => pitch - centre)) + 1e-9;
  return means.map((pitch) => (pitch - centre) / norm);
}

export function readOutline(outline: Uint8Array): Outline {
  const float = floatsIn(outline);
  const lines: SurveyedLine[] = [];
  let contour: number[] | undefined;
  for (let number = 0, at = headBytes(float(0)); number < float(0); number++) {
    const head = headBytes(number) / 4;
    const length = float(head + 2);
    const records = new Int8Array(length * RECORD);
    for (let n = 0, time = 0; n < length; n++, at += NOTE_BYTES) {
      time += outline[at + 2]! | (outline[at + 3]! << 8);
      pitches[n] = outline[at]!;
      times[n] = time;
      writeSteps(records, n, pitches, times);
      records[n * RECORD + FIELD.surveyGain] = outline[at + 1]!;
    }
    const [line, isBass, novelty] = [float(head), !!float(head + 1), float(head + 3)];
    lines.push({ line, isBass, length, records, novelty });
    if (!number && isShortTune(lines[0]!)) contour = contourOf(length);
  }
  return { lines, traits: traitsIn(outline), contour };
}
