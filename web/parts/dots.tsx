// One figure of several sets, each a dot with its interval.
import type { Estimate } from "../../src/originality/estimate.ts";
import { useWidth } from "./hooks.ts";

interface Props {
  readonly title: string;
  readonly note: string;
  readonly rows: readonly { name: string; figure?: Estimate }[];
  readonly format: (value: number) => string;
  /** A line across all the rows, and its name. */
  readonly mark?: readonly [value: number, name: string];
}

const [ROW, TOP, BOTTOM, RIGHT, LETTER] = [20, 18, 22, 20, 6];
const STEPS = [0.01, 0.02, 0.05, 0.1, 0.25];

export function Dots({ title, note, rows, format, mark }: Props) {
  const [ref, width] = useWidth();
  const largest = Math.max(...rows.map(({ figure }) => figure?.interval[1] ?? 0), mark?.[0] ?? 0);
  const step = STEPS.find((each) => largest / each <= 4)!;
  const ticks = Array.from({ length: Math.ceil(largest / step || 1) + 1 }, (_, i) => i * step);
  // Sets' names tend to differ at their ends.
  const letters = Math.floor((0.5 * width) / LETTER);
  const label = (name: string) => (name.length > letters ? `…${name.slice(1 - letters)}` : name);
  const left = 12 + LETTER * Math.max(...rows.map(({ name }) => label(name).length));
  const x = (value: number) => left + ((width - left - RIGHT) * value) / ticks.at(-1)!;
  const y = (row: number) => TOP + ROW * (row + 0.5);
  const bottom = TOP + ROW * rows.length;
  const said = rows.map(({ name, figure }) => `${name}, ${figure ? format(figure.value) : "none"}`);
  return (
    <figure>
      <figcaption>
        <h3>{title}</h3>
        <p class="quiet">{note}</p>
      </figcaption>
      <div ref={ref}>
        <svg
          class="chart"
          viewBox={`0 0 ${width} ${bottom + BOTTOM}`}
          role="img"
          aria-label={`${said.join("; ")}.`}
        >
          {ticks.map((tick) => (
            <g key={tick}>
              <path class="rule" d={`M${x(tick)} ${TOP}V${bottom}`} />
              <text x={x(tick)} y={bottom + 15}>
                {format(tick)}
              </text>
            </g>
          ))}
          {mark && (
            <>
              <path class="mark" d={`M${x(mark[0])} ${TOP - 4}V${bottom}`} />
              <text x={x(mark[0])} y={TOP - 8}>
                {mark[1]}
              </text>
            </>
          )}
          {rows.map(({ name, figure }, i) => (
            <g key={i}>
              <title>{said[i]}</title>
              <text class="tick" x={left - 10} y={y(i) + 4}>
                {label(name)}
              </text>
              {figure && (
                <g class="dot">
                  <path d={`M${x(figure.interval[0])} ${y(i)}H${x(figure.interval[1])}`} />
                  <circle cx={x(figure.value)} cy={y(i)} r={3.5} />
                </g>
              )}
            </g>
          ))}
        </svg>
      </div>
    </figure>
  );
}
