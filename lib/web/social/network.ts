// What the clients of social networks and Wikipedia have in common.
import { z } from "zod";
import { ServiceError, type ServiceReply, type ServiceRequest, type WaitOptions, type Web } from "../contract.ts";
import { variableFor } from "../service.ts";
import type { ServiceName } from "../services.ts";

/** The title and description are the linked page's own, from the network's preview of it. */
export type PostedLink = Readonly<{ url: string; title?: string | null; description?: string | null }>;

/** A post, a comment or an article. */
export type Post = Readonly<{
  url?: string;
  title?: string;
  timeMs?: number;
  links: readonly PostedLink[];
  /** Its text, where that has links which are not in `links`. */
  html?: string;
}>;

/** How far a listing has been read. A job keeps this, so it holds no secret. */
export type Place = Readonly<{
  posts: number;
  pages: number;
  /** What the network wants for its next page. Absent at the start and at the end. */
  cursor?: string;
  /** The posts whose comments are still to be read. */
  threads?: readonly string[];
}>;

export const START: Place = { posts: 0, pages: 0 };

/** A network may send empty pages that each promise another. */
export const MOST_PAGES = 50;

export type Listing = Readonly<{ posts: readonly Post[]; next?: Place }>;

/** Reads the page at `place`, of a listing that ends after `mostPosts`. */
export type ReadListing = (web: Web, query: string, place: Place, mostPosts: number) => Promise<Listing>;

export type WasPosted = (web: Web, url: string, manner: WaitOptions) => Promise<boolean>;

export function placeAfter(place: Place, posts: number, cursor: string | null | undefined, mostPosts: number): Place {
  const reached = { posts: place.posts + posts, pages: place.pages + 1 };
  const goesOn = cursor && cursor !== place.cursor && reached.posts < mostPosts && reached.pages < MOST_PAGES;
  return goesOn ? { ...reached, cursor } : reached;
}

export function listingOf(
  all: readonly Post[],
  place: Place,
  cursor: string | null | undefined,
  most: number,
): Listing {
  const posts = all.slice(0, most - place.posts);
  const next = placeAfter(place, posts.length, cursor, most);
  return { posts, next: next.cursor ? next : undefined };
}

/** A list from which any item of another shape is dropped, so that one odd post does not lose the page. */
export const arrayOfValid = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.array(item.optional().catch(undefined)).transform((items) => items.filter((one) => one !== undefined));

/** Leaves out the parameters that have no value. */
export function withQuery(url: string, parameters: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return `${url}?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
}

export const bearer = (token: string | undefined): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

/** The service will not serve this request, however often it is made. */
export class TurnedAwayError extends ServiceError {
  override readonly name = "TurnedAwayError";
}

/** For a reply that says that the key is missing or no good. */
export function keyRefused(web: Web, service: string, key: ServiceName, { status }: ServiceReply): TurnedAwayError {
  const remedy = web.settings.services[key]
    ? `refused the key (HTTP ${status}). Check ${variableFor(key)}`
    : `does not answer without a key (HTTP ${status}). Set ${variableFor(key)}`;
  return new TurnedAwayError(`${service} ${remedy}.`);
}

/**
 * Makes requests with a token from `signIn`, which is kept for as long as the process lives and replaced when a reply
 * says that it has expired. Networks ration sign-ins: Bluesky allows 300 a day.
 */
export function keptToken(
  signIn: (web: Web, manner: WaitOptions) => Promise<string>,
  hasExpired: (reply: ServiceReply) => boolean,
): (web: Web, request: ServiceRequest) => Promise<ServiceReply> {
  const tokens = new WeakMap<Web, Promise<string>>();

  function tokenFor(web: Web, { patienceMs, signal }: WaitOptions, expired?: Promise<string>): Promise<string> {
    const kept = tokens.get(web);
    if (kept && kept !== expired) return kept;
    const fresh = signIn(web, { patienceMs, signal });
    tokens.set(web, fresh);
    fresh.catch(() => tokens.delete(web));
    return fresh;
  }

  return async (web, request) => {
    const send = async (token: Promise<string>): Promise<ServiceReply> =>
      web.call({ ...request, headers: bearer(await token) });
    const token = tokenFor(web, request);
    const reply = await send(token);
    return hasExpired(reply) ? send(tokenFor(web, request, token)) : reply;
  };
}
