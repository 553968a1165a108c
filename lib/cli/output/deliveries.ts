import type { sweep } from "../../pipeline/sweep.ts";
import type { Session } from "../session.ts";

/** Says where each message of a sweep went, or why it did not. */
export function reportDeliveries({ say }: Session, { sent, failed }: Awaited<ReturnType<typeof sweep>>): void {
  for (const { subject, recipient, receipt } of sent) say(`Sent "${subject}": ${receipt ?? recipient}`);
  for (const { subject, recipient, error, dueAt } of failed) {
    say(`Could not send "${subject}" to ${recipient}: ${error}${dueAt ? " It will be tried again." : ""}`);
  }
}
