import { findLink } from "../../../cli/find.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";

export async function copies(session: Session, collection: string, url: string): Promise<void> {
  const { id } = await findLink(session, collection, url);
  const { canSearch } = await session.call("getCopies", { id });
  if (canSearch) {
    await followJob(session, await session.call("findCopy", { id }), "looking for an archived copy").catch(
      (error: Error) => session.say(`The archive could not be asked. ${error.message}`),
    );
  }
  const { own, archived, robustLink, searchedAt, withheld, wentWrong } = await session.call("getCopies", { id });
  const rows: Readonly<Record<string, string | undefined>>[] = [
    ...(own ? [{ copy: "own", ...own }] : []),
    ...(archived ? [{ copy: "archived", ...archived, robustLink }] : []),
  ];
  await session.print(
    ["copy", "time", "title", "url", "excerpt", { name: "robustLink", csvOnly: true }],
    rows,
    "No good copy is known.",
  );
  if (robustLink) session.say(`To paste where it is cited: ${robustLink}`);
  else if (withheld) session.say("The archive withholds its copies of it.");
  else if (searchedAt) session.say("The archive has no healthy copy of it.");
  if (wentWrong) session.say(wentWrong);
}
