// Chooses which of the queued visits a worker holds in memory. The others stay in the queue for a later choice.
import { batches, groupBy } from "../../ports/many.ts";
import type { Table } from "../../ports/table.ts";
import { heads } from "../../store/records/head.ts";
import { byAddress } from "../../store/schedule.ts";
import type { Queued } from "./queueing.ts";

const PAGE_SIZE = 1000;

type Task = Queued & Readonly<{ lastVisitAt: string }>;

const longestUnseenFirst = (a: Task, b: Task): number =>
  a.lastVisitAt < b.lastVisitAt ? -1 : Number(a.lastVisitAt > b.lastVisitAt);

/** Each host's visits in their order, with those to one address together as one turn. */
export function turnsByHost<T extends Queued>(tasks: readonly T[]): [host: string, turns: T[][]][] {
  return [...groupBy(tasks, ({ order }) => order.host)].map(([host, lane]) => [
    host,
    [...groupBy(lane, ({ order }) => byAddress(order)).values()],
  ]);
}

/** Keeps `most` visits: every host's first turn, then every host's second, and so on. So no host crowds out another. */
function fairShares(tasks: Task[], most: number): Task[] {
  // Longest unseen first, so that a host's budget or back-off does not always fall on the same links.
  tasks.sort(longestUnseenFirst);
  if (tasks.length <= most) return tasks;
  return turnsByHost(tasks)
    .flatMap(([, turns]) => turns.flatMap((turn, place) => turn.map((task) => ({ task, place }))))
    .sort((a, b) => a.place - b.place)
    .slice(0, most)
    .map(({ task }) => task);
}

export type Choice = Readonly<{
  /** The visits to start on, in order within each host. */
  chosen: Queued[];
  /** How many visits in the queue were not held, whether they were chosen or not. */
  waiting: number;
  lastId: string;
}>;

/**
 * Reads through the queue, with about twice `most` visits in memory. Those whose ids are in `held` count towards their
 * host's share, and are not chosen again.
 */
export async function chooseVisits(
  table: Table,
  queued: () => AsyncIterable<Queued>,
  held: ReadonlySet<string>,
  most: number,
): Promise<Choice> {
  const isNew = ({ id }: Queued): boolean => !held.has(id);
  let tasks: Task[] = [];
  let [waiting, lastId] = [0, ""];
  for await (const page of batches(queued(), Math.min(PAGE_SIZE, most))) {
    const some = page.filter(isNew);
    const found = await heads.getMany(
      table,
      some.map(({ order }) => order),
    );
    tasks.push(...page.flatMap((task) => (isNew(task) ? [] : { ...task, lastVisitAt: "" })));
    tasks.push(...some.map((task, i) => ({ ...task, lastVisitAt: found[i]?.lastVisitAt ?? "" })));
    if (tasks.length >= 2 * most) tasks = fairShares(tasks, most);
    waiting += some.length;
    lastId = page.at(-1)?.id ?? lastId;
  }
  const chosen: Queued[] = fairShares(tasks, most).filter(isNew);
  if (chosen.length > 0 && chosen.length < waiting) {
    // Other collections' visits to the chosen addresses may have been left out, and have to share their requests.
    const ids = new Set(chosen.map(({ id }) => id));
    const addresses = new Set(chosen.map(({ order }) => byAddress(order)));
    for await (const task of queued()) {
      if (task.id > lastId) break;
      if (isNew(task) && !ids.has(task.id) && addresses.has(byAddress(task.order))) chosen.push(task);
    }
  }
  return { chosen, waiting, lastId };
}
