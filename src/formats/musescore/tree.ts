// MuseScore's XML, a small tree at a time: the order of an element's children differs by version.

import { checkLimit } from "../limits.ts";
import { type Listener, readElements } from "../musicxml/elements.ts";

export class Element {
  readonly name: string;
  readonly children: Element[] = [];
  attributes: Readonly<Record<string, string | undefined>> = {};
  text = "";

  constructor(name: string) {
    this.name = name;
  }

  child(name: string): Element | undefined {
    return this.children.find((child) => child.name === name);
  }

  all(name: string): Element[] {
    return this.children.filter((child) => child.name === name);
  }

  textOf(name: string): string {
    return this.child(name)?.text.trim() ?? "";
  }

  /** NaN where it has no such child. */
  numberOf(name: string): number {
    return Number.parseFloat(this.textOf(name));
  }
}

const WITH_ATTRIBUTES = new Set(
  "Staff StaffType Measure metaTag Tuplet Spanner Volta Ottava endSpanner program string".split(
    " ",
  ),
);

/** Type styles and symbols within a text, which would cut it in pieces. */
const MARKUP = /<sym>[^<>]*<\/sym>|<\/?(?:[bius]|su[bp]|font)(?:\s[^<>]*)?\/?>/g;

/**
 * Gives each child of the score and of its staves, with the staff's id. The linked parts, which
 * are scores within the score, are left out.
 */
export function readTrees(xml: string, take: (element: Element, staff?: string) => void): void {
  const open: Element[] = [];
  let depth = 0;
  let size = 0;
  let staff: string | undefined;
  let skipsFrom = Infinity;
  const listener: Listener = {
    open(name, attributes) {
      if (++depth >= skipsFrom || depth < 3) return;
      if (depth === 3 && name === "Score") skipsFrom = depth;
      else if (depth === 3 && name === "Staff") staff = attributes().id ?? "";
      else {
        const element = new Element(name);
        if (WITH_ATTRIBUTES.has(name)) element.attributes = attributes();
        size = open.length ? size + 1 : 0;
        checkLimit("notes", size);
        open.at(-1)?.children.push(element);
        open.push(element);
      }
    },
    close(_name, _parent, text) {
      const element = open.pop();
      if (element && !element.children.length) element.text = text;
      if (element && !open.length) take(element, staff);
      if (depth-- === 3) [staff, skipsFrom] = [undefined, Infinity];
    },
  };
  readElements(xml.replace(MARKUP, "").replaceAll("<br/>", " "), listener, "MuseScore");
}
