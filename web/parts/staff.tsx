// Layers in staff notation, with scale degrees.
import renderAbc from "abcjs/src/api/abc_tunebook_svg.js";
import { useLayoutEffect } from "preact/hooks";
import type { Key } from "../../src/music/key.ts";
import type { Layer } from "../music/layers.ts";
import { scoreOf } from "../music/score.ts";
import { usePrinting, useWidth } from "./hooks.ts";
import { barsThatFit } from "./rolls.tsx";
import { colourOf, download, letterOf } from "./small.tsx";

/** In pixels: for the clef, key and meter, and for each note. */
const MARGIN = 110;
const NOTE_WIDTH = 19;
const SUNG_NOTE_WIDTH = 23;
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
  readonly abselem?: { readonly elemset?: readonly SVGElement[] };
}

interface StaffProps {
  readonly layers: readonly Layer[];
  readonly musicKey: Key;
  readonly caption: string;
}

function engrave(
  into: HTMLElement,
  { layers, musicKey, caption }: StaffProps,
  width: number,
  oneSvgPerLine = false,
) {
  const { abc, notes } = scoreOf(
    layers,
    layers.map((_, i) => (layers.length > 1 ? letterOf(i) : "")),
    musicKey,
    Math.min(
      ...layers.map((layer) =>
        barsThatFit(
          layer,
          width - MARGIN,
          layer.marks.some(({ syllable }) => syllable) ? SUNG_NOTE_WIDTH : NOTE_WIDTH,
        ),
      ),
    ),
  );
  const [tune] = renderAbc(into, abc, {
    staffwidth: width - 8,
    paddingleft: 0,
    paddingright: 8,
    paddingtop: 4,
    format: FONTS,
    ariaLabel: caption,
    selectTypes: false,
    oneSvgPerLine,
  });
  const drawn = tune.lines.flatMap(({ staff = [] }) => staff.flatMap(({ voices = [] }) => voices));
  for (const { startChar = 0, endChar = 0, abselem } of drawn.flat() as Drawn[]) {
    const places = Array.from({ length: endChar - startChar }, (_, i) => startChar + i);
    const note = places.map((place) => notes.get(place)).find(Boolean);
    if (!note) continue;
    const { kind, ignored } = note.mark;
    const samePitch = kind === "equal" || kind === "retimed";
    const ink = ignored || kind === "outside" ? "faint" : samePitch && colourOf(note.staff);
    for (const element of abselem?.elemset ?? []) {
      if (!ink) continue;
      element.classList.add(ink);
      element.setAttribute("color", INKS[ink]!);
    }
  }
  for (const svg of into.querySelectorAll("svg")) {
    if (!svg.hasAttribute("viewBox"))
      svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    svg.parentElement!.removeAttribute("style");
  }
  into.removeAttribute("style");
  return into.querySelector("svg")!;
}

/** The notation as a picture that stands alone, with lines of text above it that say what it is. */
export function saveNotation(props: StaffProps, heading: readonly string[]): void {
  const scratch = document.body.appendChild(document.createElement("div"));
  const svg = engrave(scratch, props, SAVED_WIDTH);
  scratch.remove();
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
  const frame = { viewBox: `-16 ${y} ${width} ${height}`, width, height, color: "black" };
  for (const [name, value] of Object.entries(frame)) svg.setAttribute(name, `${value}`);
  download("passage.svg", "image/svg+xml", new XMLSerializer().serializeToString(svg));
}

export function Staff(props: StaffProps) {
  const [ref, width] = useWidth();
  const printing = usePrinting();
  useLayoutEffect(() => {
    // A page may break between systems only if each is a picture of its own.
    engrave(ref.current!, props, width, printing);
  }, [props.layers, props.musicKey, width, printing]);
  return <div ref={ref} class="staff" />;
}
