// A song's melody, over which bars are chosen by dragging or by number.
import { useState } from "preact/hooks";
import type { BarRange } from "../../src/music/excerpt.ts";
import { plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { barNumberAt, barsOf, extent, lastBar, soundingBars, type Tune } from "../music/tune.ts";
import { usePlayer, usePosition, useWidth } from "../parts/hooks.ts";
import { colourOf, PlayButton } from "../parts/small.tsx";
import { Box, RULER, STRIP_HEIGHT, Strip, scaleOf } from "../parts/timeline.tsx";
import { Whole } from "./whole.tsx";

interface Props {
  readonly song: number;
  readonly tune: Tune;
  readonly bars?: BarRange;
  readonly onChange: (bars?: BarRange) => void;
}

/** A listen to the melody is kept to this many notes. */
const MOST_HEARD = 400;

export function BarPicker({ song, tune, bars, onChange }: Props) {
  const [ref, width] = useWidth();
  const [dragged, setDragged] = useState<BarRange>();
  const player = usePlayer(tune);
  const position = usePosition(player.now);
  const all = soundingBars(tune);
  const [first, last] = [all[0]!.number, lastBar(tune)];
  const x = scaleOf(tune, width);
  const within = (bar: number) => Math.min(Math.max(bar, first), last);
  const ordered = ([a, b]: BarRange): BarRange => [within(Math.min(a, b)), within(Math.max(a, b))];
  const barUnder = ({ clientX }: PointerEvent) => {
    const { from, to } = extent(all);
    const share = (clientX - ref.current!.getBoundingClientRect().left) / width;
    return barNumberAt(tune, from + share * (to - from));
  };
  const [from, to] = ordered(dragged ?? bars ?? [first, last]);
  const layer = plainLayer(tune, barsOf(tune, from, to));
  return (
    <div ref={ref}>
      <svg
        class={`timeline picker ${colourOf(song)}`}
        viewBox={`0 0 ${width} ${STRIP_HEIGHT + RULER}`}
        role="img"
        aria-label="The melody. Drag over bars to check only those."
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragged([barUnder(event), barUnder(event)]);
        }}
        onPointerMove={(event) => dragged && setDragged([dragged[0], barUnder(event)])}
        onPointerCancel={() => setDragged(undefined)}
        onPointerUp={(event) => {
          if (dragged) onChange(ordered([dragged[0], barUnder(event)]));
          setDragged(undefined);
        }}
      >
        <Strip tune={tune} x={x}>
          {(dragged ?? bars) && <Box span={extent(layer.bars)} x={x} class="span chosen" />}
        </Strip>
        {position !== undefined && <path class="cursor" d={`M${x(position)} 0v${STRIP_HEIGHT}`} />}
      </svg>
      <div class="controls">
        <Whole
          label="From bar"
          least={first}
          most={last}
          value={from}
          onChange={(bar) => onChange([bar, Math.max(bar, to)])}
        />
        <Whole
          label="to bar"
          least={first}
          most={last}
          value={to}
          onChange={(bar) => onChange([Math.min(bar, from), bar])}
        />
        <PlayButton
          player={player}
          name="melody"
          take={alone({ ...layer, marks: layer.marks.slice(0, MOST_HEARD) })}
        />
        {bars ? (
          <button type="button" class="link-button" onClick={() => onChange(undefined)}>
            Check all bars
          </button>
        ) : (
          <span class="quiet">Drag over bars to check only those.</span>
        )}
      </div>
    </div>
  );
}
