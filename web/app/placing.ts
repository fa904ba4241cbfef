// Where files go. They replace something only in the box that they were aimed at.
import { isNamedAsSheet } from "../../src/formats/extensions.ts";
import { someOf } from "../../src/report/text.ts";
import type { FileField } from "../../src/server/requests.ts";
import { type Given, type Handed, isSong, merged, nameOf } from "./files.ts";
import { type Change, changed, noting, step, type Work } from "./sheet.ts";
import { type Box, boxesOf, type Inputs, songBoxesOf, TASKS, type Task } from "./tasks.ts";

const fits = (given: Given, { holds }: Box) => holds === "set" || isSong(given);

export const boxesFor = (task: Task, given: Given): Box[] =>
  TASKS[task].boxes.filter((box) => !box.more && fits(given, box));

function whereItWent(given: Given, { title }: Box, before?: Given): string {
  return `Put ${nameOf(given)} in “${title}”${before ? `, in place of ${nameOf(before)}` : ""}.`;
}

export const put =
  (given: Given, box: Box): Change =>
  (sheet) =>
    step({ [box.field]: given }, whereItWent(given, box, sheet.inputs[box.field]))(sheet);

const isSheets = ({ files }: Given) => files.every(({ path }) => isNamedAsSheet(path));

/** A sheet joins the songs that it is about, in place of an earlier one of its name. */
function joining(sheets: Given, songs: Given, { field, title }: Box): Change {
  const paths = new Set(sheets.files.map(({ path }) => path));
  const others = { ...songs, files: songs.files.filter(({ path }) => !paths.has(path)) };
  return step({ [field]: merged([others, sheets]) }, `Added ${nameOf(sheets)} to “${title}”.`);
}

/** One or two songs stand alone, where the task takes songs. All else is one set. */
function grouped(task: Task, handed: readonly Given[]): Given[] {
  const [songs, sets] = [handed.filter(isSong), handed.filter((each) => !isSong(each))];
  if (task === "audit" && sets.length) return [...sets, ...(songs.length ? [merged(songs)] : [])];
  if (songs.length > 2 || !songBoxesOf(task).length) return [merged(handed)];
  return [...songs, ...(sets.length ? [merged(sets)] : [])];
}

/** A set has no place beside one song or two, so it is searched. Two songs are compared. */
function taskFor(task: Task, all: readonly Given[]): Task {
  if (all.some((given) => !boxesFor(task, given).length)) return "scan";
  return all.length === 2 && all.every(isSong) && task !== "audit" ? "compare" : task;
}

/** Each goes to the next empty box. What finds none is asked about. */
const fill =
  (task: Task, all: readonly Given[], served: boolean, aimed?: Box): Change =>
  (sheet) => {
    // Nothing says which of several sets is the training set, and a wrong guess would clear a model.
    if (task === "audit" && all.length > 1)
      return noting({ unplaced: [...sheet.unplaced, ...all], said: "" })(sheet);
    const change: Partial<Record<FileField, Given>> = {};
    const said: string[] = [];
    const unplaced = [...sheet.unplaced];
    const isFree = (given: Given, { field, needed }: Box) =>
      field === aimed?.field ||
      (!sheet.inputs[field] &&
        !(served && needed === "served" && isSong(given) && task !== "audit"));
    for (const given of all) {
      const box = boxesFor(task, given).find((each) => !change[each.field] && isFree(given, each));
      if (box) {
        change[box.field] = given;
        said.push(whereItWent(given, box, sheet.inputs[box.field]));
      } else unplaced.push(given);
    }
    return said.length
      ? step(change, said.join(" "))({ ...sheet, unplaced })
      : { ...sheet, unplaced, said: "" };
  };

function uselessText({ name, leftOut = [] }: Handed): string {
  return leftOut.length
    ? `${name} holds only pictures or films: ${someOf(leftOut)}.`
    : `${name} is empty.`;
}

const firstSong = (task: Task, inputs: Inputs) =>
  songBoxesOf(task).map(({ field }) => inputs[field])[0];

/** The work once files have been handed to a task, or to its box `field`. */
export function received(
  work: Work,
  { task: from, field }: { task: Task; field?: string },
  handed: readonly Handed[],
  served: boolean,
): Work {
  const usable = handed.filter(({ files }) => files.length);
  const useless = handed.filter(({ files }) => !files.length).map(uselessText);
  const alsoSay: Change = (sheet) => ({
    ...sheet,
    said: [sheet.said, ...useless].join(" ").trim(),
  });
  if (!usable.length) return changed(work, from, noting({ said: "" }), alsoSay);

  const aimed = TASKS[from].boxes.find((box) => box.field === field);
  const { inputs } = work.sheets[from];
  const searched = boxesOf(from, inputs).find((box) => box.field === "in");
  const isForSearched = searched && (aimed ?? searched).field === "in";
  if (isForSearched && inputs.in && !isSheets(inputs.in) && usable.every(isSheets))
    return changed(work, from, joining(merged(usable), inputs.in, searched), alsoSay);

  const all = grouped(from, usable);
  const [song] = songBoxesOf(from);
  const isSongAndSet = song && !inputs[song.field] && isSong(all[0]!) && !all.every(isSong);
  if (aimed && (aimed.orSet || fits(merged(usable), aimed)) && (aimed.more || !isSongAndSet))
    return changed(work, from, put(merged(usable), aimed), alsoSay);

  const task = taskFor(from, all);
  if (task === from) return changed(work, task, fill(task, all, served, aimed), alsoSay);
  // A song that was given before the set goes along with it.
  const along = firstSong(from, inputs);
  const isWanted = along && !all.some(isSong) && !firstSong(task, work.sheets[task].inputs);
  const moved = changed(work, task, fill(task, isWanted ? [along, ...all] : all, served), alsoSay);
  return work.task === from ? { ...moved, task } : moved;
}
