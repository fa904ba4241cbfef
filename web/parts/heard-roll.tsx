// What is heard in a recording, under the other work's notes, wrapped into systems as a score is.

import { type Key, spell } from "../../src/music/key.ts";
import { FRAMES_PER_SECOND, LOWEST_PITCH, MAP_PITCHES } from "../../src/music/recording.ts";
import type { HeardFrames, HeardPassage, ShownRecording } from "../../src/report/html/heard.ts";
import { clock } from "../../src/report/words.ts";
import type { Playing } from "../sound.ts";
import { useWidth } from "./hooks.ts";
import { Cursor, NAME_WIDTH, NOTE_HEIGHT, NoteShape } from "./rolls.tsx";
import { colourOf } from "./small.tsx";

interface Props {
  readonly recording: ShownRecording;
  readonly heard: HeardPassage;
  /** In seconds. */
  readonly from: number;
  readonly to: number;
  /** The other work's, in which its notes are named. */
  readonly musicKey: Key;
  readonly playing?: Playing;
}

/** In pixels. */
const SEMITONE = 8;
const RULER = 16;
const LEAST_SECOND = 70;
const WIDEST_SECOND = 200;
/** Semitones of room above and below the notes. */
const ROOM = 4;

interface Scales {
  x(seconds: number): number;
  y(pitch: number): number;
  readonly low: number;
  readonly high: number;
  /** The frames in view. */
  readonly frames: readonly number[];
}

function curveOf({ first, cents }: HeardFrames, { x, y, low, high, frames }: Scales): string {
  let before = 0;
  return frames
    .map((frame) => {
      const pitch = (cents[frame - first] ?? 0) / 100;
      const command = Math.abs(pitch - before) < 3 ? "L" : "M";
      before = pitch >= low && pitch <= high ? pitch : 0;
      return before
        ? `${command}${x((frame + 0.5) / FRAMES_PER_SECOND).toFixed(1)} ${y(pitch).toFixed(1)}`
        : "";
    })
    .join("");
}

/** Strokes along the pitches of a mix that are at least so strong. */
function shadeOf(
  { first, map }: HeardFrames,
  tuning: number,
  least: number,
  scales: Scales,
): string {
  const { x, y, low, high, frames } = scales;
  let path = "";
  for (let row = 0; row < MAP_PITCHES; row++) {
    const pitch = LOWEST_PITCH + row + tuning;
    if (pitch < low + 0.5 || pitch > high - 0.5) continue;
    const sounds = (i: number) => Number(map[(frames[i]! - first) * MAP_PITCHES + row]) >= least;
    for (const [i, frame] of frames.entries()) {
      if (sounds(i) && !sounds(i - 1))
        path += `M${x(frame / FRAMES_PER_SECOND).toFixed(1)} ${y(pitch).toFixed(1)}`;
      if (sounds(i) && !sounds(i + 1)) path += `H${x((frame + 1) / FRAMES_PER_SECOND).toFixed(1)}`;
    }
  }
  return path;
}

function System(props: Props & { scale: number; width: number }) {
  const { recording, heard, from, to, musicKey, playing, scale, width } = props;
  const notes = heard.notes.filter(({ time, length }) => time + length > from && time < to);
  const pitches = (notes.length ? notes : heard.notes).map(
    ({ own }) => own.pitch + heard.semitones,
  );
  const [low, high] = [Math.min(...pitches) - ROOM, Math.max(...pitches) + ROOM];
  const x = (time: number) => (Math.min(Math.max(time, from), to) - from) * scale;
  const y = (pitch: number) => RULER + (high - pitch) * SEMITONE;
  const first = Math.floor(from * FRAMES_PER_SECOND);
  const frames = Array.from(
    { length: Math.ceil(to * FRAMES_PER_SECOND) - first },
    (_, i) => first + i,
  );
  const scales = { x, y, low, high, frames };
  const seconds = Array.from(
    { length: Math.ceil(to) - Math.ceil(from) },
    (_, i) => Math.ceil(from) + i,
  );
  const sound = heard.along === "query" ? 0 : 1;
  return (
    <svg
      class="roll"
      viewBox={`0 0 ${width} ${y(low)}`}
      role="img"
      aria-label={`The pitch heard from ${clock(from)} to ${clock(to)}, under the other work’s notes`}
    >
      <rect class="lane" width={x(to)} height={y(low)} />
      {seconds.map((second) => (
        <g key={second}>
          <path class="beat" d={`M${x(second)} 0V${y(low)}`} />
          {x(second) < x(to) - 28 && (
            <text class="bar-number" x={x(second) + 4} y={12}>
              {clock(second)}
            </text>
          )}
        </g>
      ))}
      <g class={colourOf(sound)}>
        {recording.texture === "mix" &&
          [1, 2, 3].map((least) => (
            <path
              key={least}
              class="heard-map"
              d={recording.frames
                .map((each) => shadeOf(each, recording.tuning, least, scales))
                .join("")}
            />
          ))}
      </g>
      <g class={`laid ${colourOf(1 - sound)}`}>
        {notes.map(({ time, length, own, kind }) => {
          const [left, top] = [x(time) + 1, y(own.pitch + heard.semitones) - NOTE_HEIGHT / 2];
          const across = Math.max(x(time + length) - left - 1, 3);
          return (
            <g key={time}>
              <NoteShape mark={{ kind }} x={left} y={top} width={across} />
              {across > 9 && left + NAME_WIDTH < width && (
                <text class="note-name" x={left} y={top - 4}>
                  {spell(own.pitch, musicKey).name}
                </text>
              )}
            </g>
          );
        })}
      </g>
      <path
        class={`heard-pitch ${colourOf(sound)}`}
        d={recording.frames.map((each) => curveOf(each, scales)).join("")}
      />
      <Cursor playing={playing} from={from} to={to} x={x} />
    </svg>
  );
}

export function HeardRoll(props: Props) {
  const [ref, width] = useWidth();
  const { from, to } = props;
  const systems = Math.ceil(((to - from) * LEAST_SECOND) / width);
  const each = (to - from) / systems;
  return (
    <div ref={ref} class="rolls">
      {Array.from({ length: systems }, (_, i) => (
        <System
          key={i}
          {...props}
          from={from + i * each}
          to={from + (i + 1) * each}
          width={width}
          scale={Math.min(width / each, WIDEST_SECOND)}
        />
      ))}
    </div>
  );
}
