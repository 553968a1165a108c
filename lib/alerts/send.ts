// Messages that do not wait for a sweep. The feed sends them, and the sweep does if the feed could not.
import { idFrom, newId } from "../ports/ids.ts";
import type { Letter } from "../ports/mail.ts";
import type { Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Delivery, deliveries, type Note } from "../store/records/delivery.ts";
import type { Subscription } from "../store/records/subscription.ts";
import { attempt, isDue, post } from "./outbox.ts";
import { administrator, subscriber, TOPIC } from "./recipients.ts";

/** The notify stage. A failure is recorded on the delivery, for the sweep to retry, and is not thrown. */
export async function notify(home: Home, key: Key): Promise<Delivery | undefined> {
  const row = await home.table.get(key);
  const delivery = row && deliveries.fromRow(row);
  return delivery && isDue(delivery, home.clock.nowMs()) ? attempt(home, delivery) : undefined;
}

/** Once for each letter id. */
export async function sendSoon(home: Home, { id, to, ...words }: Letter & Pick<Note, "signIn">): Promise<void> {
  const content: Note = { ...words, kind: "letter" };
  await post(home, { id: idFrom("letter", id, to), channel: "email", recipient: to, content }, "notify");
}

/** Once for each id, by the topic and by mail to the administrator. */
export async function tellOperator(
  home: Home,
  { id, subject, text }: Readonly<{ id: string; subject: string; text: string }>,
): Promise<void> {
  const content: Note = { kind: "operator", subject, text };
  for (const to of [home.topic && TOPIC, administrator(home)])
    if (to) await post(home, { ...to, id: idFrom("operator", id, to.channel), content }, "notify");
}

/** Tried at once and only once, so that the answer says whether the subscription works. */
export async function sendTest(home: Home, subscription: Subscription, collectionName: string): Promise<Delivery> {
  const content: Note = {
    kind: "test",
    subject: `A test from linkdrift (${collectionName})`,
    text: `This is a test. News of the collection “${collectionName}” will arrive in the same way.`,
  };
  const { collectionId } = subscription;
  const delivery = await post(home, { ...subscriber(subscription), id: newId(), collectionId, content });
  return (await attempt(home, delivery)) ?? delivery;
}
