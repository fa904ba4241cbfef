// Whole songs as strips, each with the outline of its melody.
import type { ComponentChildren } from "preact";
import type { Span } from "../../src/match/explain/passage.ts";
import type { ShownHit, ShownQuery } from "../../src/report/html/model.ts";
import { clock } from "../../src/report/words.ts";
import { barsOf, extent, soundingBars, type Tune, unpack } from "../music/tune.ts";
import { useWidth } from "./hooks.ts";

export const STRIP_HEIGHT = 44;
/** The room for bar numbers beside a strip. */
export const RULER = 16;
const JOIN_HEIGHT = 56;
const NUMBER_SPACING = 44;
const DIGIT_WIDTH = 7;

export type Scale = (time: number) => number;
type Stretch = Pick<Span, "from" | "to">;

export function scaleOf(tune: Tune, width: number): Scale {
  const { from, to } = extent(soundingBars(tune));
  return (time) => (width * (Math.min(Math.max(time, from), to) - from)) / (to - from);
}

export const Box = (props: { span: Stretch; x: Scale; class: string }) => (
  <rect
    class={props.class}
    x={props.x(props.span.from)}
    width={Math.max(props.x(props.span.to) - props.x(props.span.from), 2)}
    height={STRIP_HEIGHT}
  />
);

interface StripProps {
  readonly tune: Tune;
  readonly x: Scale;
  readonly numbersAbove?: boolean;
  /** Drawn behind the melody. */
  readonly children?: ComponentChildren;
}

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300];

/** As many bar numbers as fit or, for a recording, times. */
function ticksOf(tune: Tune, width: number): { label: string | number; from: number }[] {
  if (tune.recording) {
    const { seconds } = tune.recording;
    const every = TICK_SECONDS.find((each) => each * width >= NUMBER_SPACING * seconds) ?? 600;
    return Array.from({ length: Math.ceil(seconds / every) }, (_, i) => ({
      label: clock(i * every),
      from: i * every,
    }));
  }
  const bars = soundingBars(tune);
  const every = 2 ** Math.max(0, Math.ceil(Math.log2((NUMBER_SPACING * bars.length) / width)));
  return bars
    .filter(({ number }) => number && (number - 1) % every === 0)
    .map(({ number, from }) => ({ label: number === 1 ? "bar 1" : number, from }));
}

export function Strip({ tune, x, numbersAbove, children }: StripProps) {
  const width = x(Infinity);
  const melody = tune.lines[0]!;
  const low = melody.reduce((least, { pitch }) => Math.min(least, pitch), 127);
  const high = melody.reduce((most, { pitch }) => Math.max(most, pitch), low + 12);
  const outline = melody.map(({ time, length, pitch }) => {
    const y = 6 + ((STRIP_HEIGHT - 12) * (high - pitch)) / (high - low);
    const across = Math.max(x(time + length) - x(time) - 0.5, 1);
    return `M${x(time).toFixed(1)} ${y.toFixed(1)}h${across.toFixed(1)}`;
  });
  return (
    <>
      <rect class="lane" width={width} height={STRIP_HEIGHT} />
      {children}
      <path class="outline" d={outline.join("")} />
      {ticksOf(tune, width)
        .filter(({ from, label }) => x(from) + DIGIT_WIDTH * `${label} `.length < width)
        .map(({ label, from }) => (
          <g
            key={label}
            transform={`translate(${x(from) + 0.5} ${numbersAbove ? -RULER : STRIP_HEIGHT})`}
          >
            <path class="barline" d={`M0 ${numbersAbove ? 4 : 0}v12`} />
            <text class="bar-number" x={3} y={12}>
              {label}
            </text>
          </g>
        ))}
    </>
  );
}

/** What was ignored in a query, or lay outside the bars that were asked for. */
export function uncounted({ tune, ignored, bars, stretch }: ShownQuery): Stretch[] {
  if (!bars && !stretch) return [...ignored];
  const { from, to } = stretch ?? extent(barsOf(unpack(tune), ...bars!));
  const outside = [
    { from: -Infinity, to: from },
    { from: to, to: Infinity },
  ];
  return [...ignored, ...outside];
}

export const Boxes = (props: { spans: readonly Stretch[]; x: Scale; class: string }) => (
  <>
    {props.spans
      .filter(({ from, to }) => props.x(to) > props.x(from))
      .map((span, i) => (
        <Box key={i} span={span} x={props.x} class={props.class} />
      ))}
  </>
);

interface TimelineProps {
  readonly query: ShownQuery;
  readonly hit: ShownHit;
  readonly chosen?: number;
  readonly onChoose: (passage: number) => void;
}

/** Two songs, with their shared passages joined. */
export function Timeline({ query, hit, chosen, onChoose }: TimelineProps) {
  const [ref, width] = useWidth();
  const [ours, theirs] = [unpack(query.tune), unpack(hit.tune)];
  const [a, b] = [scaleOf(ours, width), scaleOf(theirs, width)];
  const [top, bottom] = [RULER + STRIP_HEIGHT, RULER + STRIP_HEIGHT + JOIN_HEIGHT];
  const middle = (top + bottom) / 2;
  const join = (p: Stretch, q: Stretch) =>
    `M${a(p.from)} ${top}C${a(p.from)} ${middle} ${b(q.from)} ${middle} ${b(q.from)} ${bottom}H${b(q.to)}C${b(q.to)} ${middle} ${a(p.to)} ${middle} ${a(p.to)} ${top}z`;
  // The chosen passage is drawn last, and so on top.
  const passages = hit.passages
    .map((passage, i) => {
      const look = `${i === chosen ? " chosen" : ""}${passage.ignored ? " ignored" : ""}`;
      return { ...passage, i, look };
    })
    .sort((p, q) => Number(p.i === chosen) - Number(q.i === chosen) || q.i - p.i);
  const spans = (side: "query" | "source", x: Scale) =>
    passages.map(({ i, look, [side]: place }) => (
      <g key={i} data-passage={i}>
        <Boxes spans={place.repeats} x={x} class={`span repeat${look}`} />
        <Box span={place} x={x} class={`span${look}`} />
      </g>
    ));
  const height = bottom + STRIP_HEIGHT + RULER;
  return (
    <div ref={ref}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list of passages does the same by key */}
      <svg
        class="timeline"
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label="Both songs from start to end, with their shared passages joined"
        onClick={({ target }) => {
          const passage = (target as Element).closest<SVGElement>("[data-passage]");
          if (passage) onChoose(Number(passage.dataset.passage));
        }}
      >
        <g class="song-a" transform={`translate(0 ${RULER})`}>
          <Strip tune={ours} x={a} numbersAbove>
            <Boxes spans={uncounted(query)} x={a} class="uncounted" />
            {spans("query", a)}
          </Strip>
        </g>
        <g class="song-b" transform={`translate(0 ${bottom})`}>
          <Strip tune={theirs} x={b}>
            <Boxes spans={uncounted({ ...hit, ignored: [] })} x={b} class="uncounted" />
            {spans("source", b)}
          </Strip>
        </g>
        {passages.map(({ i, look, query: p, source: q }) => (
          <g key={i} data-passage={i}>
            <path class={`join${look}`} d={join(p, q)} />
            <text class="join-number" x={(a(p.from) + a(p.to)) / 2} y={top + 13}>
              {i + 1}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
