// A column chart of the model, with human music beside it.
import { useWidth } from "./hooks.ts";

interface Props {
  readonly title: string;
  readonly note: string;
  readonly axis: string;
  /** Each column's name, and what is written under it, or at its left edge if `edges`. */
  readonly columns: readonly { name: string; label?: string }[];
  /** The label of the last column's right edge, where labels mark edges. */
  readonly edges?: string;
  /** Shares from 0 to 1, one for each column. */
  readonly model: readonly (number | undefined)[];
  readonly human?: readonly (number | undefined)[];
  /** The first so many columns are shaded, under this name. */
  readonly shaded?: readonly [columns: number, name: string];
}

const [LEFT, RIGHT, TOP, BOTTOM, HEIGHT] = [42, 8, 10, 40, 230];
const STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25];

const percent = (share: number) => `${Number((100 * share).toFixed(1))}%`;

export function Columns({ title, note, axis, columns, edges, model, human, shaded }: Props) {
  const [ref, width] = useWidth();
  const series = human ? [model, human] : [model];
  const largest = Math.max(...series.flat().map((value) => value ?? 0)) || 1;
  const step = STEPS.find((each) => largest / each <= 5)!;
  const ticks = Array.from({ length: Math.ceil(largest / step) + 1 }, (_, i) => i * step);
  const slot = (width - LEFT - RIGHT) / columns.length;
  const thickness = (0.8 * slot) / series.length;
  const x = (column: number) => LEFT + column * slot;
  const y = (share: number) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share / ticks.at(-1)!);
  const said = (values: Props["model"], who: string) =>
    `${who}: ${columns.flatMap(({ name }, i) => (values[i] ? `${name}, ${percent(values[i])}` : [])).join("; ") || "none"}.`;
  return (
    <figure>
      <figcaption>
        <h3>{title}</h3>
        <p class="quiet">{note}</p>
      </figcaption>
      <div ref={ref}>
        <svg
          class="chart"
          viewBox={`0 0 ${width} ${HEIGHT}`}
          role="img"
          aria-label={`${said(model, "The model")} ${human ? said(human, "Human music") : ""}`}
        >
          {shaded && (
            <>
              <rect class="lane" x={LEFT} y={TOP} width={shaded[0] * slot} height={y(0) - TOP} />
              <text x={x(shaded[0] / 2)} y={TOP + 14}>
                {shaded[1]}
              </text>
            </>
          )}
          {ticks.map((tick) => (
            <g key={tick}>
              <path class="rule" d={`M${LEFT} ${y(tick)}H${width - RIGHT}`} />
              <text class="tick" x={LEFT - 6} y={y(tick) + 4}>
                {percent(tick)}
              </text>
            </g>
          ))}
          {series.flatMap((values, k) =>
            values.map(
              (value, i) =>
                value !== undefined && (
                  <rect
                    key={`${k} ${i}`}
                    class={k ? "human" : "model"}
                    x={x(i + 0.1) + k * thickness}
                    y={y(value)}
                    width={thickness - 1}
                    height={y(0) - y(value)}
                  >
                    <title>{`${columns[i]!.name}: ${percent(value)}`}</title>
                  </rect>
                ),
            ),
          )}
          {[...columns.map(({ label }) => label), edges].map((label, i) => (
            <text key={i} x={x(edges ? i : i + 0.5)} y={y(0) + 15}>
              {label}
            </text>
          ))}
          <text x={x(columns.length / 2)} y={HEIGHT - 5}>
            {axis}
          </text>
        </svg>
      </div>
      {human && (
        <ul class="legend">
          {["model", "human"].map((who) => (
            <li key={who}>
              <svg width={12} height={12} aria-hidden="true">
                <rect class={who} x={1} y={1} width={10} height={10} />
              </svg>
              {who === "model" ? "The model" : "Human music"}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}
