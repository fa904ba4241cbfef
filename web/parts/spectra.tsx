// Two recordings' spectra, the source's moved to the query's pitch and time, with the peaks that both have.
import { useId } from "preact/hooks";
import { LOWEST_HERTZ, SEMITONES } from "../../src/music/peaks.ts";
import { type Clip, MOST_SOUND, secondsOf } from "../../src/report/html/heard.ts";
import type { ShownPassage } from "../../src/report/html/model.ts";
import { clock } from "../../src/report/words.ts";
import type { Playing } from "../sound.ts";
import { useWidth } from "./hooks.ts";
import { Cursor } from "./rolls.tsx";
import { colourOf, letterOf } from "./small.tsx";

/** In pixels. */
const [SEMITONE, RULER, LEAST_SECOND] = [3, 16, 44];
const HEIGHT = RULER + SEMITONES * SEMITONE;
const MARKED_HERTZ = [250, 500, 1000, 2000, 4000];
/** Seconds before and after the passage. */
const MARGIN = 0.2;

interface Props {
  readonly passage: ShownPassage;
  readonly clips: readonly (Clip | undefined)[];
  /** Its positions are the query's seconds. */
  readonly playing?: Playing;
}

/** The query's seconds to one of the source's. */
export const stretchOf = ({ query, source }: ShownPassage): number =>
  (query.toSeconds - query.fromSeconds) / (source.toSeconds - source.fromSeconds);

function Spectrum({
  passage,
  clips,
  playing,
  song,
  width,
}: Props & { song: number; width: number }) {
  const { query, source, semitones, sharedPeaks = [] } = passage;
  const [mask, clip] = [useId(), clips[song]];
  const inQuery = (time: number) =>
    query.fromSeconds + stretchOf(passage) * (time - source.fromSeconds);
  const from = query.fromSeconds - MARGIN;
  const to = inQuery(Math.min(source.toSeconds, source.fromSeconds + MOST_SOUND.drawn)) + MARGIN;
  const x = (time: number) => ((time - from) * width) / (to - from);
  const y = (pitch: number) => HEIGHT - pitch * SEMITONE;
  const ownX = (time: number) => x(song ? inQuery(time) : time);
  const start = Math.ceil([query, source][song]!.fromSeconds);
  const step = Math.ceil(LEAST_SECOND / (ownX(1) - ownX(0)));
  const seconds = Array.from({ length: 2 * MOST_SOUND.drawn }, (_, i) => start + step * i);
  return (
    <svg
      class={`roll spectrum ${colourOf(song)}`}
      viewBox={`0 0 ${width} ${HEIGHT}`}
      role="img"
      aria-label={`The spectrum of ${letterOf(song)}, with a ring at each of ${sharedPeaks.length} shared peaks`}
    >
      <rect class="lane" width={width} height={HEIGHT} />
      {clip?.spectrum && (
        <mask id={mask}>
          <image
            href={`data:image/png;base64,${clip.spectrum}`}
            preserveAspectRatio="none"
            x={ownX(clip.from)}
            y={y(SEMITONES + song * semitones)}
            width={ownX(clip.from + secondsOf(clip)) - ownX(clip.from)}
            height={SEMITONES * SEMITONE}
          />
        </mask>
      )}
      {clip?.spectrum && (
        <rect class="levels" mask={`url(#${mask})`} y={RULER} width={width} height={HEIGHT} />
      )}
      {seconds.flatMap((second) =>
        ownX(second) < width - LEAST_SECOND ? (
          <g key={second}>
            <path class="barline" d={`M${ownX(second)} 0V${RULER}`} />
            <text class="bar-number" x={ownX(second) + 4} y={12}>
              {letterOf(song)} {clock(second)}
            </text>
          </g>
        ) : (
          []
        ),
      )}
      {sharedPeaks.map(([time, pitch]) => (
        <circle key={`${time} ${pitch}`} cx={x(inQuery(time))} cy={y(pitch + semitones)} r={3.5} />
      ))}
      {MARKED_HERTZ.map((hertz) => (
        <text
          key={hertz}
          class="bar-number hertz"
          x={3}
          y={y(12 * Math.log2(hertz / LOWEST_HERTZ)) + 4}
        >
          {hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000} kHz`}
        </text>
      ))}
      <Cursor playing={playing} from={from} to={to} x={x} />
    </svg>
  );
}

export function Spectra(props: Props) {
  const [ref, width] = useWidth();
  return (
    <div ref={ref} class="rolls">
      <Spectrum {...props} song={0} width={width} />
      <Spectrum {...props} song={1} width={width} />
    </div>
  );
}
