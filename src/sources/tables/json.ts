// JSON Lines, and JSON documents of any size.
import { InputError } from "../../base/errors.ts";
import { textOf } from "../../formats/bytes.ts";
import { isJsonLines } from "../../formats/containers.ts";
import { PlainJson, parseJson } from "../../formats/json.ts";
import { checkLimit } from "../../formats/limits.ts";
import type { Content } from "../containers/content.ts";
import { flatten } from "./cells.ts";
import type { Needs, Row } from "./table.ts";
import { textIn } from "./text.ts";

async function* linesIn(content: Content): AsyncGenerator<[line: string, isEnded: boolean]> {
  let begun = "";
  for await (const text of textIn(content)) {
    const lines = text.split(/[\r\n]/);
    lines[0] = begun + lines[0];
    begun = lines.pop()!;
    checkLimit("rowBytes", begun.length);
    for (const line of lines) yield [line, true];
  }
  yield [begun, false];
}

/** A broken line costs only its own row. */
async function* lineRows(content: Content, needs: Needs): AsyncGenerator<Row> {
  let number = 0;
  for await (const [line, isEnded] of linesIn(content)) {
    if (!line.trim() || !needs.rows(++number, number)) continue;
    let row: Row;
    try {
      row = { number, cells: flatten(parseJson(line)) };
    } catch (error) {
      if (!isEnded && error instanceof SyntaxError) throw new Error(`row ${number} has no end`);
      const fault =
        error instanceof InputError ? error.message : "the line is not JSON, or is cut off";
      row = { number, cells: {}, fault };
    }
    yield row;
  }
}

/** Texts by their ids, as in `{"1": "X:1\n…", "2": …}`, of which some may be missing. */
function isMapOfTexts(values: unknown[]): boolean {
  const given = values.filter((value) => value !== null);
  return (
    given.length > 2 && given.every((value) => typeof value === "string" && value.includes("\n"))
  );
}

/**
 * The rows of a list are its items. Those of an object are the items of its lists, the objects in
 * it, and at last itself with what is left. Each is taken out of the document as soon as it is whole.
 */
async function* documentRows(content: Content): AsyncGenerator<Row> {
  const { JSONParser } = await import("@streamparser/json");
  const parser = new JSONParser({ separator: "" });
  const isList = /^\s*\[/.test(textOf(content.head));
  const rows: Row[] = [];
  let number = 0;
  let sinceRow = 0;
  const plain = new PlainJson();
  function add(value: unknown, column?: string): void {
    const texts = !isList && typeof value === "object" ? Object.values(value ?? {}) : [];
    for (const each of isMapOfTexts(texts) ? texts : [value])
      rows.push({ number: ++number, cells: flatten(each, column), isIncidental: !isList });
    sinceRow = plain.values = 0;
  }
  parser.onValue = ({ value, key, parent, stack }) => {
    const isObject = typeof value === "object" && !Array.isArray(value);
    if (Array.isArray(parent) && stack.length === (isList ? 1 : 2)) {
      if (!isList && typeof value === "number") return;
      add(value, isList || isObject ? undefined : String(stack[1]!.key));
      parent.pop();
    } else if (!isList && isObject && stack.length < 2) {
      add(value);
      if (parent) Reflect.deleteProperty(parent, key!);
    }
  };
  try {
    for await (const text of textIn(content)) {
      sinceRow += text.length;
      checkLimit("rowBytes", sinceRow);
      checkLimit("values", plain.values);
      parser.write(plain.of(text));
      yield* rows.splice(0);
    }
    parser.write(plain.of("", true));
    if (!parser.isEnded) parser.end();
  } catch (error) {
    yield* rows;
    throw error;
  }
}

export const jsonRows = (content: Content, needs: Needs): AsyncGenerator<Row> =>
  isJsonLines(textOf(content.head), needs.name) ? lineRows(content, needs) : documentRows(content);
