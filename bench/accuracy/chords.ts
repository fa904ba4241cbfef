// Estimated chords against those of POP909's authors, on held-out songs.

import fitted from "../../src/music/harmony/estimate.table.json" with { type: "json" };
import { bestPath } from "../../src/music/harmony/estimate.ts";
import { type LabelledBeats, labelledBeats, NONE, OTHER, timeRight } from "../support/chords.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

const section: Section = async (data) => {
  const rows: Row[] = [];
  for (const barlines of [undefined, "withoutAnnotation"] as const) {
    const songs: LabelledBeats[] = [];
    for (const path of pop909(data).heldOut) songs.push(await labelledBeats(data, path, barlines));
    const [plain, all] = [OTHER, NONE].map(
      (above) =>
        `${(100 * timeRight(songs, ({ beats, features }) => bestPath(beats, features, fitted), above)).toFixed(1)}%`,
    );
    rows.push({
      work: `${songs.length} songs, bars ${barlines ? "found from the notes" : "annotated"}: root and major or minor right`,
      measured: `${plain} of the time in major and minor chords; ${all} of that in any chord`,
    });
  }
  return rows;
};
export default section;
