// The daily or weekly message that lists the most notable changes, for the subscribers who have asked for one.
import { html } from "hono/html";
import { attempt, post } from "../../alerts/outbox.ts";
import { subscriber } from "../../alerts/recipients.ts";
import { unsubscribeToken } from "../../alerts/unsubscribing.ts";
import { oneLine } from "../../alerts/wording/inert.ts";
import { type Action, commandWord } from "../../alerts/wording/message.ts";
import { actionText } from "../../alerts/wording/text.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import { rowExists } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { counted, grouped } from "../../stats/figures.ts";
import type { Collection } from "../../store/records/collection.ts";
import { deliveries, type Note } from "../../store/records/delivery.ts";
import { type Subscription, subscriptions } from "../../store/records/subscription.ts";
import type { Span } from "./days.ts";
import { listGroups } from "./listing.ts";
import { consolePathOf, type Html, harmless, MUTED, rowHtml } from "./markup.ts";
import type { ChangeRow } from "./row-shape.ts";
import { chosenRows, firstPlaceOf } from "./rows.ts";
import { headingOf } from "./wording.ts";

/** A chat service takes far less than mail does. */
const ROWS_IN = { email: 15, webhook: 15, slack: 4, teams: 4 } as const;
const MOST_URL_CHARS = 300;
/** If the changes are not all compared by then, the digest waits for the next sweep. */
const PATIENCE_MS = 10 * SECOND_MS;

type Digest = Readonly<{
  collection: Collection;
  subscription: Subscription;
  span: Required<Span>;
  rows: readonly ChangeRow[];
  total: number;
}>;

const actionHtml = (action: Action): Html =>
  "url" in action
    ? html`<a href="${action.url}" style="color:#1d4f91">${action.label}</a>`
    : html`${action.label}: <code>${action.command}</code>`;

function noteOf({ collection, subscription, span, rows, total }: Digest, publicUrl?: string): Note {
  const name = oneLine(collection.name, 60);
  const day = (time: string): string =>
    new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const heading = `What changed: ${counted(total, "change")}`;
  const intro = `From ${day(span.since)} to ${day(span.until)}, the most notable first.`;
  const more = total > rows.length ? `And ${grouped(total - rows.length)} more.` : "";
  const all: Action = publicUrl
    ? { label: "See them all", url: `${publicUrl}/collections/${collection.id}/changes?${new URLSearchParams(span)}` }
    : { label: "To see them all", command: `linkdrift changes ${commandWord(collection)} --since ${span.since}` };
  const isMail = subscription.channel === "email";
  const reason = `You are subscribed to a ${subscription.changes} digest of this collection's changes.`;
  const unsubscribeUrl = publicUrl && isMail ? `${publicUrl}/unsubscribe/${unsubscribeToken(subscription)}` : undefined;
  const leave: Action = unsubscribeUrl
    ? { label: "Unsubscribe", url: unsubscribeUrl }
    : { label: "To unsubscribe", command: `linkdrift unsubscribe ${commandWord(collection)} ${subscription.id}` };

  const rowText = (row: ChangeRow): string =>
    `* ${oneLine(harmless(headingOf(row)), 120)}\n  ${oneLine(row.url, MOST_URL_CHARS)}\n  ${harmless(row.summary)}`;
  const paragraphs = [`${heading}\nCollection: ${name}`, intro, ...rows.map(rowText), more, actionText(all)];
  const listed = (row: ChangeRow): Html => html`<div style="padding:12px 0;border-top:1px solid #d9dee4">
<b dir="auto">${harmless(headingOf(row))}</b><div style="${MUTED};word-break:break-all">${oneLine(row.url, MOST_URL_CHARS)}</div>
${rowHtml(row)}${publicUrl && actionHtml({ label: "Open the change", url: publicUrl + consolePathOf(collection.id, row, span) })}</div>`;
  const letter = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${heading}</title></head>
<body style="margin:0;padding:16px 8px;background:#f4f5f7;color:#1f2933;font:16px/1.5 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;overflow-wrap:anywhere">
<div style="max-width:600px;margin:0 auto;padding:24px;background:#fff;border-radius:8px"><div style="${MUTED}">linkdrift · ${name}</div>
<h1 style="margin:4px 0 8px;font-size:22px">${heading}</h1><p>${intro}</p>${rows.map(listed)}<p>${more} ${actionHtml(all)}</p></div>
<p style="max-width:600px;margin:12px auto;${MUTED}">${reason} ${actionHtml(leave)}</p></body></html>`;

  const data = { collection: { id: collection.id, name: collection.name }, ...span, total, changes: rows };
  return {
    kind: "changes",
    subject: `${heading} (${name})`,
    text: `${[...paragraphs, isMail && `-- \n${reason}\n${actionText(leave)}`].filter(Boolean).join("\n\n")}\n`,
    html: isMail ? String(letter) : undefined,
    unsubscribeUrl,
    data:
      subscription.channel === "webhook"
        ? { ...data, changes: rows.map((row) => ({ ...row, linksRemoved: row.linksRemoved.slice(0, 10) })) }
        : undefined,
  };
}

/** False if the span's changes are not yet all known. */
export async function sendDigest(
  home: Home,
  collection: Collection,
  subscription: Subscription,
  span: Required<Span>,
): Promise<boolean> {
  const { rows, total, isUpToDate } = await chosenRows(home, collection, async () => {
    const { groups, isUpToDate } = await listGroups(home, collection, span, { owner: subscription.owner }, PATIENCE_MS);
    return {
      places: groups.slice(0, ROWS_IN[subscription.channel]).map(firstPlaceOf),
      total: groups.length,
      isUpToDate,
    };
  });
  if (!isUpToDate) return false;
  // The id makes one message of it, however often this is done.
  const id = { collectionId: collection.id, id: idFrom("changes", subscription.id, span.until) };
  const content = noteOf({ collection, subscription, span, rows, total }, home.settings.publicUrl);
  if (rows.length > 0) await post(home, { ...subscriber(subscription), ...id, content });
  await guardPassed(
    home.table.update(subscriptions.key(subscription), { set: { changesSentThrough: span.until } }, rowExists),
  );
  const delivery = await deliveries.get(home.table, id);
  if (delivery?.tries === 0) await attempt(home, delivery);
  return true;
}

/** A time in which nothing changed brings no message. One that fails is tried again by the outbox. */
