import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";

export type ConnectOptions = Readonly<{ user?: string; url?: string; remove?: boolean }>;

const COLUMNS = ["name", "system", "url", "connectedAt", "connectedBy", "source"] as const;

/** An argument would show in the list of processes and in the shell's history. Having no output, this echoes nothing. */
async function readPassword(session: Session): Promise<string> {
  const input = session.terminal.stdin() as Readable & Readonly<{ isTTY?: boolean }>;
  if (input.isTTY) session.say("Paste the password, and press Enter. It will not be shown.");
  const lines = createInterface({ input, terminal: input.isTTY });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (value.trim()) return value.trim();
  throw new RefusalError("invalid", "No password came on standard input.");
}

export async function connect(
  session: Session,
  id: string,
  source: string | undefined,
  { user, url, remove }: ConnectOptions,
): Promise<void> {
  if (source === undefined) {
    if (user || url || remove) throw new RefusalError("invalid", 'Name the source, or "koha", after the collection.');
    await session.print(COLUMNS, (await session.call("listConnections", { id })).items);
  } else if (remove) {
    await session.call("disconnectSource", { id, source });
    session.say("The credential is forgotten. Revoke it in the system itself too.");
  } else {
    if (!user) throw new RefusalError("invalid", "Give the user's name with --user.");
    const password = await readPassword(session);
    await session.print(COLUMNS, [await session.call("connectSource", { id, source, url, user, password })]);
    session.say("Connected. Preview what can be mended with linkdrift fix --dry-run.");
  }
}
