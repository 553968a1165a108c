// "I looked, it is fine": a curator's word on a page that we could not check. `stillVouched` says when it ends.
import type { Iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { healthOf } from "../../store/health.ts";
import { statusOf } from "../../store/status.ts";
import { revise } from "./triage.ts";

/** Vouching for a link again gives the word a new end. */
export async function vouch(
  ports: Ports,
  resourceId: string,
  { id, by, until }: Readonly<{ id: string; by: string; until: Iso }>,
): Promise<void> {
  await revise(ports, resourceId, ({ link, head, incident }) => {
    const { condition } = head;
    const standing = statusOf({ ...head, vouched: undefined }, undefined, incident);
    if (condition === undefined || healthOf({ ...link, standing }) !== "unchecked")
      throw new RefusalError("conflict", "It is not among the links that could not be checked.");
    return { head: { vouched: { id, by, until, condition } } };
  });
}

/** With a decision's `id`, it takes back only that one. */
export async function stopVouching(ports: Ports, resourceId: string, id?: string): Promise<void> {
  await revise(ports, resourceId, ({ head: { vouched } }) => {
    if (!vouched) throw new RefusalError("conflict", "Nobody's word that it is fine stands on this link.");
    if ((id ?? vouched.id) !== vouched.id) throw new RefusalError("conflict", `${vouched.by} has looked at it since.`);
    return { head: { vouched: undefined } };
  });
}
