// Turns ids into SOURCEs that lead to their works, even where the files are gone.
import { existsSync } from "node:fs";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { splitId } from "../base/work-id.ts";
import { addressOf } from "../catalogue/address.ts";
import { archiveAbove } from "../files/paths.ts";
import { namedBy, withCatalogues } from "./catalogues.ts";
import { listSources } from "./listing.ts";

const isOnDisk = (id: string) => existsSync(id) || existsSync(splitId(id).path) || archiveAbove(id);

/** The file itself, or else the address of its work in one of these catalogues. */
export async function locate(id: string, sources: readonly string[]): Promise<string> {
  const listed = listSources(sources).filter(({ catalogue }) => catalogue);
  if (!listed.length) throw new InputError(`${sources[0]}: it is not a catalogue`);
  if (isOnDisk(id)) return id;
  const holder = await withCatalogues(listed, async (catalogues) =>
    catalogues.findIndex((catalogue) => namedBy(catalogue, addressOf("", id)).length),
  );
  if (holder >= 0) return addressOf(listed[holder]!.id, id);
  throw new InputError(`${id}: there is no such file, nor such a work in ${sources.join(", ")}`);
}

/** The address of each work of these SOURCEs whose file is gone. */
export function addressesOf(
  ids: readonly string[],
  sources: readonly string[],
  { column, pipes }: RunOptions,
) {
  const listed = listSources(sources, { column, pipes }).filter(({ catalogue }) => catalogue);
  return withCatalogues(listed, async (catalogues) => {
    const addresses = new Map<string, string>();
    for (const id of listed.length ? ids : []) {
      const holder = isOnDisk(id) ? -1 : catalogues.findIndex((catalogue) => catalogue.withId(id));
      if (holder >= 0) addresses.set(id, addressOf(listed[holder]!.file, id));
    }
    return addresses;
  });
}
