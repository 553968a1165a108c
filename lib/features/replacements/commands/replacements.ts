import { offerElsewhere } from "../../../cli/elsewhere.ts";
import { findLink } from "../../../cli/find.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { mayBeUsed } from "../usable.ts";

export async function replacements(session: Session, collection: string, url: string): Promise<void> {
  const { id } = await findLink(session, collection, url);
  await followJob(session, await session.call("findReplacements", { id }), "looking for replacements");
  const { items, signature, keyPhrases, notes } = await session.call("getReplacements", { id });
  await session.print(
    ["url", "source", "score", "kind", { name: "title", csvOnly: true }, "reasons"],
    items,
    "Nothing like it was found.",
  );
  if (signature.length > 0)
    session.say(`Signature: ${[...signature, ...keyPhrases.map((phrase) => `"${phrase}"`)].join(" ")}`);
  for (const note of notes) session.say(note);
  if (items.length > 0 && items[0]?.kind !== "same") session.say("None of these is known to be the lost page itself.");
  if (items.length > 0) session.say('"linkdrift replace" accepts one.');
}

/** The best candidate for each dead link that the first check found. */
export async function firstReplacements(session: Session, collection: string): Promise<void> {
  await followJob(session, await session.call("findFirstReplacements", { id: collection }), "links searched for");
  async function* best() {
    for await (const { resourceId: id, url } of session.all("listIncidents", { collection, state: "unconfirmed" })) {
      const { items, searchedAt } = await session.call("getReplacements", { id });
      const { url: newUrl, kind = "none", score } = items.find(mayBeUsed) ?? {};
      if (searchedAt) yield { url, newUrl, kind, score };
    }
  }
  if (await session.print(["url", "newUrl", "kind", "score"], best(), "No dead link awaits confirmation."))
    session.say('"linkdrift replace" accepts one. Only the kind "same" is known to be the lost page itself.');
}

export async function replace(
  session: Session,
  [collection, url, newUrl]: readonly [string, string, string],
  force: boolean | undefined,
): Promise<void> {
  const before = await findLink(session, collection, url);
  const after = await session.call("updateResource", { id: before.id, url: newUrl, force });
  await session.print(
    ["url", "formerUrl", "anchor"],
    [{ url: after.mergedInto ?? after.url, formerUrl: before.url, anchor: after.anchor }],
  );
  if (after.warning) session.say(after.warning);
  await offerElsewhere(session, after.id);
}
