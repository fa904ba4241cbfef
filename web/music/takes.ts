// Layers as something to hear.
import type { Take } from "../parts/hooks.ts";
import type { Layer } from "./layers.ts";

const heard = ({ marks }: Layer) => marks.filter(({ kind }) => kind !== "outside");

/** One layer in its true rhythm. With `like`, it takes that layer's key and tempo. */
export function alone(layer: Layer, like?: Layer): Take {
  const marks = heard(layer);
  const notes = marks.map(({ own, pitch }) => (like ? { ...own, pitch } : own));
  return {
    voices: [{ notes, tone: "soft", pan: 0 }],
    quartersPerMinute: like
      ? like.tune.quartersPerMinute / layer.stretch
      : layer.tune.quartersPerMinute,
    cursorAt(time) {
      const mark = marks.findLast(({ own }) => own.time <= time) ?? marks[0]!;
      return mark.time + (time - mark.own.time) * layer.stretch;
    },
  };
}

/** Two layers in the first one's key and tempo, one to each ear. */
export const together = (first: Layer, second: Layer): Take => ({
  voices: [
    { notes: heard(first), tone: "soft", pan: -0.7 },
    { notes: heard(second), tone: "reedy", pan: 0.7 },
  ],
  quartersPerMinute: first.tune.quartersPerMinute,
});
