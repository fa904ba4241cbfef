import { encode } from "fast-png";
import type { Grid } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { IMAGE, litPixels } from "./image.ts";
import { coveringWindows, scaleBars, WINDOW_BARS } from "./windows.ts";

/** A melody's windows as the paper draws them: white notes on black, high pitches at the top. */
export function* windowPictures(melody: Notes, grid: Grid) {
  for (const { bar, notes } of coveringWindows(scaleBars(melody, grid))) {
    const data = new Uint8Array(IMAGE.height * IMAGE.width);
    for (const pixel of litPixels(notes)) data[pixel] = 255;
    const png = encode({ ...IMAGE, data, channels: 1 });
    yield { fromBar: Math.max(bar, 0), toBar: bar + WINDOW_BARS - 1, png };
  }
}
