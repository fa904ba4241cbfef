// Piano rolls, one above the other on one time line, wrapped into systems as a score is.
import { useEffect, useRef } from "preact/hooks";
import { EARLY } from "../../src/music/grid.ts";
import { type Key, spell, transposed } from "../../src/music/key.ts";
import { bars as barsText } from "../../src/report/words.ts";
import { type Layer, type Mark, runsOf } from "../music/layers.ts";
import { type Bar, extent, startsIn } from "../music/tune.ts";
import type { Playing } from "../sound.ts";
import { usePosition, useWidth } from "./hooks.ts";
import { colourOf, letterOf } from "./small.tsx";

export interface RollsProps {
  readonly layers: readonly Layer[];
  /** Notes are named in this key. Without one they are not named, as chords leave no room. */
  readonly musicKey?: Key;
  /** Name each layer's notes as its own song has them. */
  readonly ownNames?: boolean;
  /** The songs' numbers, where they are not 0, 1, 2 and so on. */
  readonly songs?: readonly number[];
  readonly playing?: Playing;
}

/** In pixels. */
const GUTTER = 26;
export const NOTE_HEIGHT = 8;
const SEMITONE = 5;
const TALLEST = 160;
const HEADROOM = 40;
const LANE_GAP = 8;
export const NAME_WIDTH = 15;
const WIDEST_QUARTER = 130;

/** How many bars fit in a width, so that most notes have room for a name. */
function barsThatFit(layer: Layer, pixels: number, perNote: number): number {
  const gaps = layer.marks
    .slice(1)
    .map((mark, i) => mark.time - layer.marks[i]!.time)
    .filter((gap) => gap > 0.1)
    .sort((a, b) => a - b);
  const short = Math.min(Math.max(gaps[gaps.length >> 2] ?? 1, 0.25), 0.75);
  const { from, to } = extent(layer.bars);
  return Math.max(1, Math.floor((pixels * short * layer.bars.length) / perNote / (to - from)));
}

export function Cursor(props: {
  playing?: Playing;
  from: number;
  to: number;
  x(t: number): number;
}) {
  const position = usePosition(props.playing);
  const here = position !== undefined && position >= props.from && position < props.to;
  const line = useRef<SVGLineElement>(null);
  useEffect(() => line.current?.scrollIntoView({ block: "nearest", behavior: "smooth" }), [here]);
  const x = here ? props.x(position) : 0;
  return here ? <line ref={line} class="cursor" x1={x} x2={x} y1={0} y2="100%" /> : null;
}

/** Equal notes are solid, and the others striped, hollow or dotted. */
export function NoteShape(props: { mark: Partial<Mark>; x: number; y: number; width: number }) {
  const { mark, x, y, width } = props;
  const stripes = Array.from({ length: Math.max(1, Math.floor(width / 4) - 1) }, (_, i) => {
    return `M${x + 4 * i} ${y + NOTE_HEIGHT}l${Math.min(6, width)} ${-NOTE_HEIGHT}`;
  });
  return (
    <g class={`note ${mark.kind}${mark.ignored ? " ignored" : ""}`}>
      <rect x={x} y={y} width={width} height={NOTE_HEIGHT} rx={2} />
      {mark.kind === "retimed" && <path d={stripes.join("")} />}
    </g>
  );
}

const Telling = ({ x, y }: { x: number; y: number }) => (
  <path class="telling" d={`M${x} ${y}h8l-4 6z`} />
);

function beatsIn({ from, to, own }: Layer["bars"][number], compound: boolean): number[] {
  const beats = Math.round((own.to - own.from) / (compound ? 1.5 : 1));
  return Array.from({ length: beats - 1 }, (_, i) => from + ((to - from) * (i + 1)) / beats);
}

function lanesOf(layers: readonly Layer[], bars: readonly Bar[], headroom: number) {
  const { from, to } = extent(bars);
  let top = 0;
  return layers.map((layer) => {
    // A note that is held over the end of a system is drawn in both.
    const marks = layer.marks.filter(
      ({ time, length }) => time + length > from + EARLY && time < to - EARLY,
    );
    const pitches = marks.map(({ pitch }) => pitch);
    const highest = Math.max(...pitches);
    const range = marks.length ? highest - Math.min(...pitches) : 0;
    const semitone = Math.min(SEMITONE, TALLEST / range);
    const height = headroom + range * semitone + NOTE_HEIGHT + 8;
    const ceiling = top + headroom;
    const lane = {
      layer,
      marks,
      top,
      height,
      y: (at: number) => ceiling + (highest - at) * semitone,
    };
    top += height + LANE_GAP;
    return lane;
  });
}

function System(props: RollsProps & { bars: readonly Bar[]; scale: number; width: number }) {
  const { layers, musicKey, ownNames, songs, playing, bars, scale, width } = props;
  const { from, to } = extent(bars);
  const x = (time: number) => GUTTER + (Math.min(Math.max(time, from), to) - from) * scale;
  const lanes = lanesOf(layers, bars, musicKey ? HEADROOM : HEADROOM / 2);
  const [first, second] = lanes;
  const nameOf = (layer: Layer, mark: Mark, key: Key) =>
    ownNames ? spell(mark.own.pitch, transposed(key, -layer.semitones)) : spell(mark.pitch, key);
  const crowded = (mark: Mark, before?: Mark) =>
    before &&
    x(mark.time) - x(before.time) < 0.6 * NAME_WIDTH &&
    Math.abs(mark.pitch - before.pitch) < 3;
  const where = barsText({ fromBar: bars[0]!.number, toBar: bars.at(-1)!.number });
  const height = lanes.at(-1)!.top + lanes.at(-1)!.height;
  return (
    <svg
      class="roll"
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={`Piano roll of ${where}`}
    >
      {lanes.map(({ layer, top, height }, i) => (
        <g key={top} class={colourOf(songs?.[i] ?? i)}>
          <rect class="lane" x={GUTTER} y={top} width={x(to) - GUTTER} height={height} />
          <text class="letter" x={9} y={top + height / 2 + 5}>
            {lanes.length > 1 && letterOf(songs?.[i] ?? i)}
          </text>
          {layer.bars
            .filter((bar) => bar.to > from + 0.3 && bar.from < to - 0.3)
            .map((bar) => (
              <g key={bar.number}>
                <path
                  class="beat"
                  d={beatsIn(bar, layer.tune.compound)
                    .filter((time) => time > from && time < to)
                    .map((time) => `M${x(time)} ${top + 16}v${height - 16}`)
                    .join("")}
                />
                {bar.from > from - 0.3 && (
                  <path class="barline" d={`M${x(bar.from)} ${top}v${height}`} />
                )}
                {x(bar.to) - x(bar.from) > 40 && (
                  <text class="bar-number" x={x(bar.from) + 4} y={top + 12}>
                    {bar.number ? `bar ${bar.number}` : "pickup"}
                  </text>
                )}
              </g>
            ))}
        </g>
      ))}
      {!second?.layer.unlinked &&
        second?.marks.map(
          ({ partner, time, pitch, kind }) =>
            partner &&
            [time, partner.time].every((at) => startsIn({ time: at }, { from, to })) && (
              <path
                key={time}
                class={`link ${kind}`}
                d={`M${x(partner.time) + 2} ${first!.y(partner.pitch) + NOTE_HEIGHT}L${x(time) + 2} ${second.y(pitch)}`}
              />
            ),
        )}
      {lanes.map(({ layer, marks, top, y }, i) => (
        <g key={top} class={colourOf(songs?.[i] ?? i)}>
          {marks.map((mark, k) => {
            const left = x(mark.time) + 1;
            const across = Math.max(x(mark.time + mark.length) - left - 1, 4);
            return (
              <g key={`${mark.time} ${mark.pitch}`}>
                <NoteShape mark={mark} x={left} y={y(mark.pitch)} width={across} />
                {musicKey && !crowded(mark, marks[k - 1]) && (
                  <text class={`note-name ${mark.kind}`} x={left} y={y(mark.pitch) - 3}>
                    {nameOf(layer, mark, musicKey).name}
                  </text>
                )}
                {mark.telling && startsIn(mark, { from, to }) && (
                  <Telling x={left} y={y(mark.pitch) - 22} />
                )}
              </g>
            );
          })}
        </g>
      ))}
      <Cursor playing={playing} from={from} to={to} x={x} />
    </svg>
  );
}

export function Rolls(props: RollsProps) {
  const [ref, width] = useWidth();
  const top = props.layers[0]!;
  const room = width - GUTTER - NAME_WIDTH;
  const systems = runsOf(top.bars, barsThatFit(top, room, props.musicKey ? NAME_WIDTH : 9));
  const longest = Math.max(...systems.map((bars) => extent(bars).to - extent(bars).from));
  return (
    <div ref={ref} class="rolls">
      {systems.map((bars) => (
        <System
          key={bars[0]!.number}
          {...props}
          bars={bars}
          width={width}
          scale={Math.min(room / longest, WIDEST_QUARTER)}
        />
      ))}
    </div>
  );
}

export function Legend({ entries }: { entries: readonly (readonly [Partial<Mark>, string])[] }) {
  return (
    <ul class="legend">
      {entries.map(([mark, meaning]) => (
        <li key={meaning}>
          <svg width={24} height={10} aria-hidden="true">
            {mark.telling ? (
              <Telling x={8} y={2} />
            ) : (
              <NoteShape mark={mark} x={1} y={1} width={22} />
            )}
          </svg>
          {meaning}
        </li>
      ))}
    </ul>
  );
}
