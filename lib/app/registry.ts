// Every operation and kind of job, found among the exports of the modules below.

import * as repair from "../features/archives/operations/index.ts";
import * as bootstrap from "../features/bootstrap/operations/index.ts";
import * as profile from "../features/profiles/operations/index.ts";
import * as insight from "../features/topics/operations/index.ts";
import type { Fields } from "../ports/table.ts";
import * as accounts from "./accounts/index.ts";
import * as activity from "./activity.ts";
import * as batches from "./batches/index.ts";
import * as collections from "./collections.ts";
import * as comparisons from "./comparisons.ts";
import * as decisions from "./decisions.ts";
import * as exporting from "./exports/index.ts";
import * as feedback from "./feedback.ts";
import * as importing from "./imports/index.ts";
import * as incidents from "./incidents.ts";
import * as installation from "./installation.ts";
import type { JobKind } from "./jobs/job.ts";
import * as jobs from "./jobs/operations.ts";
import * as links from "./links.ts";
import type { Context, Operation } from "./operation.ts";
import * as resources from "./resources.ts";
import * as subscriptions from "./subscriptions.ts";
import * as tokens from "./tokens.ts";
import * as visits from "./visits.ts";

const offered = {
  ...collections,
  ...links,
  ...resources,
  ...visits,
  ...comparisons,
  ...incidents,
  ...decisions,
  ...batches,
  ...feedback,
  ...activity,
  ...subscriptions,
  ...importing,
  ...exporting,
  ...repair,
  ...insight,
  ...bootstrap,
  ...profile,
  ...jobs,
  ...accounts,
  ...tokens,
  ...installation,
};
type Offered = typeof offered;

export type OperationName = {
  [Name in keyof Offered]: Offered[Name] extends { type: "operation" } ? Name : never;
}[keyof Offered];
export type InputOf<Name extends OperationName> = Parameters<Offered[Name]["perform"]>[1];
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Offered[Name]["perform"]>>;

/** Performs an operation by name, here or on a server. */
export type Call = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

const ofType = (type: string): [string, unknown][] =>
  Object.entries<unknown>(offered).filter(([, value]) => (value as { type?: unknown } | undefined)?.type === type);

/** The names are the API's operation ids, so they cannot change. */
export const operations = Object.fromEntries(ofType("operation")) as Record<OperationName, Operation<object>>;

export const jobKinds: ReadonlyMap<string, JobKind<Fields, Fields>> = new Map(
  ofType("job")
    .map(([, value]) => value as JobKind<Fields, Fields>)
    .map((kind) => [kind.kind, kind]),
);

export const callAs =
  (context: Context): Call =>
  (name, input) =>
    operations[name].perform(context, input) as never;
