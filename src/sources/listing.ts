// Turns SOURCEs (files, folders, archives, lists) into the entries that hold their works, without reading music.

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitId } from "../base/work-id.ts";
import { isCatalogue, marksCatalogue } from "../catalogue/folder.ts";
import { naming, reasonFor } from "../files/disk-errors.ts";
import { archiveAbove, isFile, isList, pathsIn } from "../files/paths.ts";
import { pipedFrom } from "../files/pipes.ts";
import type { Member } from "../formats/archive.ts";
import { isNamedAsMusic } from "../formats/extensions.ts";
import { byName, membersOf } from "./bytes.ts";
import type { Entry } from "./entry.ts";

const BEATS_FILE = "beat_midi.txt";

/** What operating systems and version control leave among music, and the draft of a killed `writeWhole`. */
const CLUTTER = /^(\._.*|\..*\.\d+\.part|__MACOSX|\.git|\.DS_Store)$/;

const below = (folder: string, name: string) =>
  folder.endsWith("/") || folder.endsWith(sep) ? folder + name : folder + sep + name;

export interface ListOptions extends RunOptions {
  /** The real paths of files to leave out, since another worker's shard holds them. */
  readonly without?: readonly string[];
}

/** Every file of the SOURCEs once, in a fixed order. Throws if one is missing or empty. */
export function listSources(sources: readonly string[], options: ListOptions = {}): Entry[] {
  if (!sources.length) throw new InputError("no file or folder was given");
  const listing = new Listing(options);
  for (const source of sources) listing.addSource(source);
  const { without } = options;
  for (const file of without ?? []) listing.entries.delete(file);
  return [...listing.entries.values()].map((entry) =>
    entry.catalogue ? { ...entry, without } : entry,
  );
}

/** The entries of those files that are still there. A path may lead into an archive. */
export function listRemaining(paths: readonly string[]): Map<string, Entry> {
  const listing = new Listing({});
  listing.addEach(paths.filter((path) => isFile(path) || archiveAbove(path)));
  return listing.entries;
}

class Listing {
  readonly entries = new Map<string, Entry>();
  /** The real paths of the folders entered, which ends loops of links. */
  readonly #entered = new Set<string>();
  readonly #archives = new Map<string, Map<string, Member>>();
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
    const archive = existsSync(id) ? undefined : archiveAbove(id);
    const inside = id.slice((archive?.length ?? 0) + 1);
    if (archive && this.#addArchive(archive, realpathSync.native(archive), inside, pieces)) return;
    const piped = pipedFrom(id, this.#options);
    if (piped) {
      this.#add({ id, file: id, source: this.#source, named: true, piped, pieces });
      return;
    }
    const file = realpathSync.native(id);
    if (statSync(file).isDirectory()) {
      if (isCatalogue(file))
        this.#add({ id, file, source: this.#source, named: true, catalogue: true });
      else this.#addFolder(id, file);
      return;
    }
    if (this.#addArchive(id, file)) return;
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
      if (CLUTTER.test(child.name) || child.name === BEATS_FILE) continue;
      const childId = below(id, child.name);
      this.#orSkip(childId, () => this.#addChild(childId, below(real, child.name), child, beats));
    }
  }

  #addChild(id: string, path: string, child: Dirent, beats: string | undefined): void {
    const linked = child.isSymbolicLink();
    const file = linked ? realpathSync.native(path) : path;
    const kind = linked ? statSync(file) : child;
    // A file is opened to see whether it is an archive, unless it is named as music.
    if (kind.isDirectory()) this.#addFolder(id, file);
    else if (kind.isFile() && (isNamedAsMusic(id) || !this.#addArchive(id, file))) {
      const beside = linked ? (beatsIn(dirname(file)) ?? beats) : beats;
      this.#add({ id, file, source: this.#source, named: false, beats: beside });
    }
  }

  /** Adds an archive's members, or only the file or folder `inside` it. False for any other file. */
  #addArchive(id: string, archive: string, inside = "", pieces?: number[]): boolean {
    const members = this.#archives.get(archive) ?? membersOf(archive);
    if (!members) return false;
    this.#archives.set(archive, members);
    const named = members.has(inside);
    const folder = inside.replace(/(?<=[^/])$/, "/");
    const names = named ? [inside] : [...members.keys()].filter((name) => name.startsWith(folder));
    if (inside && !names.length) throw new InputError("the archive holds no such file");
    for (const name of names) {
      if (name.split("/").some((part) => CLUTTER.test(part) || part === BEATS_FILE)) continue;
      const zipped = {
        archive,
        member: members.get(name)!,
        beats: members.get(name.replace(/[^/]*$/, BEATS_FILE)),
      };
      this.#add({
        id: `${id}/${name}`,
        file: `${archive}/${name}`,
        source: this.#source,
        named,
        pieces,
        zipped,
      });
    }
    return true;
  }

  #add(entry: Entry): void {
    this.#found++;
    const earlier = this.entries.get(entry.file);
    if (!earlier) {
      this.entries.set(entry.file, entry);
      return;
    }
    earlier.named ||= entry.named;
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
