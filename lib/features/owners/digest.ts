// Counts what is left on an owner's worklist, and writes to them when there is something new on it.
import { post } from "../../alerts/outbox.ts";
import { nextDigestMs } from "../../alerts/sweep.ts";
import { masked } from "../../page/credentials.ts";
import { DAY_MS, iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import { emailOf, isUnsubscribed } from "./directory.ts";
import { letterOf } from "./letter.tsx";
import {
  changeOwner,
  type DigestSetting,
  digestSettings,
  type OwnerRecord,
  ownerRecords,
  taskRecords,
} from "./records.ts";
import { tokenOf } from "./tokens.ts";
import { readWorklist, type Task } from "./worklist.ts";

/** A list with nothing new on it is sent again only after this long. */
const REMIND_AFTER_MS = 28 * DAY_MS;
/** Gmail hides whatever comes after about 100 KB, and the way to unsubscribe comes last. */
const MOST_LISTED = { tasks: 50, chars: 30_000 };

type Standing = Readonly<{ tasks: number; pages: number; news: number; first: Task[]; firstNews: Task[] }>;

/** An owner who has a new address, or whose link has been ended, has yet to be told anything. */
const toldAtOf = ({ toldAt, toldWith }: OwnerRecord, token = ""): string | undefined =>
  toldWith === idFrom(token) ? toldAt : undefined;

/** Goes through the whole worklist, and takes off it what no longer needs mending. */
async function review(home: Home, owner: OwnerRecord, toldAt = ""): Promise<Standing> {
  const standing = { tasks: 0, pages: 0, news: 0, first: [] as Task[], firstNews: [] as Task[] };
  let pageId: string | undefined;
  for await (const some of readWorklist(home, owner)) {
    await home.table.deleteMany(some.flatMap(({ record, task }) => (task ? [] : taskRecords.key(record))));
    for (const { record, task } of some) {
      if (!task) continue;
      if (task.pageId !== pageId) standing.pages++;
      pageId = task.pageId;
      if (++standing.tasks <= MOST_LISTED.tasks) standing.first.push(task);
      if (record.listedAt > toldAt && ++standing.news <= MOST_LISTED.tasks) standing.firstNews.push(task);
    }
  }
  return standing;
}

function thatFit(tasks: readonly Task[]): Task[] {
  let chars = 0;
  return tasks.filter(({ newUrl, archivedUrl, editUrl, citingUrl }) => {
    chars += [newUrl, archivedUrl, editUrl ?? citingUrl].join().length;
    return chars <= MOST_LISTED.chars;
  });
}

async function writeIfDue(
  home: Home,
  collection: Collection,
  owner: OwnerRecord,
  standing: Standing,
  setting: DigestSetting,
): Promise<boolean> {
  const { table, clock, settings } = home;
  const { collectionId, id, name } = owner;
  const token = tokenOf(setting, owner);
  const [recipient, toldAt] = [emailOf(owner), toldAtOf(owner, token)];
  if (standing.tasks === 0 || !name || !recipient || isUnsubscribed(owner) || collection.paused) return false;
  if (toldAt) {
    const toldMs = Date.parse(toldAt);
    const dueMs = standing.news > 0 ? nextDigestMs(setting.cadence, toldMs) : toldMs + REMIND_AFTER_MS;
    if (clock.nowMs() < dueMs) return false;
  }
  const content = letterOf({
    ...standing,
    collection: collection.name,
    owner: name,
    // Making an address inert could hide its credential from the masking that the outbox does.
    listed: masked(thatFit(standing.news > 0 ? standing.firstNews : standing.first)),
    worklistUrl: settings.publicUrl && `${settings.publicUrl}/worklist/${token}`,
  });
  // The id follows from the digest before, so a job that dies between these two writes posts this one only once.
  const deliveryId = idFrom("worklist", token, owner.toldAt ?? "");
  await post(home, { id: deliveryId, collectionId, channel: "email", recipient, content }, "notify");
  await changeOwner(table, { collectionId, id, toldAt: iso(clock.nowMs()), toldWith: idFrom(token) });
  return true;
}

/** Answers with whether a digest was posted. */
export async function tendOwner(home: Home, collection: Collection, id: string): Promise<boolean> {
  const owner = await ownerRecords.get(home.table, { collectionId: collection.id, id });
  if (!owner) return false;
  const setting = await digestSettings.get(home.table, { collectionId: collection.id });
  const standing = await review(home, owner, toldAtOf(owner, setting && tokenOf(setting, owner)));
  const { tasks, pages } = standing;
  if (owner.tasks !== tasks || owner.pages !== pages)
    await changeOwner(home.table, { collectionId: collection.id, id, tasks, pages });
  return setting !== undefined && writeIfDue(home, collection, owner, standing, setting);
}
