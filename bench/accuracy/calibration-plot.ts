const COLOURS = ["#0072b2", "#56b4e9", "#009e73", "#d55e00", "#e69f00"];
const DECADES = 5;
const [LEFT, TOP, SIDE] = [90, 20, 360];
/** A share resting on fewer pairs than this is not drawn. */
const LEAST_PAIRS = 5;

const x = (chance: number) => (LEFT - (SIDE * Math.log10(chance)) / DECADES).toFixed(1);
const y = (share: number) => (TOP + SIDE + (SIDE * Math.log10(share)) / DECADES).toFixed(1);

/** An SVG of the stated chance against the share of unrelated pairs that reach it. */
export function calibrationPlot(curves: readonly { name: string; chances: number[] }[]): string {
  const band = [
    [1, 1],
    [1 / 3, 1],
    [1e-5, 3e-5],
    [1e-5, 1e-5],
    [3e-5, 1e-5],
    [1, 1 / 3],
  ] as const;
  const axes = Array.from({ length: DECADES + 1 }, (_, decade) => {
    const [at, label] = [10 ** -decade, (10 ** decade).toLocaleString("en")];
    return `<path d="M${x(at)} ${TOP}v${SIDE}M${LEFT} ${y(at)}h${SIDE}" stroke="#ccc"/>
<text x="${x(at)}" y="${TOP + SIDE + 18}" text-anchor="middle">${label}</text>
<text x="${LEFT - 8}" y="${y(at)}" dy="4" text-anchor="end">${label}</text>`;
  });
  const lines = curves.map(({ name, chances }, k) => {
    const points = Array.from({ length: 4 * DECADES + 1 }, (_, step) => 10 ** (-step / 4)).flatMap(
      (stated) => {
        const reached = chances.filter((chance) => chance <= stated).length;
        return reached < LEAST_PAIRS ? [] : `${x(stated)},${y(reached / chances.length)}`;
      },
    );
    return `<polyline points="${points.join(" ")}" fill="none" stroke="${COLOURS[k]}" stroke-width="2"/>
<path d="M${LEFT + SIDE + 20} ${TOP + 10 + 22 * k}h20" stroke="${COLOURS[k]}" stroke-width="3"/>
<text x="${LEFT + SIDE + 46}" y="${TOP + 14 + 22 * k}">${name}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 430" font-family="sans-serif" font-size="12">
<title>Stated chance against measured chance</title>
<rect width="680" height="430" fill="white"/>
<polygon points="${band.map(([stated, share]) => `${x(stated)},${y(share)}`).join(" ")}" fill="#eee"/>
${[...axes, ...lines].join("\n")}
<text x="${LEFT + SIDE + 20}" y="${TOP + 24 + 22 * curves.length}">Grey: within a factor of 3</text>
<text x="${LEFT + SIDE / 2}" y="${TOP + SIDE + 40}" text-anchor="middle">Stated: 1 in …</text>
<text transform="translate(18 ${TOP + SIDE / 2}) rotate(-90)" text-anchor="middle">Measured: 1 in …</text>
</svg>
`;
}
