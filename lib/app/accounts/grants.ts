// Changing what someone may do. Whatever they set up with a role ends when the role does.

import { folded, subscriptionsOf } from "../../alerts/subscribers.ts";
import { allCollections } from "../../store/collections.ts";
import type { Subscription } from "../../store/records/subscription.ts";
import { roleIn } from "../access.ts";
import { whoSubscribed } from "../activity.ts";
import type { Context } from "../operation.ts";
import { endSubscription } from "../subscriptions.ts";
import { revokeTokensOf } from "../tokens.ts";
import { actorIdOf, editPerson, grantOf, nameOf, type Person, people, personIdOf } from "./people.ts";

/**
 * Whether a subscription belongs to a person. It does if it goes to their address, or if they made it and it does not
 * go to someone else with a role in the collection.
 */
async function isTheirs({ home: { table } }: Context, person: Person, subscription: Subscription): Promise<boolean> {
  const { channel, target, by, collectionId } = subscription;
  if (folded(target) === person.email) return true;
  const made = by ? by.id === actorIdOf(person) : (await whoSubscribed(table, subscription)) === nameOf(person);
  if (!made) return false;
  const reader = channel === "email" && (await people.get(table, { id: personIdOf(target) }));
  return !reader || !roleIn(grantOf(reader), collectionId);
}

export async function endSubscriptionsOf(
  context: Context,
  person: Person,
  isLost: (collectionId: string) => boolean = () => true,
): Promise<void> {
  for (const collection of (await allCollections(context.home.table)).filter(({ id }) => isLost(id))) {
    for (const subscription of await subscriptionsOf(context.home, collection.id))
      if (await isTheirs(context, person, subscription))
        await endSubscription({ ...context, collection }, subscription);
  }
}

/**
 * Changes a person's roles. What they may no longer have is removed before their row is saved, so that a change which
 * is cut off can be repeated.
 */
export function regrant(
  context: Context,
  who: string,
  edit: (person: Person) => Person,
): ReturnType<typeof editPerson> {
  return editPerson(context.home, who, async (person) => {
    const edited = edit(person);
    const [had, has] = [grantOf(person), grantOf(edited)];
    // Only an installation's admin can make tokens.
    if (had.role === "admin" && has.role !== "admin") await revokeTokensOf(context.home.table, actorIdOf(person));
    await endSubscriptionsOf(context, person, (id) => roleIn(had, id) !== undefined && roleIn(has, id) === undefined);
    return edited;
  });
}
