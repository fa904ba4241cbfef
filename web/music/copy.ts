// Generated bars laid over the training bars that they are nearest to, all parts together.
import { EARLY } from "../../src/music/grid.ts";
import type { ShownCopy, ShownRun } from "../../src/report/html/model.ts";
import { type Layer, plainLayer } from "./layers.ts";
import { barsOf, extent, type Note, startsIn, unpack } from "./tune.ts";

/** Offsets between the two are tried at the onsets of this many of the generated notes. */
const NOTES_TRIED = 8;

/** `grid` is the steps a quarter on which the audit compared, if coarser than twelfths. */
export function copyLayers(copy: ShownCopy | ShownRun, grid?: number): [Layer, Layer] {
  const [ours, theirs] = [unpack(copy.ours), unpack(copy.theirs)];
  const top = plainLayer(ours, barsOf(ours));
  const tolerance = EARLY + (grid ? 0.5 / grid : 0.025);
  const source = theirs.lines[0]!;
  const matches = (a: Note, b: Note, offset: number) =>
    a.pitch === b.pitch + copy.shift && Math.abs(a.time - b.time - offset) < tolerance;
  const shared = (offset: number) =>
    top.marks.filter((a) => source.some((b) => matches(a, b, offset))).length;

  // Barline to barline, unless a tokeniser has moved them and another offset fits better.
  const barToBar = top.bars[0]!.from - barsOf(theirs, copy.sourceBar)[0]!.from;
  const others = (grid ? top.marks.slice(0, NOTES_TRIED) : []).flatMap((a) =>
    source.filter((b) => a.pitch === b.pitch + copy.shift).map((b) => a.time - b.time),
  );
  const { offset } = [barToBar, ...others]
    .map((each) => ({ offset: each, shared: shared(each) }))
    .reduce((best, each) => (each.shared > best.shared ? each : best));

  const kind = (equal: boolean) => (equal ? ("equal" as const) : ("unmatched" as const));
  const { from, to } = extent(top.bars);
  const beneath: Layer = {
    tune: theirs,
    semitones: copy.shift,
    stretch: 1,
    bars: barsOf(theirs).map((own) => ({
      ...own,
      from: own.from + offset,
      to: own.to + offset,
      own,
    })),
    marks: source
      .filter(({ time }) => startsIn({ time: time + offset }, { from, to }))
      .map((own) => ({
        time: own.time + offset,
        length: own.length,
        pitch: own.pitch + copy.shift,
        own,
        kind: kind(top.marks.some((a) => matches(a, own, offset))),
      })),
  };
  const marks = top.marks.map((a) => ({
    ...a,
    kind: kind(source.some((b) => matches(a, b, offset))),
  }));
  return [{ ...top, marks }, beneath];
}
