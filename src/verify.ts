// The process that reads all of a catalogue's database. It prints a line as it begins, and then the
// number of commits, or why the system would not let it read. On damage it fails or crashes.
// With `--recount` it only opens the database, for a writer: see catalogue/writable.ts.
import assert from "node:assert";
import { writeSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { Catalogue } from "./catalogue/catalogue.ts";
import { openDatabase, recount, systemReason } from "./catalogue/database.ts";
import { SeedIndex } from "./catalogue/seed-index.ts";
import { Tables } from "./catalogue/tables.ts";

const { ENOMEM, ENOSPC, EMFILE, ENFILE, ENOLCK, EACCES, EPERM, ENODEV } = constants.errno;
/** What the machine may refuse for a sound database. */
const LIMITS = [ENOMEM, ENOSPC, EMFILE, ENFILE, ENOLCK, EACCES, EPERM, ENODEV];

const path = process.argv[2]!;
if (process.argv[3] === "--recount") {
  recount(path);
  process.exit();
}
writeSync(1, "begun\n");

function openOrSayWhy() {
  try {
    return openDatabase(path, true);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall) writeSync(1, `${tmpdir()}: ${systemReason(error)}`);
    else if (LIMITS.includes(Number(code))) writeSync(1, systemReason(error)!);
    return process.exit(1);
  }
}

const database = openOrSayWhy();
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
