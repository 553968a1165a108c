// A form may have been open for a long time. It carries the values that it was drawn with, so that saving it changes
// only what its user edited, and does not put back what a colleague has changed meanwhile.
import { shorten } from "../../page/text.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Refused } from "../env.ts";

/** What is stored, by the names of a form's fields. A boolean is a tick box, and a list has one item on each line. */
export type Saved = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

const DRAWN = "was.";
const CLASH = "Someone changed this while your form was open";

/** A value as its field would send it. */
function asSent(value: Saved[string] | File | null): string {
  if (typeof value === "boolean") return value ? "on" : "";
  return (Array.isArray(value) ? value.join("\n") : String(value ?? "")).replace(/\r\n?/g, "\n").trim();
}

/** A form that does not say what it was drawn with is taken to be fresh. */
const drawnWith = (typed: FormData, saved: Saved, name: string): string =>
  asSent(typed.has(DRAWN + name) ? typed.get(DRAWN + name) : saved[name]);

export const editedIn = (typed: FormData, saved: Saved): string[] =>
  Object.keys(saved).filter((name) => asSent(typed.get(name)) !== drawnWith(typed, saved, name));

/** What was typed, with the stored value in each field that was left alone. */
export function merged(typed: FormData, saved: Saved): FormData {
  const edited = editedIn(typed, saved);
  const data = new FormData();
  for (const [name, value] of typed) data.append(name, value);
  for (const [name, value] of Object.entries(saved).filter(([name]) => !edited.includes(name))) {
    if (value === false) data.delete(name);
    else data.set(name, asSent(value));
  }
  return data;
}

/** Refuses a field that the user and someone else have both changed, to different values. */
export function refuseClash(typed: FormData, saved: Saved): void {
  for (const name of editedIn(typed, saved)) {
    const theirs = asSent(saved[name]);
    if (theirs === drawnWith(typed, saved, name) || theirs === asSent(typed.get(name))) continue;
    const value = theirs ? `“${shorten(theirs, 200)}”` : "nothing";
    throw new RefusalError("conflict", `${name}: ${CLASH}, to ${value}. Save again to replace that with yours.`);
  }
}

/** The hidden fields that say what a form is drawn with. After a refusal, an edit keeps its old value until its clash has been shown. */
export function drawnFields(saved: Saved, refused?: Refused): [name: string, value: string][] {
  const edited = refused ? editedIn(refused.typed, saved) : [];
  return Object.keys(saved).map((name) => {
    const isPending = refused && edited.includes(name) && !refused.message.startsWith(`${name}: ${CLASH}`);
    return [DRAWN + name, isPending ? drawnWith(refused.typed, saved, name) : asSent(saved[name])];
  });
}
