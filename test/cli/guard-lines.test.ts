import { expect, test } from "vitest";
import { reprise } from "../support/cli.ts";

test("each line gets one answer, whatever ends it or lies in it", () => {
  const bar = '{"notes": [[0, 1, 60]]}';
  const input = `${bar.replace(" ", "\r")}\n${bar}\r\nno\rJSON\u2028\n${bar}`;
  const { lines } = reprise(["guard", "--avoid", "examples/new-song.mid"], { input });
  expect(lines.map((answer) => Object.keys(answer)[0])).toEqual(["copy", "copy", "error", "copy"]);
});
