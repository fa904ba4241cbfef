import { InputError, NotMusicError } from "../../base/errors.ts";
import {
  type ByteSource,
  inMemory,
  isDocument,
  listArchive,
  type Member,
  unpack,
} from "../archive.ts";
import { HEAD_BYTES, textOf } from "../bytes.ts";
import { foreignByText } from "../foreign.ts";

/** Besides the score, an `.mxl` may hold a file for each part; no more than these are looked at. */
const MOST_CANDIDATES = 8;

/** The score in an `.mscz`, and the style sheet beside it. The scores of its parts lie deeper. */
async function museScoreIn(source: ByteSource, members: readonly Member[]) {
  const [score, another] = members.filter(({ name }) => /^(?!\._)[^/]*\.mscx$/i.test(name));
  if (!score || (another && !isDocument(members))) return undefined;
  const style = members.find(({ name }) => name === "score_style.mss");
  return { xml: await unpack(source, score), style: style && textOf(await unpack(source, style)) };
}

/** The score in an `.mxl` or an `.mscz`. Its container is not parsed as XML, since real ones are often broken. */
export async function scoreIn(zip: Uint8Array): Promise<{ xml: Uint8Array; style?: string }> {
  const source = inMemory(zip);
  const members = listArchive(source);
  const museScore = await museScoreIn(source, members);
  if (museScore) return museScore;
  const known = foreignByText(members.map(({ name }) => name).join("\n"));
  if (known) throw new InputError(known);
  const candidates = members.filter(
    ({ name }) => /\.(music)?xml$/i.test(name) && !/(^|\/)(META-INF|__MACOSX)\//.test(name),
  );
  if (!isDocument(members) && candidates.length !== 1)
    throw new InputError("it is a zip archive, not one piece; unpack it first");
  const container = members.find(({ name }) => name === "META-INF/container.xml");
  const listing = container ? textOf(await unpack(source, container, HEAD_BYTES)) : "";
  const root = /full-path\s*=\s*(["'])(.{1,1000}?xml)\1/i.exec(listing)?.[2];
  const named = candidates.filter(({ name }) => name === root);
  for (const member of [...named, ...candidates].slice(0, MOST_CANDIDATES)) {
    const xml = await unpack(source, member);
    if (/<score-(partwise|timewise)/.test(textOf(xml.subarray(0, HEAD_BYTES)))) return { xml };
  }
  throw new NotMusicError("it is a zipped document that holds no MusicXML");
}
