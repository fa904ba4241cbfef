// Line charts as SVG, for loss curves and the papers' figures.

interface Curve {
  readonly name: string;
  readonly points: readonly (readonly [x: number, y: number])[];
}

export interface Chart {
  readonly title: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly curves: readonly Curve[];
}

const PANEL = { width: 480, height: 320, left: 64, right: 24, top: 36, bottom: 48 };
const LEGEND_LINE = 18;
/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

const escaped = (content: string) =>
  content.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const text = (x: number, y: number, content: string, attributes: string) =>
  `<text x="${x}" y="${y}" ${attributes}>${escaped(content)}</text>`;

/** Round ticks that cover zero and the values, and the pixel at which a value lies. */
function axis(values: readonly number[], from: number, to: number) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10, 20].find((times) => times * power * 6 >= high - low)!;
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, i) => +((first + i) * step).toPrecision(6)),
    at: (value: number) =>
      +(from + ((value / step - first) / (last - first)) * (to - from)).toFixed(1),
  };
}

function panel({ title, xLabel, yLabel, curves }: Chart): string[] {
  const [left, right] = [PANEL.left, PANEL.width - PANEL.right];
  const [top, bottom] = [PANEL.top, PANEL.height - PANEL.bottom];
  const drawn = curves.map(({ points }) => points.filter((xy) => xy.every(Number.isFinite)));
  const along = (i: 0 | 1) => drawn.flat().map((point) => point[i]);
  const [x, y] = [axis(along(0), left, right), axis(along(1), bottom, top)];
  const middle = 'text-anchor="middle"';
  return [
    text((left + right) / 2, top - 14, title, `${middle} font-weight="bold"`),
    text((left + right) / 2, bottom + 36, xLabel, middle),
    text(-(top + bottom) / 2, 18, yLabel, `${middle} transform="rotate(-90)"`),
    ...x.ticks.map((tick) => text(x.at(tick), bottom + 18, String(tick), middle)),
    ...y.ticks.flatMap((tick) => [
      `<path d="M${left} ${y.at(tick)}H${right}" stroke="#ddd"/>`,
      text(left - 8, y.at(tick) + 4, String(tick), 'text-anchor="end"'),
    ]),
    ...drawn.flatMap((points, i) => {
      const stroke = `stroke="${COLOURS[i % COLOURS.length]}" stroke-width="2" stroke-linecap="round"`;
      const line = points.map(([a, b]) => `${x.at(a)} ${y.at(b)}`).join("L");
      const legend = PANEL.height + i * LEGEND_LINE;
      return [
        // The closing "h0" leaves a dot where a curve has one point.
        line && `<path d="M${line}h0" fill="none" ${stroke}/>`,
        `<path d="M${left} ${legend}h20" ${stroke}/>`,
        text(left + 28, legend + 4, curves[i]!.name, ""),
      ];
    }),
  ];
}

/** The charts side by side. */
export function plot(charts: readonly Chart[]): string {
  const width = PANEL.width * charts.length;
  const height = PANEL.height + LEGEND_LINE * Math.max(...charts.map((c) => c.curves.length));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<title>${escaped(charts.map(({ title }) => title).join("; "))}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...charts.flatMap((chart, i) => [
      `<g transform="translate(${i * PANEL.width})">`,
      ...panel(chart),
      "</g>",
    ]),
    "</svg>\n",
  ].join("\n");
}
