// Turns what a person typed into the things that operations take.
import type { LinkStatusView } from "../app/links.ts";
import { RefusalError } from "../ports/errors.ts";
import { EXIT } from "./command.ts";
import type { Session } from "./session.ts";

/** A collection's link, by its address or its id. */
export async function findLink(session: Session, collection: string, urlOrId: string): Promise<LinkStatusView> {
  if (/^[0-9a-f]{20}$/.test(urlOrId)) {
    const [{ id }, link] = [
      await session.call("getCollection", { id: collection }),
      await session.call("getResource", { id: urlOrId }),
    ];
    if (link.collectionId === id) return link;
  } else {
    const { items } = await session.call("listResources", { id: collection, url: urlOrId });
    const [link, another] = items;
    if (another) {
      const ids = items.map(({ id }) => id).join(", ");
      throw new RefusalError("conflict", `Several links are shown as ${another.url}. Name one by its id: ${ids}.`);
    }
    if (link) return link;
  }
  throw new RefusalError("not-found", `${urlOrId} is not in the collection "${collection}".`);
}

export const isRefusal = (error: unknown, kind: RefusalError["kind"]): boolean =>
  error instanceof RefusalError && error.kind === kind;

/** The collection's id, or undefined if there is none of that name. */
export async function findCollectionId(session: Session, name: string): Promise<string | undefined> {
  try {
    return (await session.call("getCollection", { id: name })).id;
  } catch (error) {
    if (isRefusal(error, "not-found")) return undefined;
    throw error;
  }
}

async function findOrMake(session: Session, name: string): Promise<Readonly<{ id: string; isNew?: true }>> {
  const known = await findCollectionId(session, name);
  if (known !== undefined) return { id: known };
  try {
    const { id } = await session.call("createCollection", { name });
    session.say(`Made the collection "${name}".`);
    return { id, isNew: true };
  } catch (error) {
    // Another process made it first.
    if (!isRefusal(error, "conflict")) throw error;
    return session.call("getCollection", { id: name });
  }
}

/** The collection's id. It is made if need be. */
export const ensureCollection = async (session: Session, name: string): Promise<string> =>
  (await findOrMake(session, name)).id;

/** Brings links into a collection, which is made if need be, and taken back if that fails and leaves it empty. */
export async function intoCollection(
  session: Session,
  name: string,
  bring: (id: string) => Promise<number>,
): Promise<number> {
  const { id, isNew } = await findOrMake(session, name);
  let status: number = EXIT.failed;
  try {
    status = await bring(id);
    return status;
  } finally {
    // It is refused if some links got in. Nor may any other failure here hide why the import failed.
    const job = isNew && status !== EXIT.done && (await session.call("discardCollection", { id }).catch(() => {}));
    if (job) {
      await (await import("./jobs.ts")).followJob(session, job, "links removed");
      session.say(`Removed the collection "${name}" again, since nothing was added to it.`);
    }
  }
}
