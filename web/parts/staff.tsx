// Layers in staff notation, with scale degrees.
import renderAbc from "abcjs/src/api/abc_tunebook_svg.js";
import { useLayoutEffect } from "preact/hooks";
import type { Key } from "../../src/music/key.ts";
import type { Layer } from "../music/layers.ts";
import { type Score, scoreOf } from "../music/score.ts";
import { stavesOf } from "../music/staves.ts";
import { systemBreaks } from "../music/systems.ts";
import { usePrinting, useWidth } from "./hooks.ts";
import { colourOf, download, letterOf } from "./small.tsx";

/** In pixels: the least between two notes or syllables, and the room to the right of a system. */
const GAP = 4;
const RIGHT_MARGIN = 8;
/** On a narrower page it is reduced a little, so that most bars stay whole. */
const LEAST_WIDTH = 400;
const SAVED_WIDTH = 900;
const FONTS = {
  vocalfont: "Helvetica 10",
  annotationfont: "Helvetica 8 italic",
  voicefont: "Helvetica 12 bold",
};
/** A saved picture has no style sheet, and is meant for white paper. */
const INKS: Record<string, string> = {
  "song-a": "#1758b8",
  "song-b": "#b34700",
  "song-other": "#2c7350",
  faint: "#8b8b8b",
};

/** The part of abcjs's drawing records that its types leave out. */
interface Drawn {
  readonly startChar?: number;
  readonly endChar?: number;
  readonly abselem?: {
    readonly x: number;
    /** How far it reaches to the left of `x`, as a negative number. */
    readonly extraw: number;
    readonly elemset?: readonly SVGElement[];
  };
}

interface StaffProps {
  readonly layers: readonly Layer[];
  readonly musicKey: Key;
  readonly caption: string;
}

/** Draws a score, and gives each of its notes with what was drawn for it. */
function draw(into: HTMLElement, { abc, notes }: Score, options: Parameters<typeof renderAbc>[2]) {
  const [tune] = renderAbc(into, abc, {
    paddingleft: 0,
    paddingright: RIGHT_MARGIN,
    paddingtop: 4,
    minPadding: GAP,
    format: FONTS,
    selectTypes: false,
    ...options,
  });
  const voices = tune.lines.flatMap(({ staff = [] }) => staff.flatMap(({ voices = [] }) => voices));
  return (voices.flat() as Drawn[]).flatMap(({ startChar = 0, endChar = 0, abselem }) => {
    const places = Array.from({ length: endChar - startChar }, (_, i) => startChar + i);
    const found = places.map((place) => notes.get(place)).find(Boolean);
    return found && abselem ? { ...found, ...abselem } : [];
  });
}

/** abcjs frames the staves alone, and a label or a syllable may reach beyond them. */
function frame(svg: SVGSVGElement, width: number): void {
  const { x, width: drawn } = svg.getBBox();
  const left = Math.min(x, 0);
  const across = Math.max(x + drawn + 1, width) - left;
  const { y = 0 } = svg.viewBox.baseVal ?? {};
  svg.setAttribute("viewBox", `${left} ${y} ${across} ${svg.getAttribute("height")}`);
  svg.setAttribute("width", `${across}`);
}

/** The notation as pictures: one, or one for each system. */
function engrave({ layers, musicKey, caption }: StaffProps, width: number, oneSvgPerLine = false) {
  const staves = stavesOf(layers);
  const names = layers.map((_, i) => (layers.length > 1 ? letterOf(i) : ""));
  // Text has no size where it is hidden, as under another task, and abcjs would remember that.
  const scratch = document.body.appendChild(document.createElement("div"));
  const tight = draw(scratch, scoreOf(staves, names, musicKey), { staffwidth: 1 });
  const measured = {
    lefts: new Map(tight.map(({ note, x, extraw }) => [note, x + extraw])),
    right: scratch.querySelector("svg")!.getBBox().width,
  };
  const breaks = systemBreaks(staves, measured, width - 2 * RIGHT_MARGIN);
  const drawn = draw(scratch, scoreOf(staves, names, musicKey, breaks), {
    staffwidth: width - RIGHT_MARGIN,
    oneSvgPerLine,
  });
  for (const { note, staff, elemset = [] } of drawn) {
    const { kind, ignored } = note.mark ?? {};
    const samePitch = kind === "equal" || kind === "retimed";
    const ink = ignored || kind === "outside" ? "faint" : samePitch && colourOf(staff);
    if (!ink) continue;
    for (const element of elemset) {
      element.classList.add(ink);
      element.setAttribute("color", INKS[ink]!);
    }
  }
  const pictures = [...scratch.querySelectorAll("svg")];
  for (const svg of pictures) {
    frame(svg, width);
    svg.setAttribute("aria-label", caption);
  }
  scratch.remove();
  return pictures;
}

/** The notation as a picture that stands alone, with lines of text above it that say what it is. */
export function saveNotation(props: StaffProps, heading: readonly string[]): void {
  const svg = engrave(props, SAVED_WIDTH)[0]!;
  const add = (tag: string, attributes: Record<string, string | number>) => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries({ stroke: "none", ...attributes }))
      element.setAttribute(name, `${value}`);
    return svg.insertBefore(element, svg.firstChild);
  };
  const y = -20 * heading.length - 24;
  for (const [i, line] of heading.entries()) {
    const text = add("text", { y: y + 28 + 20 * i, "font-family": "Helvetica", "font-size": 13 });
    // XML cannot hold control characters, even escaped.
    text.textContent = line.replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  }
  const width = Number(svg.getAttribute("width")) + 32;
  const height = Number(svg.getAttribute("height")) - y;
  add("rect", { x: -16, y, width, height, fill: "white" });
  const outer = { viewBox: `-16 ${y} ${width} ${height}`, width, height, color: "black" };
  for (const [name, value] of Object.entries(outer)) svg.setAttribute(name, `${value}`);
  download("passage.svg", "image/svg+xml", new XMLSerializer().serializeToString(svg));
}

export function Staff(props: StaffProps) {
  const [ref, width] = useWidth();
  const printing = usePrinting();
  useLayoutEffect(() => {
    // A page may break between systems only if each is a picture of its own.
    ref.current!.replaceChildren(...engrave(props, Math.max(width, LEAST_WIDTH), printing));
  }, [props.layers, props.musicKey, width, printing]);
  return <div ref={ref} class="staff" />;
}
