// A song's melody, of which a stretch is chosen by dragging or by number: bars, or a recording's seconds.
import { useEffect, useState } from "preact/hooks";
import { plainLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import {
  barNumberAt,
  barsOf,
  extent,
  lastBar,
  soundingBars,
  startsIn,
  type Tune,
} from "../music/tune.ts";
import { type Player, usePlayer, usePosition, useWidth } from "../parts/hooks.ts";
import { colourOf, PlayButton } from "../parts/small.tsx";
import { Box, RULER, STRIP_HEIGHT, Strip, scaleOf } from "../parts/timeline.tsx";
import type { Given } from "./files.ts";
import { NumberField } from "./number.tsx";
import { decoded } from "./wav.ts";

type Stretch = NonNullable<Given["stretch"]>;

/** A listen to the melody is kept to this many notes. */
const MOST_HEARD = 400;
/** A longer recording is not decoded for listening, which takes 10 MB a minute. */
const MOST_DECODED_SECONDS = 600;

/** How a song is measured. `at` turns a time of its strip into that measure, and `span` back. */
function rulerOf(tune: Tune) {
  if (tune.recording) {
    return {
      unit: "second",
      whole: [0, Math.ceil(10 * tune.recording.seconds) / 10] as Stretch,
      step: 0.1,
      at: (time: number) => Math.round(10 * time) / 10,
      span: ([from, to]: Stretch) => ({ from, to }),
      hint: "Drag over a stretch to check only that.",
      reset: "Check all of it",
    };
  }
  return {
    unit: "bar",
    whole: [soundingBars(tune)[0]!.number, lastBar(tune)] as Stretch,
    step: 1,
    at: (time: number) => barNumberAt(tune, time),
    span: ([from, to]: Stretch) => extent(barsOf(tune, from, to)),
    hint: "Drag over bars to check only those.",
    reset: "Check all bars",
  };
}

export function stretchFault(tune: Tune, [from, to]: Stretch): string | undefined {
  const { unit, whole } = rulerOf(tune);
  const isStretch = tune.recording
    ? from < to
    : from <= to && Number.isInteger(from) && Number.isInteger(to);
  if (isStretch && from >= whole[0] && to <= whole[1]) return undefined;
  return `choose ${unit}s between ${whole[0]} and ${whole[1]}, the earlier first.`;
}

function PlaySound({
  file,
  player,
  from,
  to,
}: {
  file: File;
  player: Player;
  from: number;
  to: number;
}) {
  const [sound, setSound] = useState<AudioBuffer>();
  useEffect(() => void decoded(file).then(setSound, () => {}), []);
  if (!sound) return null;
  const rate = sound.sampleRate;
  const channels = Array.from({ length: sound.numberOfChannels }, (_, channel) =>
    sound.getChannelData(channel).subarray(from * rate, to * rate),
  );
  const take = {
    voices: [],
    samples: [{ time: from, rate, channels, pan: 0 }],
    quartersPerMinute: 60,
  };
  return channels[0]!.length ? <PlayButton player={player} name="the sound" take={take} /> : null;
}

interface Props {
  readonly song: number;
  readonly tune: Tune;
  readonly file: File;
  readonly stretch?: Stretch;
  readonly onChange: (stretch?: Stretch) => void;
}

export function StretchPicker({ song, tune, file, stretch, onChange }: Props) {
  const [ref, width] = useWidth();
  const [dragged, setDragged] = useState<Stretch>();
  const player = usePlayer(tune);
  const position = usePosition(player.now);
  const { unit, whole, step, at, span, hint, reset } = rulerOf(tune);
  const x = scaleOf(tune, width);
  const under = ({ clientX }: PointerEvent) => {
    const { from, to } = extent(soundingBars(tune));
    const share = (clientX - ref.current!.getBoundingClientRect().left) / width;
    return Math.min(Math.max(at(from + share * (to - from)), whole[0]), whole[1]);
  };
  const ordered = ([a, b]: Stretch): Stretch => [Math.min(a, b), Math.max(a, b)];
  const [from, to] = dragged ? ordered(dragged) : (stretch ?? whole);
  const isValid = !stretchFault(tune, [from, to]);
  const chosen = span(isValid ? [from, to] : whole);
  const layer = plainLayer(tune, soundingBars(tune));
  const marks = layer.marks.filter((mark) => startsIn(mark, chosen)).slice(0, MOST_HEARD);
  const limits = { least: whole[0], most: whole[1], step };
  return (
    <div ref={ref}>
      <svg
        class={`timeline picker ${colourOf(song)}`}
        viewBox={`0 0 ${width} ${STRIP_HEIGHT + RULER}`}
        role="img"
        aria-label={`The melody. ${hint}`}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragged([under(event), under(event)]);
        }}
        onPointerMove={(event) => dragged && setDragged([dragged[0], under(event)])}
        onPointerCancel={() => setDragged(undefined)}
        onPointerUp={(event) => {
          const ended = dragged && ordered([dragged[0], under(event)]);
          if (ended && !stretchFault(tune, ended)) onChange(ended);
          setDragged(undefined);
        }}
      >
        <Strip tune={tune} x={x}>
          {isValid && (dragged ?? stretch) && <Box span={chosen} x={x} class="span chosen" />}
        </Strip>
        {position !== undefined && <path class="cursor" d={`M${x(position)} 0v${STRIP_HEIGHT}`} />}
      </svg>
      <div class="controls">
        <NumberField
          label={`From ${unit}`}
          {...limits}
          value={from}
          onChange={(value) => onChange([value, to])}
        />
        <NumberField
          label={`to ${unit}`}
          {...limits}
          value={to}
          onChange={(value) => onChange([from, value])}
        />
        {tune.recording && tune.recording.seconds <= MOST_DECODED_SECONDS && (
          <PlaySound key={file} file={file} player={player} {...chosen} />
        )}
        <PlayButton player={player} name="melody" take={alone({ ...layer, marks })} />
        {stretch ? (
          <button type="button" class="link-button" onClick={() => onChange(undefined)}>
            {reset}
          </button>
        ) : (
          <span class="quiet">{hint}</span>
        )}
      </div>
    </div>
  );
}
