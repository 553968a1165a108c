// Reading a worklist.
import { z } from "zod";
import { line, problem, time } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { keyAfter, pageInput, pageOf, slice } from "../../../app/paging.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Ports } from "../../../ports/ports.ts";
import type { Paged } from "../../../ports/table.ts";
import { LINK_LIMITS } from "../../../store/links.ts";
import { NO_OWNER, type OwnerRecord, ownerIdOf, ownerRecords } from "../records.ts";
import { readWorklist, type Task } from "../worklist.ts";
import { ownerView, ownerViewOf } from "./owners.ts";

/** No place is longer, and the table refuses a key that is much longer. */
const MOST_PLACE_CHARS = 200;

const optional = z.string().optional();

const taskView = z
  .object({
    resourceId: z.string(),
    owner: optional,
    pageId: z.string().describe("The same for all the tasks of one page or record."),
    citedBy: optional,
    citingUrl: optional,
    recordId: optional,
    source: optional,
    editUrl: optional,
    citedAs: z.string(),
    text: optional,
    sentence: optional,
    problem: problem.optional().describe("Absent if the link has only been given a new address."),
    since: time.optional(),
    newUrl: optional.describe("What the page should cite. Absent until a curator has accepted a replacement."),
    archivedUrl: optional,
  })
  .meta({ id: "Task" });

export async function requireOwner({ home, collection }: InCollection, nameOrId: string): Promise<OwnerRecord> {
  const ids = [ownerIdOf(nameOrId), ...(/^[\da-f]{24}$/.test(nameOrId) ? [nameOrId] : [])];
  const found = await ownerRecords.getMany(
    home.table,
    ids.map((id) => ({ collectionId: collection.id, id })),
  );
  const owner = found.find(Boolean);
  if (!owner) throw new RefusalError("not-found", `"${collection.name}" has no owner "${nameOrId}".`);
  return owner;
}

export async function pageOfTasks(
  ports: Ports,
  owner: OwnerRecord,
  { limit, cursor }: Readonly<{ limit: number; cursor?: string }>,
): Promise<Paged<Task>> {
  const found: Readonly<{ place: string; task: Task }>[] = [];
  for await (const some of readWorklist(ports, owner, keyAfter(cursor)?.slice(0, MOST_PLACE_CHARS) || undefined)) {
    found.push(...some.flatMap(({ record, task }) => (task ? { place: record.place, task } : [])));
    if (found.length > limit) break;
  }
  const page = slice(found, ({ place }) => place, { limit });
  return { ...page, items: page.items.map(({ task }) => task) };
}

export const getWorklist = onCollection({
  method: "GET",
  path: "/collections/{id}/worklist",
  summary: "List what one owner has to mend, page by page",
  needs: "curator",
  input: {
    owner: line(LINK_LIMITS.ownerChars)
      .optional()
      .describe("A name or an id. Without it, what has no owner is listed."),
    ...pageInput,
  },
  output: pageOf(taskView).extend({ owner: ownerView.optional() }),
  async run(context, { owner: asked, ...page }) {
    const owner = asked === undefined ? undefined : await requireOwner(context, asked);
    const tasks = await pageOfTasks(context.home, owner ?? { collectionId: context.collection.id, id: NO_OWNER }, page);
    return { ...tasks, owner: owner && ownerViewOf(owner) };
  },
});
