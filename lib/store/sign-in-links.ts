// Single-use links that sign someone in. Only a link's hash is stored, so one that goes by mail is made as it is sent.
import { type Iso, iso } from "../ports/clock.ts";
import { hashOfSecret, newSecret } from "../ports/ids.ts";
import { recordType, ttlAt } from "../ports/records.ts";
import type { Home } from "../settings/home.ts";

/** Whom a link signs in, for how long it works, and the path that it then leads to. */
export type SignInTerms = Readonly<{ personId: string; stamp: string; lastsMs: number; next?: string }>;

/** Stands in a waiting letter's text, on a line of its own, where its link will go. */
export const LINK_PLACEHOLDER = "\n{sign-in link}\n";

type SignInLink = Readonly<{ hash: string; personId: string; stamp: string; expiresAt: Iso }>;

export const signInLinks = recordType<SignInLink, { hash: string }>(
  ({ hash }) => ({ pk: `sign-in#${hash}`, sk: "link" }),
  ({ expiresAt }) => ({ ttl: ttlAt(Date.parse(expiresAt)) }),
);

export type NewLink = Readonly<{ url: string; expiresAt: Iso }>;

/** The address is made from the settings, never from a request's Host header, which a stranger could choose. */
export async function issueSignInLink(home: Home, { personId, stamp, lastsMs, next }: SignInTerms): Promise<NewLink> {
  const secret = newSecret();
  const expiresAt = iso(home.clock.nowMs() + lastsMs);
  await home.table.put(signInLinks.toRow({ hash: hashOfSecret(secret), personId, stamp, expiresAt }));
  const query = next && next !== "/" ? `?${new URLSearchParams({ next })}` : "";
  return { url: `${home.settings.publicUrl ?? ""}/sign-in/${secret}${query}`, expiresAt };
}

/** A letter's text, with a new link in place of the placeholder. */
export async function withSignInLink(home: Home, text: string, terms: SignInTerms): Promise<string> {
  const { url } = await issueSignInLink(home, terms);
  return text.split(LINK_PLACEHOLDER).join(`\n${url}\n`);
}
