// Turns SOURCEs (files, folders, archives, tables, lists) into the entries that hold their works, without reading music.

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitId, stepsTo } from "../base/work-id.ts";
import { splitAddress } from "../catalogue/address.ts";
import { isCatalogue, marksCatalogue } from "../catalogue/folder.ts";
import { naming, reasonFor } from "../files/disk-errors.ts";
import { archiveAbove, isFile, isList, pathsIn } from "../files/paths.ts";
import { pipedFrom } from "../files/pipes.ts";
import type { Member } from "../formats/archive.ts";
import { HEAD_BYTES } from "../formats/bytes.ts";
import { containerOf } from "../formats/containers.ts";
import { isNamedAsData, isNamedAsMusic, isNamedAsText } from "../formats/extensions.ts";
import { byName, headOf, membersOf } from "./bytes.ts";
import { BEATS_FILE, isClutter } from "./clutter.ts";
import type { Entry } from "./entry.ts";

const NO_MEMBER = "the archive holds no such file";

const below = (folder: string, name: string) =>
  folder.endsWith("/") || folder.endsWith(sep) ? folder + name : folder + sep + name;

export interface ListOptions extends RunOptions {
  /** The real paths of files to leave out, since another worker's shard holds them. */
  readonly without?: readonly string[];
  /** What sheets say of the works in each file, by its real path. */
  readonly described?: ReadonlyMap<string, Pick<Entry, "metadata" | "container">>;
}

/** Every file of the SOURCEs once, in a fixed order. Throws if one is missing or empty. */
export function listSources(sources: readonly string[], options: ListOptions = {}): Entry[] {
  if (!sources.length) throw new InputError("no file or folder was given");
  const listing = new Listing(options);
  for (const source of sources) listing.addSource(source);
  const { without, described } = options;
  for (const [file, said] of described ?? []) Object.assign(listing.entries.get(file) ?? {}, said);
  for (const file of without ?? []) listing.entries.delete(file);
  return [...listing.entries.values()].map((entry) =>
    entry.catalogue || entry.container ? { ...entry, without } : entry,
  );
}

/** The entries of those files that are still there. A path may lead into an archive. */
export function listRemaining(paths: readonly string[]): Map<string, Entry> {
  const listing = new Listing({});
  listing.addEach(
    paths.filter((path) => isFile(splitId(path).path) || isFile(path) || archiveAbove(path)),
  );
  return listing.entries;
}

class Listing {
  readonly entries = new Map<string, Entry>();
  /** The real paths of the folders entered, which ends loops of links. */
  readonly #entered = new Set<string>();
  /** The members of each zip. A zipped document, such as an `.mxl`, has none. */
  readonly #kinds = new Map<string, Map<string, Member> | "streamed" | undefined>();
  readonly #options: RunOptions;
  #source = "";
  #found = 0;
  #passedOver?: string;

  constructor(options: RunOptions) {
    this.#options = options;
  }

  addSource(source: string): void {
    this.#source = source;
    this.#found = 0;
    this.#passedOver = undefined;
    this.#entered.clear();
    naming(source, () => {
      if (isList(source)) this.addEach(pathsIn(source.slice(1), this.#options));
      else this.#addPath(source);
      if (this.#found) return;
      if (this.#passedOver) throw new InputError(`name the catalogue itself: ${this.#passedOver}`);
      throw new InputError(
        isList(source) ? "the list names no file that exists" : "it holds no files",
      );
    });
  }

  addEach(paths: readonly string[]): void {
    for (const path of paths) this.#orSkip(path, () => this.#addPath(path));
  }

  #addPath(typed: string): void {
    const { path: id, number } = existsSync(typed) ? { path: typed } : splitId(typed);
    const pieces = number ? [number] : undefined;
    const outer = existsSync(id)
      ? undefined
      : ([splitId(id).path].find(isFile) ?? archiveAbove(id));
    if (outer && this.#addContainer(outer, realpathSync.native(outer), typed.slice(outer.length)))
      return;
    const address = existsSync(id) ? undefined : splitAddress(typed);
    if (address) {
      const { catalogue: id, name } = address;
      const file = realpathSync.native(id);
      this.#add({ id, file, source: this.#source, named: true, catalogue: true, only: [name] });
      return;
    }
    const piped = pipedFrom(id, this.#options);
    if (piped) {
      const entry = { id, file: id, source: this.#source, named: true, piped };
      if (!containerOf(piped.subarray(0, HEAD_BYTES), id)) this.#add({ ...entry, pieces });
      else this.#add({ ...entry, container: this.#containerFor(typed.slice(id.length)) });
      return;
    }
    const file = realpathSync.native(id);
    if (statSync(file).isDirectory()) {
      if (isCatalogue(file))
        this.#add({ id, file, source: this.#source, named: true, catalogue: true });
      else this.#addFolder(id, file);
      return;
    }
    if (this.#addContainer(id, file, typed.slice(id.length))) return;
    this.#add({
      id,
      file,
      source: this.#source,
      named: true,
      beats: beatsIn(dirname(file)),
      pieces,
    });
  }

  #addFolder(id: string, real: string): void {
    if (this.#entered.has(real)) return;
    this.#entered.add(real);
    const children = readdirSync(real, { withFileTypes: true }).sort(byName);
    // A catalogue is searched only where it is named, since it often lies among its own files.
    if (children.some(({ name }) => marksCatalogue(name)) && isCatalogue(real)) {
      this.#passedOver = id;
      this.#options.onNotice?.(`Passed over the catalogue ${id}, which is read only when named.`);
      return;
    }
    const beats = children.some(({ name }) => name === BEATS_FILE) ? beatsIn(real) : undefined;
    for (const child of children) {
      if (isClutter(child.name)) continue;
      const childId = below(id, child.name);
      this.#orSkip(childId, () => this.#addChild(childId, below(real, child.name), child, beats));
    }
  }

  #addChild(id: string, path: string, child: Dirent, beats: string | undefined): void {
    const linked = child.isSymbolicLink();
    const file = linked ? realpathSync.native(path) : path;
    const kind = linked ? statSync(file) : child;
    // A file is opened to see whether it is a container, unless it is named as music.
    if (kind.isDirectory()) this.#addFolder(id, file);
    else if (kind.isFile() && (isNamedAsMusic(id) || !this.#addContainer(id, file, "", false))) {
      const beside = linked ? (beatsIn(dirname(file)) ?? beats) : beats;
      this.#add({ id, file, source: this.#source, named: false, beats: beside });
    }
  }

  #containerFor(end: string): Entry["container"] {
    return { only: end ? [end] : undefined, columns: this.#options.column };
  }

  /** Adds an archive or a table, or what the `end` of an id names in it. False for any other file. */
  #addContainer(id: string, file: string, end: string, named = true): boolean {
    if (!this.#kinds.has(file)) {
      const kind = containerOf(headOf(file), id);
      if (!kind) return false;
      try {
        this.#kinds.set(file, kind === "zip" ? membersOf(file) : "streamed");
      } catch (error) {
        this.#add({ id, file, source: this.#source, named, fault: reasonFor(error) });
        return true;
      }
    }
    const members = this.#kinds.get(file);
    if (!members) return false;
    const inside = end.replaceAll(sep, "/");
    if (members !== "streamed") this.#addZipped(id, file, members, inside.replace(/^\//, ""));
    else
      this.#add({ id, file, source: this.#source, named, container: this.#containerFor(inside) });
    return true;
  }

  /** A zip lists its members, so each is an entry at once, and any thread can unpack it. */
  #addZipped(id: string, archive: string, members: Map<string, Member>, inside: string): void {
    const add = (name: string, named: boolean, end = "") => {
      if (name.split("/").some(isClutter)) return;
      const beats = members.get(name.replace(/[^/]*$/, BEATS_FILE));
      const { number } = splitId(name + end);
      const mayHoldMany = isNamedAsData(name) || isNamedAsText(name);
      if (!mayHoldMany && !/^(#\d+)?$/.test(end)) throw new InputError(NO_MEMBER);
      this.#add({
        id: `${id}/${name}`,
        file: `${archive}/${name}`,
        source: this.#source,
        named,
        member: name,
        zipped: { archive, member: members.get(name)!, beats },
        ...(mayHoldMany
          ? { container: this.#containerFor(end) }
          : { pieces: end && number ? [number] : undefined }),
      });
    };
    const name = stepsTo(inside).findLast((step) => members.has(step));
    if (name !== undefined) {
      add(name, true, inside.slice(name.length));
      return;
    }
    const folder = inside.replace(/(?<=[^/])$/, "/");
    const names = [...members.keys()].filter((each) => each.startsWith(folder));
    if (inside && !names.length) throw new InputError(NO_MEMBER);
    for (const each of names) add(each, false);
  }

  #add(entry: Entry): void {
    this.#found++;
    const earlier = this.entries.get(entry.file);
    if (!earlier) {
      this.entries.set(entry.file, entry);
      return;
    }
    earlier.named ||= entry.named;
    if (entry.container?.only) earlier.container?.only?.push(...entry.container.only);
    else if (earlier.container) earlier.container.only = undefined;
    if (entry.only) earlier.only?.push(...entry.only);
    else if (earlier.only) earlier.only = undefined;
    if (entry.pieces) earlier.pieces?.push(...entry.pieces);
    else earlier.pieces = undefined;
  }

  #orSkip(work: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      const reason = reasonFor(error);
      this.#options.onSkip?.({ work, reason });
    }
  }
}

const beatsIn = (folder: string) => [join(folder, BEATS_FILE)].find(isFile);
