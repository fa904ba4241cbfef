// The process that reads all of a catalogue's database. It prints the number of commits if the
// database is sound, and otherwise fails or crashes.
import assert from "node:assert";
import { Catalogue } from "./catalogue/catalogue.ts";
import { SeedIndex } from "./catalogue/seed-index.ts";
import { openDatabase, Tables } from "./catalogue/tables.ts";

const path = process.argv[2]!;
const database = openDatabase(path, true);
const tables = new Tables(path, database, database.useReadTransaction());
const { contents, segments } = new Catalogue(tables);

const counts: Record<string, number> = { b: 0, f: 0, l: 0, s: 0 };
let previous = Buffer.from([0]);
for (const { key } of tables.range({ start: previous })) {
  assert(previous.compare(key) < 0 && database.doesExist(key));
  previous = Buffer.from(key);
  const table = String.fromCharCode(key[0]!);
  if (table in counts) counts[table]!++;
}
const { works, files, commits } = contents;
const buckets = segments.reduce((sum, { bits }) => sum + 2 ** bits, 0);
assert.deepEqual(counts, { b: buckets, f: files, l: works, s: works });
assert.equal(new SeedIndex(segments).works, works);
console.log(commits);
