// An operation is one thing that a user can ask for. The API makes a route of each, and the console and the
// command line perform the same ones, so who may do what, and what is valid, is decided here alone.

import { z } from "zod";
import { masked } from "../page/credentials.ts";
import { RefusalError } from "../ports/errors.ts";
import type { Home } from "../settings/home.ts";
import { counted } from "../stats/figures.ts";
import type { Collection } from "../store/records/collection.ts";
import { type Link, linkRecords } from "../store/records/link.ts";
import { type Actor, enterCollection, type Role, requireRole } from "./access.ts";

export type Context = Readonly<{
  home: Home;
  actor: Actor;
  /** Asks for waiting jobs to be started now rather than by the schedule. */
  wakeJobs?: () => void | Promise<void>;
}>;

export type InCollection = Context & Readonly<{ collection: Collection }>;
export type OnLink = InCollection & Readonly<{ link: Link }>;

type Route = Readonly<{
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under `/v1`. Each `{name}` is a field of the input; the rest go in the query (GET, DELETE) or the body. */
  path: string;
  summary: string;
  /** The default is 200. */
  status?: 201 | 202;
  /** The answer is a signed address for the caller to use. In every other answer, addresses' credentials are masked. */
  revealsSecret?: true;
}>;

export type Operation<Input = never, Output = unknown> = Route &
  Readonly<{
    type: "operation";
    /** Where the role is needed. With `own` the operation checks each thing that it touches. */
    scope: "installation" | "collection" | "own";
    needs: Role;
    input: z.ZodObject;
    output: z.ZodType;
    /** Checks the actor first and the input second, whatever its type says. */
    perform(context: Context, input: Input): Promise<Output>;
  }>;

type Definition<Shape extends z.ZodRawShape, Output extends z.ZodType, Entered, Extra> = Route &
  Readonly<{
    needs: Role;
    input: Shape;
    output: Output;
    run(context: Entered, input: z.output<z.ZodObject<Shape>> & Extra): Promise<z.output<Output>>;
  }>;

type InputOf<Shape extends z.ZodRawShape> = keyof Shape extends never ? object : z.input<z.ZodObject<Shape>>;

export const fieldsOfPath = (path: string): string[] => [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name ?? "");

const UNITS: Readonly<Record<string, string>> = { string: "character", array: "item" };

/** Plainer words than zod's for the commonest faults. A field's own message comes first. */
function faultInWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "must be given";
  if (issue.code !== "too_small" && issue.code !== "too_big") return undefined;
  if (issue.exact || !issue.inclusive) return undefined;
  const [side, bound] = issue.code === "too_small" ? ["at least", issue.minimum] : ["at most", issue.maximum];
  const unit = UNITS[issue.origin];
  if (!unit) return `must be ${side} ${bound}`;
  return issue.code === "too_small" && bound === 1
    ? "must not be empty"
    : `must have ${side} ${counted(Number(bound), unit)}`;
}

function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: faultInWords });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new RefusalError("invalid", faults.join("; ").slice(0, 1000));
}

function definer<Entered, Extra>(
  scope: Operation["scope"],
  extra: z.ZodRawShape,
  enter: (context: Context, needs: Role, id: string) => Promise<Entered>,
) {
  return <Shape extends z.ZodRawShape, Output extends z.ZodType>({
    run,
    input: shape,
    ...route
  }: Definition<Shape, Output, Entered, Extra>): Operation<InputOf<Shape> & Extra, z.output<Output>> => {
    const input = z.strictObject({ ...extra, ...shape });
    async function perform(context: Context, given: object): Promise<z.output<Output>> {
      const id = "id" in given ? String(given.id) : "";
      const entered = await enter(context, route.needs, id);
      const output = await run(entered, parseInput(input, given) as Parameters<typeof run>[1]);
      // Only the path's fields are logged, because the rest can hold secrets.
      const about = fieldsOfPath(route.path)
        .map((name) => (given as Record<string, unknown>)[name])
        .join(" ");
      const { home, actor } = context;
      if (route.method !== "GET")
        home.log.info(`${route.method} ${route.path}`, { audit: true, actor: actor.id, about });
      return route.revealsSecret ? output : masked(output);
    }
    return { type: "operation", scope, ...route, input, perform };
  };
}

/** For any signed-in actor. `run` must itself keep them to what `needs` allows them, collection by collection. */
export const onOwn = definer<Context, unknown>("own", {}, async (context) => context);

export const onInstallation = definer<Context, unknown>("installation", {}, async (context, needs) => {
  requireRole(context.actor.role, needs, "for the whole installation");
  return context;
});

/** For a path that starts `/collections/{id}`. */
export const onCollection = definer<InCollection, { id: string }>(
  "collection",
  { id: z.string().describe("The collection's id or name.") },
  async (context, needs, id) => ({
    ...context,
    collection: await enterCollection(context.home.table, context.actor, id, needs),
  }),
);

/** `id` is a link's, or one of its visits' or incidents', which start with the link's. */
export async function enterLink(context: Context, needs: Role, id: string): Promise<OnLink> {
  const { table } = context.home;
  const missing = `There is no link, visit or incident with the id "${id.slice(0, 60)}".`;
  const [resourceId] = id.match(/^\w{1,40}(?=-|$)/) ?? [];
  const link = resourceId && (await linkRecords.get(table, { id: resourceId }));
  if (!link) throw new RefusalError("not-found", missing);
  return {
    ...context,
    link,
    collection: await enterCollection(table, context.actor, link.collectionId, needs, missing),
  };
}

/** For a path that starts `/resources/{id}`, `/visits/{id}` or `/incidents/{id}`. */
export const onLink = definer<OnLink, { id: string }>("collection", { id: z.string() }, enterLink);
