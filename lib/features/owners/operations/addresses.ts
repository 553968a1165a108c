// Mapping owners' names to mail addresses.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { line } from "../../../app/fields.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DONE, done } from "../../../app/paging.ts";
import { iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { mapLimited } from "../../../ports/many.ts";
import { counted, grouped } from "../../../stats/figures.ts";
import { LINK_LIMITS } from "../../../store/links.ts";
import { MOST_FILE_BYTES, readAddressList } from "../address-list.ts";
import { asAddress, MOST_OWNERS, namedOwners } from "../directory.ts";
import { changeOwner, ownerIdOf, ownerRecordsOf } from "../records.ts";
import { requireOwner } from "./worklist.ts";

const name = line(LINK_LIMITS.ownerChars);

type Mapping = Readonly<{ name: string; email?: string | null }>;

/** Of two addresses for one name, the later counts. */
async function saveAddresses(context: InCollection, mappings: readonly Mapping[]): Promise<void> {
  const { table } = context.home;
  const collectionId = context.collection.id;
  const stored = new Map((await ownerRecordsOf(table, collectionId)).map((owner) => [owner.id, owner]));
  const byId = new Map(mappings.map((mapping) => [ownerIdOf(mapping.name), mapping]));
  const changed = [...byId].filter(([id, { email }]) => (email ?? undefined) !== stored.get(id)?.givenEmail);
  if (new Set([...stored.keys(), ...byId.keys()]).size > MOST_OWNERS)
    throw new RefusalError(
      "too-large",
      `A collection may have ${grouped(MOST_OWNERS)} owners. List only those it names.`,
    );
  await mapLimited(changed, 16, ([id, { name, email }]) =>
    changeOwner(table, { collectionId, id, name: stored.get(id)?.name ?? name, givenEmail: email ?? undefined }),
  );
  if (changed.length > 0) await recordActivity(context, `changed the address of ${counted(changed.length, "owner")}`);
}

export const setOwnerAddresses = onCollection({
  method: "PATCH",
  path: "/collections/{id}/owners",
  summary: "Give owners their mail addresses. Those that are not listed keep theirs",
  needs: "curator",
  input: {
    owners: z
      .array(z.strictObject({ name, email: z.string().nullable().describe("Null goes back to the source's address.") }))
      .max(MOST_OWNERS),
  },
  output: done,
  async run(context, { owners }) {
    const mappings = owners.map(({ name, email: typed }) => {
      const email = typed === null ? null : asAddress(typed);
      if (email !== undefined) return { name, email };
      throw new RefusalError("invalid", `Give ${name} one whole mail address, such as ann@example.org.`);
    });
    await saveAddresses(context, mappings);
    return DONE;
  },
});

export const importOwnerAddresses = onCollection({
  method: "POST",
  path: "/collections/{id}/owners",
  summary: "Give owners their mail addresses from a list",
  needs: "curator",
  input: {
    text: z.string().max(MOST_FILE_BYTES).describe("A table of names and addresses, or `Name <address>` lines."),
  },
  output: z.object({
    items: z.array(
      z.object({
        line: z.int(),
        name: z.string(),
        email: z.string().optional(),
        outcome: z
          .enum(["saved", "unmatched", "invalid"])
          .describe("An unmatched name is kept, in case a source names it later."),
        reason: z.string().optional(),
      }),
    ),
  }),
  async run(context, { text }) {
    const named = [...(await namedOwners(context.home, context.collection.id)).values()];
    const listed = readAddressList(
      text,
      named.flatMap(({ name }) => name ?? []),
    );
    await saveAddresses(
      context,
      listed.filter(({ email }) => email),
    );
    const items = listed.map(({ isNamed, ...row }) => ({
      ...row,
      outcome: row.reason ? ("invalid" as const) : isNamed ? ("saved" as const) : ("unmatched" as const),
    }));
    return { items };
  },
});

export const renewWorklistLink = onCollection({
  method: "POST",
  path: "/collections/{id}/worklist-links",
  summary: "End the link in an owner's digests so far. Their next digest, which is then due, has a new one",
  needs: "curator",
  input: { owner: name.describe("The owner's name or id.") },
  output: done,
  async run(context, input) {
    const { table, clock } = context.home;
    const { collectionId, id, name } = await requireOwner(context, input.owner);
    await changeOwner(table, { collectionId, id, renewedAt: iso(clock.nowMs()) });
    await recordActivity(context, `ended the link to the worklist of ${name}`);
    return DONE;
  },
});
