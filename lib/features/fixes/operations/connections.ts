// Credentials go in here, and never come out.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DONE, done } from "../../../app/paging.ts";
import { normalizeUrl } from "../../../page/address.ts";
import { hasCredential } from "../../../page/credentials.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { ServiceError } from "../../../web/contract.ts";
import { credentials, credentialsOf, sourcesOf } from "../../sources/index.ts";
import { KOHA, SYSTEM_NAMES, SYSTEMS, systemOf } from "../writers/index.ts";

const connectionView = z
  .object({
    source: z.string().describe('The source\'s id, or "koha".'),
    name: z.string(),
    system: z.enum(SYSTEM_NAMES),
    url: z.string().optional().describe("The address of its API. The password goes to no other origin."),
    connectedAt: time.optional().describe("Absent while it has no credential."),
    connectedBy: z.string().optional(),
  })
  .meta({ id: "Connection" });
export type ConnectionView = z.infer<typeof connectionView>;

type Connection = ConnectionView & Readonly<{ key: string }>;

/** Every source that can take a credential, and last the collection's Koha. */
async function connectionsOf({ home: { table }, collection }: InCollection): Promise<Connection[]> {
  const saved = new Map((await credentialsOf(table, collection.id)).map((one) => [one.source, one]));
  const possible = (await sourcesOf(table, collection.id)).flatMap(({ id, key, name, kind, url }) => {
    const system = systemOf(kind);
    return system ? { source: id, key, name, system, url } : [];
  });
  const koha = { source: "koha", key: KOHA, name: "Koha", system: "koha", url: saved.get(KOHA)?.url } as const;
  return [...possible, koha].map((one) => ({
    ...one,
    connectedAt: saved.get(one.key)?.savedAt,
    connectedBy: saved.get(one.key)?.savedBy,
  }));
}

async function findConnection(context: InCollection, given: string): Promise<Connection> {
  const all = await connectionsOf(context);
  const exact = all.filter(
    ({ source, key, name }) => [source, key, name].includes(given) || key === normalizeUrl(given),
  );
  const origin = URL.parse(given)?.origin;
  const [found, ...others] = exact.length > 0 ? exact : all.filter(({ url }) => url && new URL(url).origin === origin);
  if (others.length > 0) throw new RefusalError("conflict", "source: several sources fit that. Give the id of one.");
  if (found) return found;
  const remedy = 'Scan the site first, or give "koha" and its address.';
  throw new RefusalError(
    "not-found",
    `The collection has no WordPress or MediaWiki source by that name or address. ${remedy}`,
  );
}

const viewOf = ({ key: _, ...view }: Connection): ConnectionView => view;

const source = z.string().min(1).max(4000).describe('A source\'s id, name or address, or "koha".');

export const listConnections = onCollection({
  method: "GET",
  path: "/collections/{id}/connections",
  summary: "List the systems that fixes can be written to, and whether each has a credential",
  needs: "curator",
  input: {},
  output: z.object({ items: z.array(connectionView) }),
  run: async (context) => ({ items: (await connectionsOf(context)).map(viewOf) }),
});

export const connectSource = onCollection({
  method: "POST",
  path: "/collections/{id}/connections",
  summary: "Try a credential on a WordPress, MediaWiki or Koha, and keep it if it may write. It is never shown again",
  needs: "curator",
  input: {
    source,
    url: z.string().max(2000).optional().describe("For Koha: the address of its staff interface."),
    user: z
      .string()
      .trim()
      .min(1)
      .max(254)
      .describe("A user's name, a bot password's name, or an API key's client id."),
    password: z.string().min(1).max(1000),
  },
  output: connectionView,
  async run(context, { source, url: given, user, password: secret }) {
    const { home, collection, actor } = context;
    const connection = await findConnection(context, source);
    const url = normalizeUrl((connection.system === "koha" && given) || (connection.url ?? ""));
    if (!url || hasCredential(url))
      throw new RefusalError(
        "invalid",
        "url: give the address of Koha's staff interface, as in https://staff.example.org/, with no password in it.",
      );
    const savedAt = iso(home.clock.nowMs());
    const credential = {
      collectionId: collection.id,
      source: connection.key,
      url,
      user,
      secret,
      savedAt,
      savedBy: actor.name,
    };
    try {
      await (await SYSTEMS[connection.system].open(home, credential, url)).verify();
    } catch (cause) {
      // It is the other system that refuses, and not linkdrift, so the caller must not be told to sign in.
      if (!(cause instanceof RefusalError || cause instanceof ServiceError)) throw cause;
      throw new RefusalError("invalid", cause.message, { cause });
    }
    await home.table.put(credentials.toRow(credential));
    await recordActivity(context, `connected to ${connection.name}`);
    return viewOf({ ...connection, url, connectedAt: savedAt, connectedBy: actor.name });
  },
});

export const disconnectSource = onCollection({
  method: "DELETE",
  path: "/collections/{id}/connections",
  summary: "Forget a system's credential",
  needs: "curator",
  input: { source },
  output: done,
  async run(context, { source }) {
    const { key, name, connectedAt } = await findConnection(context, source);
    await context.home.table.delete(credentials.key({ collectionId: context.collection.id, source: key }));
    if (connectedAt) await recordActivity(context, `disconnected from ${name}`);
    return DONE;
  },
});
