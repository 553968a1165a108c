import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";

export async function savePages(session: Session, id: string, choice: string | undefined): Promise<void> {
  if (choice !== undefined && choice !== "on" && choice !== "off")
    throw new RefusalError("invalid", 'Say "on" or "off".');
  const { enabled, job } = await (choice
    ? session.call("setPageSaving", { id, enabled: choice === "on" })
    : session.call("getPageSaving", { id }));
  await session.print(
    ["saving", "nextRunAt", "error"],
    [{ saving: enabled ? "on" : "off", nextRunAt: job?.nextRunAt, error: job?.error }],
  );
}
