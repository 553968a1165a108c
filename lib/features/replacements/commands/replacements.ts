import { findLink } from "../../../cli/find.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";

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

export async function replace(session: Session, collection: string, url: string, newUrl: string): Promise<void> {
  const before = await findLink(session, collection, url);
  const after = await session.call("updateResource", { id: before.id, url: newUrl });
  await session.print(["url", "formerUrl"], [{ url: after.url, formerUrl: before.url }]);
}
