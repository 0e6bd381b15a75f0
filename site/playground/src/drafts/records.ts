// Each draft is a value of its own in the browser's storage, so that no tab writes over another's.
import { charactersOf, isQuery, type Query } from "../editor/draft";
import { readStored, storedNames, writeStored } from "../stored";
import { deleteLong, readLong, writeLong } from "./long-drafts";

/** A draft's id is the name under which it is stored. The first release had one draft, named "draft". */
const ID = /^draft(\.|$)/;
const MOST_SHORT_CHARACTERS = 200_000;
const GIST_CHARACTERS = 500;

export interface DraftRecord extends Query {
  id: string;
  /** When it was written, in milliseconds since 1970. */
  at: number;
  /** False for a sample's example or a saved query, as it was opened. */
  typedIn: boolean;
  /** Set for an edit of a shared link's script. */
  ofLink?: boolean;
  /** Set if `script` is only the start of the draft. */
  long?: boolean;
}

export function newDraftId(): string {
  return `draft.${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;
}

/** Those that were typed come first, and then the latest. */
export function listDrafts(): DraftRecord[] {
  return storedNames()
    .filter((name) => ID.test(name))
    .flatMap((id) => findDraft(id) ?? [])
    .sort((a, b) => Number(b.typedIn) - Number(a.typedIn) || b.at - a.at);
}

export function findDraft(id: string): DraftRecord | undefined {
  const stored = readStored<Query>(id, isQuery);
  return stored && { at: 0, typedIn: true, ...stored, id };
}

export async function readDraft(record: DraftRecord): Promise<Query> {
  const query = record.long ? await readLong(record.id) : record;
  if (!query) throw new Error("the browser no longer has the text of that draft");
  return { script: query.script, parameters: query.parameters ?? {} };
}

/** Tells whether the browser took it. It does so at once for a short draft, which a closing page can thus keep. */
export function writeDraft({ id, ...record }: DraftRecord): boolean | Promise<boolean> {
  const wasLong = findDraft(id)?.long;
  const { script, parameters = {} } = record;
  if (charactersOf(record) <= MOST_SHORT_CHARACTERS && writeStored(id, record)) {
    if (wasLong) deleteLong(id).catch(() => {});
    return true;
  }
  const gist = { ...record, script: script.slice(0, GIST_CHARACTERS), parameters: {}, long: true };
  return writeLong(id, { script, parameters }).then(
    () => writeStored(id, gist),
    () => false,
  );
}

export function deleteDraft(id: string): void {
  if (findDraft(id)?.long) deleteLong(id).catch(() => {});
  writeStored(id, undefined);
}
