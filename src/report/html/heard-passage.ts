import { median } from "../../base/arithmetic.ts";
import type { Passage } from "../../match/explain/passage.ts";
import { frameAt } from "../../music/recording.ts";
import { clockOf } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { HeardPassage, LaidNote } from "./heard.ts";

const rounded = (value: number) => Math.round(100 * value) / 100;

export function heardPassage(query: Song, source: Song, { pairs }: Passage): HeardPassage {
  const [along, other] = isRecording(query)
    ? (["query", "source"] as const)
    : (["source", "query"] as const);
  const songs = { query, source };
  const clock = clockOf(songs[other].piece.tempos);
  const notes = pairs.map((pair): LaidNote => {
    const [[time, length], [onset, duration, pitch]] = [pair[along], pair[other]];
    return {
      time: rounded(time),
      length: rounded(length),
      own: {
        time: rounded(clock(onset)),
        length: rounded(clock(onset + duration) - clock(onset)),
        pitch,
      },
      kind: pair.equalPitch ? (pair.equalRhythm ? "equal" : "retimed") : "repitched",
    };
  });
  const whole = median(pairs.map((pair) => pair[along][2] - pair[other][2]))!;
  const { texture, tuning, cents } = songs[along].piece.recording!;
  const errors = notes
    .map(({ time, length, own }) => cents[frameAt(time + length / 2)]! / 100 - own.pitch - whole)
    .filter((error) => Math.abs(error) < 1.5);
  return {
    along,
    semitones: rounded(whole + (texture === "mix" ? tuning : (median(errors) ?? 0))),
    notes,
  };
}
