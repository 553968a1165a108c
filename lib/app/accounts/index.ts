// Operations on who may do what.
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { allCollections } from "../../store/collections.ts";
import type { Collection } from "../../store/records/collection.ts";
import { ROLES, roleIn } from "../access.ts";
import { recordActivity } from "../activity.ts";
import { time } from "../fields.ts";
import { type Context, onCollection, onInstallation } from "../operation.ts";
import { DONE, done, pageInput, pageOf, slice } from "../paging.ts";
import { revokeTokensOf } from "../tokens.ts";
import { endSubscriptionsOf, regrant } from "./grants.ts";
import { invite, missedInvitation, newSignInLink } from "./links.ts";
import {
  actorIdOf,
  allPeople,
  emailField,
  ensureAdmin,
  FIRST_ADMIN,
  type Grant,
  grantOf,
  nameOf,
  type Person,
  people,
  personIdOf,
} from "./people.ts";

const role = z.enum(ROLES);
const who = z.union([z.literal(FIRST_ADMIN), emailField], { error: "must be a mail address" });

const personView = z
  .object({
    email: z.string().describe(`Or "${FIRST_ADMIN}", for a first admin who has no address.`),
    role: role.optional().describe("In the installation, and so in every collection."),
    collections: z.array(z.object({ id: z.string(), name: z.string(), role })),
    signedInAt: time.optional(),
  })
  .meta({ id: "Person" });

async function viewsOf({ home }: Context, persons: readonly Person[]): Promise<z.infer<typeof personView>[]> {
  const all = await allCollections(home.table);
  return persons.map((person) => ({
    email: nameOf(person),
    role: person.role,
    collections: all.flatMap(({ id, name }) => (person.roles?.[id] ? { id, name, role: person.roles[id] } : [])),
    signedInAt: person.signedInAt,
  }));
}

async function requirePerson({ home }: Context, email: string): Promise<Person> {
  const person = await people.get(home.table, { id: personIdOf(email) });
  if (!person) throw new RefusalError("not-found", `${email} has not been added.`);
  return person;
}

function refuseSelf({ actor }: Context, email: string): void {
  if (actor.id !== actorIdOf({ id: personIdOf(email) })) return;
  throw new RefusalError("conflict", "You cannot lower or remove your own role. Ask another admin.");
}

const invitedView = done.extend({ invited: z.boolean().describe("Whether an invitation is on its way.") });

/** Gives a role. The person is invited if it gives them new access, or if their last invitation expired unused. */
async function give(
  context: Context & Readonly<{ collection?: Collection }>,
  email: string,
  edit: (person: Person) => Person,
): Promise<Readonly<{ person: Person; invited: boolean }>> {
  const { home, actor, collection } = context;
  const { before, after } = await regrant(context, email, edit);
  const isIn = (grant: Grant): boolean => (collection ? roleIn(grant, collection.id) : grant.role) !== undefined;
  const due = isIn(after) && (!before || !isIn(grantOf(before)) || missedInvitation(home, before));
  return { person: after, invited: due && (await invite(home, after, actor.name, collection?.name)) };
}

const memberView = z.object({
  email: z.string(),
  role: role.describe("The highest of their roles that hold here."),
  everywhere: z.boolean().describe("The role is the installation's."),
  byGroup: z.boolean().describe("The role comes from the provider's groups, as they were at their last sign-in."),
  ownRole: role.optional().describe("The role that they were given in this collection."),
});
export type MemberView = z.infer<typeof memberView>;

function memberOf(person: Person, collectionId: string): MemberView | undefined {
  const grant = grantOf(person);
  const [role, ownRole] = [roleIn(grant, collectionId), person.roles?.[collectionId]];
  const everywhere = role !== grant.roles?.[collectionId];
  return role && { email: nameOf(person), role, everywhere, byGroup: role !== roleIn(person, collectionId), ownRole };
}

const memberAfter = { member: memberView.optional().describe("How they now stand here. Absent if they have no role.") };

export const listPeople = onInstallation({
  method: "GET",
  path: "/people",
  summary: "List everyone who may sign in",
  needs: "admin",
  input: pageInput,
  output: pageOf(personView),
  run: async (context, input) =>
    slice(await viewsOf(context, await allPeople(context.home.table)), ({ email }) => email, input),
});

export const setPerson = onInstallation({
  method: "PUT",
  path: "/people/{email}",
  summary: "Give someone a role in every collection, or with null take it away. A newcomer is sent an invitation",
  needs: "admin",
  input: { email: who, role: role.nullable() },
  output: invitedView,
  async run(context, { email, role }) {
    if (role !== "admin") refuseSelf(context, email);
    const { invited } = await give(context, email, (person) => ({ ...person, role: role ?? undefined }));
    return { ...DONE, invited };
  },
});

export const removePerson = onInstallation({
  method: "DELETE",
  path: "/people/{email}",
  summary: "Remove someone, which ends their sessions, tokens and subscriptions",
  needs: "admin",
  input: { email: who },
  output: done,
  async run(context, { email }) {
    const { home } = context;
    refuseSelf(context, email);
    const person = await requirePerson(context, email);
    // Their row goes last, so that a removal that is cut off can be asked for again.
    await revokeTokensOf(home.table, actorIdOf(person));
    await endSubscriptionsOf(context, person);
    await home.table.delete(people.key(person));
    return DONE;
  },
});

export const createSignInLink = onInstallation({
  method: "POST",
  path: "/sign-in-links",
  summary: "Make a single-use link that signs someone in, to hand over",
  status: 201,
  needs: "admin",
  input: { email: who.optional().describe("The default is the first admin.") },
  output: z.object({ email: z.string(), url: z.string(), expiresAt: time }),
  async run(context, { email }) {
    const admins = (await ensureAdmin(context.home)).sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    const person = email === undefined ? admins[0] : await requirePerson(context, email);
    if (!person) throw new RefusalError("not-found", "Nobody is an admin. Name the person to sign in.");
    return { email: nameOf(person), ...(await newSignInLink(context.home, person)) };
  },
});

export const listMembers = onCollection({
  method: "GET",
  path: "/collections/{id}/members",
  summary: "List who has a role in a collection",
  needs: "curator",
  input: pageInput,
  output: pageOf(memberView),
  async run({ home, collection }, input) {
    const members = (await allPeople(home.table)).flatMap((person) => memberOf(person, collection.id) ?? []);
    return slice(members, ({ email }) => email, input);
  },
});

export const setMember = onCollection({
  method: "PUT",
  path: "/collections/{id}/members/{email}",
  summary: "Give someone a role in a collection. A newcomer is sent an invitation",
  needs: "admin",
  input: { email: emailField, role },
  output: invitedView.extend(memberAfter),
  async run(context, { email, role }) {
    if (role !== "admin" && context.actor.role !== "admin") refuseSelf(context, email);
    const { id } = context.collection;
    const { person, invited } = await give(context, email, (it) => ({ ...it, roles: { ...it.roles, [id]: role } }));
    const member = memberOf(person, id);
    const outranked = member?.role === role ? "" : `, though their role of ${member?.role} still holds here`;
    await recordActivity(context, `made ${email} ${role === "admin" ? "an" : "a"} ${role}${outranked}`);
    return { ...DONE, invited, member };
  },
});

export const removeMember = onCollection({
  method: "DELETE",
  path: "/collections/{id}/members/{email}",
  summary: "Take away someone's role in a collection, and their subscriptions to it",
  needs: "admin",
  input: { email: emailField },
  output: done.extend(memberAfter),
  async run(context, { email }) {
    const { home, actor, collection } = context;
    if (actor.role !== "admin") refuseSelf(context, email);
    const person = await people.get(home.table, { id: personIdOf(email) });
    if (!person?.roles?.[collection.id])
      throw new RefusalError("not-found", `${email} has no role of their own in "${collection.name}".`);
    const { after } = await regrant(context, email, ({ roles: { [collection.id]: _, ...roles } = {}, ...rest }) => ({
      ...rest,
      roles,
    }));
    await recordActivity(context, `removed ${email} from the members`);
    return { ...DONE, member: memberOf(after, collection.id) };
  },
});
