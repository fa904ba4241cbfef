import { type Attributes, decode, Parser } from "saxen";
import { InputError } from "../../base/errors.ts";

/** Is told of each element as it streams past, so that a large score is never held as a tree. */
export interface Listener {
  open(name: string, attributes: Attributes): void;
  /** `text` is that of an element without children. */
  close(name: string, parent: string, text: string): void;
}

export class DamagedXmlError extends InputError {}

/** MusicXML's deepest element has 8 around it. */
const DEEPEST = 64;
/** More than any name or number needs. */
const LONGEST_TEXT = 2000;

export function readElements(xml: string, listener: Listener, format = "MusicXML"): void {
  const parser = new Parser();
  const path: string[] = [];
  let text = "";
  let isLeaf = false;
  const damaged = (cause: string) =>
    new DamagedXmlError(`it is a damaged ${format} file: ${cause}`);
  parser
    .on("openTag", (name, attributes) => {
      if (path.push(name) > DEEPEST) throw damaged(`<${path.at(-2)}> is never closed`);
      text = "";
      isLeaf = true;
      listener.open(name, attributes);
    })
    .on("text", (more) => {
      if (isLeaf && text.length < LONGEST_TEXT) text += decode(more.slice(0, LONGEST_TEXT));
    })
    .on("cdata", (more) => {
      if (text.length < LONGEST_TEXT) text += more;
    })
    .on("closeTag", (name) => {
      path.pop();
      listener.close(name, path[path.length - 1] ?? "", text);
      text = "";
      isLeaf = false;
      if (!path.length) parser.stop();
    })
    .on("error", ({ message }, place) => {
      throw /^(unclosed|unexpected end)/.test(message)
        ? new InputError(`it is a ${format} file that is cut off before its end`)
        : damaged(`${message} on line ${place().line + 1}`);
    })
    .parse(xml);
}
