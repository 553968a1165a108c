// What the console and the command line say of a change of role.
import type { MemberView } from "./index.ts";

export function roleInWords({ role, everywhere, byGroup }: MemberView): string {
  return `${role}${everywhere ? " in every collection" : ""}${byGroup ? " through a group" : ""}`;
}

type Outcome = Readonly<{ member?: MemberView; invited?: boolean }>;

/** Follows the sentence that says what was done. A higher role from elsewhere outranks the one that was given or taken. */
export function outcomeInWords({ member, invited }: Outcome): string {
  const still = member && member.role !== member.ownRole ? ` They are still ${roleInWords(member)}.` : "";
  return still + (invited ? " An invitation is on its way." : "");
}
