// Generated notes laid over the training notes that they copy.
import { EARLY } from "../../src/music/grid.ts";
import type { ShownCopy, ShownPiece } from "../../src/report/html/model.ts";
import { type Layer, plainLayer, timeMap } from "./layers.ts";
import { barsOf, extent, type Note, startsIn, unpack } from "./tune.ts";

interface Placing {
  readonly semitones: number;
  readonly stretch: number;
  /** The source's time as the generated piece's. */
  readonly moved: (time: number) => number;
  /** In quarters. */
  readonly tolerance: number;
}

const agree = (a: Note, b: Note, { semitones, moved, tolerance }: Placing) =>
  a.pitch === b.pitch + semitones && Math.abs(a.time - moved(b.time)) < tolerance;

function overlaid(copy: ShownCopy | ShownPiece, placing: Placing): [Layer, Layer] {
  const [ours, theirs] = [unpack(copy.ours), unpack(copy.theirs)];
  const { semitones, stretch, moved } = placing;
  const top = plainLayer(ours, barsOf(ours));
  const source = theirs.lines[0]!;
  const kind = (equal: boolean) => (equal ? ("equal" as const) : ("unmatched" as const));
  const beneath: Layer = {
    tune: theirs,
    semitones,
    stretch,
    bars: barsOf(theirs).map((own) => ({ ...own, from: moved(own.from), to: moved(own.to), own })),
    marks: source
      .map((own) => ({
        time: moved(own.time),
        length: own.length * stretch,
        pitch: own.pitch + semitones,
        own,
        kind: kind(top.marks.some((a) => agree(a, own, placing))),
      }))
      .filter((mark) => mark.kind === "equal" || startsIn(mark, extent(top.bars))),
  };
  const marks = top.marks.map((a) => ({
    ...a,
    kind: kind(source.some((b) => agree(a, b, placing))),
  }));
  return [{ ...top, marks }, beneath];
}

/** Offsets between two bars are tried at the onsets of this many of the generated notes. */
const NOTES_TRIED = 8;

/** `grid` is the steps a quarter on which the audit compared, if coarser than twelfths. */
export function barLayers(copy: ShownCopy, grid?: number): [Layer, Layer] {
  const [ours, theirs] = [unpack(copy.ours), unpack(copy.theirs)];
  const [notes, source] = [ours.lines[0]!, theirs.lines[0]!];
  const placed = (offset: number): Placing => ({
    semitones: copy.shift,
    stretch: 1,
    moved: (time) => time + offset,
    tolerance: EARLY + (grid ? 0.5 / grid : 0.05),
  });
  // Barline to barline, unless the two are barred differently and another offset fits better.
  const barToBar = barsOf(ours)[0]!.from - barsOf(theirs, copy.sourceBar)[0]!.from;
  const others = notes
    .slice(0, NOTES_TRIED)
    .flatMap((a) =>
      source.filter((b) => a.pitch === b.pitch + copy.shift).map((b) => a.time - b.time),
    );
  const { placing } = [...new Set([barToBar, ...others])]
    .map(placed)
    .map((placing) => ({
      placing,
      shared: notes.filter((a) => source.some((b) => agree(a, b, placing))).length,
    }))
    .reduce((best, each) => (each.shared > best.shared ? each : best));
  return overlaid(copy, placing);
}

export function passageLayers(copy: ShownPiece): [Layer, Layer] {
  const [ours, theirs] = copy.together;
  const ratio = (ours.at(-1)! - ours[0]!) / (theirs.at(-1)! - theirs[0]!) || 1;
  const stretch = [0.5, 1, 2].find((plain) => Math.abs(ratio / plain - 1) < 0.1) ?? ratio;
  const moved = timeMap(ours, theirs, stretch);
  return overlaid(copy, { semitones: copy.semitones, stretch, moved, tolerance: 0.2 });
}
