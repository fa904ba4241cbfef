import fc from "fast-check";
import { expect, it } from "vitest";
import { nameOf } from "../../web/app/files.ts";
import { received } from "../../web/app/placing.ts";
import { changed, edit, newWork, redo, step, swap, undo } from "../../web/app/sheet.ts";
import { ALL_TASKS, TASKS } from "../../web/app/tasks.ts";

/** A name without an ending is a folder. */
function handed(name) {
  const path = name.includes(".") ? name : `${name}/1.mid`;
  return { name, files: [{ path, file: new File([], path) }] };
}

/** Each drop is names, and perhaps "@" with the field of the box beneath them. */
function after(task, drops, served = false) {
  return drops.reduce((work, drop) => {
    const [names, field] = drop.split(" @");
    return received(work, { task: work.task, field }, names.split(" ").map(handed), served);
  }, newWork(task));
}

function held({ task, sheets }) {
  const { inputs, unplaced } = sheets[task];
  const boxes = TASKS[task].boxes.filter(({ field }) => inputs[field]);
  const filled = boxes.map(({ field }) => `${field}=${nameOf(inputs[field])}`);
  return [task, ...filled, ...unplaced.map((given) => `?${nameOf(given)}`)].join(" ");
}

it.each([
  ["audit", ["out", "train", "people"], "audit generated=out train=train human=people"],
  [
    "audit",
    ["out", "train", "people", "more"],
    "audit generated=out train=train human=people ?more",
  ],
  ["audit", ["out people train"], "audit ?out ?people ?train"],
  ["audit", ["1.mid 2.mid", "old @train", "new @train"], "audit generated=1.mid, 2.mid train=new"],
  ["dedupe", ["test", "train", "more"], "dedupe source=test against=train ?more"],
  ["dedupe", ["a.mid b.mid"], "dedupe source=a.mid, b.mid"],
  ["scan", ["all.zip new.mid"], "scan query=new.mid in=all.zip"],
  ["scan", ["all.zip new.mid @in"], "scan query=new.mid in=all.zip"],
  ["scan", ["all.zip new.mid @query"], "scan query=new.mid in=all.zip"],
  ["scan", ["new.mid", "book.abc"], "scan query=new.mid in=book.abc"],
  ["scan", ["a.mid b.mid"], "compare a=a.mid b=b.mid"],
  ["scan", ["a.mid b.mid @in"], "scan in=a.mid, b.mid"],
  ["compare", ["a.mid", "b.mid", "c.mid"], "compare a=a.mid b=b.mid ?c.mid"],
  ["compare", ["a.mid", "b.mid", "c.mid @a"], "compare a=c.mid b=b.mid"],
  ["compare", ["a.mid", "songs"], "scan query=a.mid in=songs"],
  ["find", ["songs"], "find in=songs"],
  ["find", ["songs years.csv"], "find in=songs, years.csv"],
  ["scan", ["songs", "years.csv", "years.csv @in"], "scan in=songs, years.csv"],
  ["scan", ["old.csv", "new.csv @in"], "scan in=new.csv"],
])("%s takes %j as %s", (task, drops, expected) => {
  expect(held(after(task, drops))).toBe(expected);
});

it("never takes a second song for the collection where the server has one", () => {
  expect(held(after("scan", ["a.mid", "b.mid"], true))).toBe("scan query=a.mid ?b.mid");
});

it("loses no file that is dropped on the page, in whatever order", () => {
  const drop = fc.array(fc.constantFrom(".mid", ".zip", ""), { minLength: 1, maxLength: 4 });
  const property = fc.property(
    fc.constantFrom(...ALL_TASKS),
    fc.array(drop, { maxLength: 5 }),
    fc.boolean(),
    (task, kinds, served) => {
      const drops = kinds.map((each, i) => each.map((ending, k) => `${i}-${k}${ending}`));
      const { sheets } = after(
        task,
        drops.map((names) => names.join(" ")),
        served,
      );
      const kept = Object.values(sheets)
        .flatMap(({ inputs, unplaced }) => [...Object.values(inputs), ...unplaced])
        .flatMap((given) => given.files ?? [])
        .map(({ path }) => path.split("/")[0]);
      expect(new Set(kept)).toEqual(new Set(drops.flat()));
    },
  );
  fc.assert(property, { seed: 1 });
});

it("says what a drop replaced, and undoes and redoes it", () => {
  const work = after("motifs", ["a.mid", "b.mid @source"]);
  expect(work.sheets.motifs.said).toBe("Put b.mid in “The song”, in place of a.mid.");
  expect(held(changed(work, "motifs", undo))).toBe("motifs source=a.mid");
  expect(held(changed(work, "motifs", undo, redo))).toBe("motifs source=b.mid");
});

it("undoes a step alone, and keeps what was typed since", () => {
  const inputsAfter = (work, ...changes) =>
    changed(work, work.task, ...changes).sheets[work.task].inputs;
  const typing = edit({ title: "Exhibit 4", promptBars: 4 });
  const audit = inputsAfter(after("audit", ["out", "train", "people"]), typing, undo);
  expect(audit).toMatchObject({ human: undefined, title: "Exhibit 4", promptBars: 4 });

  const example = step({ promptBars: 4, top: 7 }, "");
  const ownPrompt = [example, edit({ promptBars: 2 }), undo];
  expect(inputsAfter(newWork("audit"), ...ownPrompt)).toMatchObject({ promptBars: 2, top: 50 });
  expect(inputsAfter(newWork("audit"), ...ownPrompt, redo)).toMatchObject({
    promptBars: 2,
    top: 7,
  });

  const pair = after("compare", ["a.mid", "b.mid"]);
  const bars = (box) => (sheet) =>
    edit({ [box]: { ...sheet.inputs[box], stretch: [2, 5] } })(sheet);
  expect(inputsAfter(pair, bars("a"), undo)).toMatchObject({
    a: { stretch: [2, 5] },
    b: undefined,
  });
  expect(inputsAfter(pair, bars("b"), undo, redo).b.stretch).toEqual([2, 5]);
  expect(inputsAfter(pair, swap, bars("a"), undo).b).toMatchObject({
    files: [{ path: "b.mid" }],
    stretch: [2, 5],
  });
});
