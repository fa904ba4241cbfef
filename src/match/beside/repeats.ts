// A passage's repeats in a whole song, where its method saw only some bars or looked for none.
import { countUpTo } from "../../base/arithmetic.ts";
import { lineAt } from "../../music/layers.ts";
import { isRecording, type Song } from "../../music/song.ts";
import { Coverage } from "../explain/coverage.ts";
import { involvesPhrase, type Place, spanIn, type WorkSpan } from "../explain/passage.ts";
import { encodeLine } from "../prepare/encode.ts";
import { overlapOf, type Times } from "./overlap.ts";

/** Two spans are one statement when they share this much of the longer. */
const ONE_STATEMENT = 0.7;

const coincide = (a: Times, b: Times) =>
  overlapOf(a, b) >= ONE_STATEMENT * Math.max(a.to - a.from, b.to - b.from);

export function spanAlone(span: WorkSpan): WorkSpan {
  const { from, to, fromBar, toBar, fromSeconds, toSeconds } = span;
  return { from, to, fromBar, toBar, ...(fromSeconds !== undefined && { fromSeconds, toSeconds }) };
}

/** `known` has the places of what the whole songs share. Their repeats hold for a place that is one of them. */
export function withRepeats(song: Song, place: Place, known: readonly Place[]): Place {
  const { line, from, to } = place;
  const statements = known
    .filter((other) => other.line === line)
    .map((other) => [spanAlone(other), ...other.repeats])
    .find((spans) => spans.some((span) => coincide(span, place)));
  const found = [...(statements ?? place.repeats)].filter((span) => !coincide(span, place));
  let { recurring } = place;
  if (!isRecording(song)) {
    const { notes, role } = lineAt(song, line);
    const range = [
      countUpTo(notes.onset, from) - 1,
      countUpTo(notes.onset, to - 1e-6) - 1,
    ] as const;
    recurring = involvesPhrase(song, line, range);
    if (!statements) {
      const encoded = encodeLine({ notes, role, parts: [] }, line, song.grid, { fold: false });
      for (const repeat of new Coverage(encoded).furtherRepeats({ line, notes: range }, [])) {
        const span = spanIn(song, notes, repeat);
        if (!found.some((other) => coincide(span, other))) found.push(span);
      }
    }
  }
  const repeats = found.sort((a, b) => a.from - b.from);
  return { ...place, repeats, recurring: recurring || repeats.length > 0 };
}
