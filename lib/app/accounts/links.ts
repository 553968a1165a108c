// Signing in by a single-use link. Looking a link up does not use it, because mail scanners open every link they see.

import { sendSoon } from "../../alerts/send.ts";
import { DAY_MS, iso, MINUTE_MS } from "../../ports/clock.ts";
import { guardPassed, RefusalError } from "../../ports/errors.ts";
import { hashOfSecret, newId } from "../../ports/ids.ts";
import { fieldIs, rowExists } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import {
  issueSignInLink,
  LINK_PLACEHOLDER,
  type NewLink,
  type SignInTerms,
  signInLinks,
} from "../../store/sign-in-links.ts";
import { countAttempt } from "./attempts.ts";
import { emailField, ensureAdmin, hasAccess, type Person, people, personIdOf } from "./people.ts";
import { type OpenedSession, openSession } from "./sessions.ts";

/** Someone who asked for a link is waiting for it. An invitation, or a link handed over, may lie for a weekend. */
const LASTS_MS = { asked: 30 * MINUTE_MS, given: 3 * DAY_MS } as const;

function refuseIfProviderOnly({ settings }: Home): void {
  if (settings.oidc?.only) throw new RefusalError("forbidden", "Here people sign in only through their institution.");
}

const termsFor = ({ id, stamp }: Person, kind: keyof typeof LASTS_MS, next?: string): SignInTerms => ({
  personId: id,
  stamp,
  lastsMs: LASTS_MS[kind],
  next,
});

/** A link to hand over. */
export async function newSignInLink(home: Home, person: Person): Promise<NewLink> {
  refuseIfProviderOnly(home);
  return issueSignInLink(home, termsFor(person, "given"));
}

/** Ends in the same way whether or not the address is known, so that it tells a stranger nothing. */
export async function mailSignInLink(home: Home, typed: string, client: string, next?: string): Promise<void> {
  refuseIfProviderOnly(home);
  const email = emailField.safeParse(typed).data;
  if (email === undefined) throw new RefusalError("invalid", "That is not a mail address.");
  await countAttempt(home, "client", client);
  await countAttempt(home, "mailbox", email);
  await ensureAdmin(home);
  const person = await people.get(home.table, { id: personIdOf(email) });
  if (!person || !hasAccess(person)) return;
  await sendSoon(home, {
    id: `sign-in-${newId()}`,
    to: email,
    subject: "Your link to sign in to linkdrift",
    text: `Open this link to sign in:\n${LINK_PLACEHOLDER}\nIt works once, for half an hour. If you did not ask for it, you need do nothing.\n`,
    signIn: termsFor(person, "asked", next),
  });
}

/** Whether someone was invited so long ago that the link has expired, and has not come. */
export const missedInvitation = ({ clock }: Home, { signedInAt, invitedAt, createdAt }: Person): boolean =>
  !signedInAt && clock.nowMs() - Date.parse(invitedAt ?? createdAt) >= LASTS_MS.given;

/** Tells someone of a role, if the console has an address and mail can be sent. Answers with whether it could. */
export async function invite(home: Home, person: Person, by: string, collectionName?: string): Promise<boolean> {
  const { publicUrl, oidc } = home.settings;
  if (!person.email || !publicUrl || !home.mail) return false;
  const where = collectionName ? `the collection “${collectionName}” in linkdrift` : "linkdrift";
  const how = oidc
    ? `Sign in through your institution at ${publicUrl}`
    : `This link signs you in. It works once, for three days:\n${LINK_PLACEHOLDER}\nAfter that, ask for a new one at ${publicUrl}`;
  await sendSoon(home, {
    id: `invitation-${person.stamp}-${person.revision}`,
    to: person.email,
    subject: "You have been added to linkdrift",
    text: `You have been added to ${where} by ${by}. It watches collections of web links, and says when one goes wrong.\n\n${how}\n`,
    signIn: oidc ? undefined : termsFor(person, "given"),
  });
  const set = { invitedAt: iso(home.clock.nowMs()) };
  await guardPassed(home.table.update(people.key(person), { set }, fieldIs("stamp", person.stamp)));
  return true;
}

const SPENT = "This link has been used, or has expired. Ask for a new one.";

/** Whom a link would sign in. */
export async function personOfLink(home: Home, secret: string, client: string): Promise<Person> {
  refuseIfProviderOnly(home);
  await countAttempt(home, "client", client);
  const link = await signInLinks.get(home.table, { hash: hashOfSecret(secret) });
  const person =
    link && link.expiresAt > iso(home.clock.nowMs()) ? await people.get(home.table, { id: link.personId }) : undefined;
  if (!person || person.stamp !== link?.stamp) throw new RefusalError("unauthorized", SPENT);
  return person;
}

export async function redeemSignInLink(home: Home, secret: string, client: string): Promise<OpenedSession> {
  const person = await personOfLink(home, secret, client);
  const ours = await guardPassed(home.table.delete(signInLinks.key({ hash: hashOfSecret(secret) }), rowExists));
  if (!ours) throw new RefusalError("unauthorized", SPENT);
  return openSession(home, person);
}
