import { frameAt, MAP_PITCHES, type Recording } from "../../music/recording.ts";

/** A recording in which nothing is heard in some spans of seconds. */
export function silenced(
  recording: Recording,
  spans: readonly { from: number; to: number }[],
): Recording {
  const [cents, attacks, map] = [
    recording.cents.slice(),
    recording.attacks.slice(),
    recording.map.slice(),
  ];
  for (const span of spans) {
    const [from, to] = [frameAt(span.from), frameAt(span.to)];
    cents.fill(0, from, to);
    attacks.fill(0, from, to);
    map.fill(0, from * MAP_PITCHES, to * MAP_PITCHES);
  }
  return { ...recording, cents, attacks, map };
}
