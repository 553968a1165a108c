// Every operation, kind of job and listener, found among the exports of the modules below and of the features.

import { loadParts } from "../features/list.ts";
import type { Fields } from "../ports/table.ts";
import * as accounts from "./accounts/index.ts";
import * as activity from "./activity.ts";
import * as batches from "./batches/index.ts";
import * as citations from "./citations.ts";
import * as collections from "./collections.ts";
import * as comparisons from "./comparisons.ts";
import * as decisions from "./decisions.ts";
import * as doctor from "./doctor/index.ts";
import * as elsewhere from "./elsewhere.ts";
import type { Listener } from "./events.ts";
import * as exporting from "./exports/index.ts";
import * as feedback from "./feedback.ts";
import * as importing from "./imports/index.ts";
import * as incidents from "./incidents.ts";
import * as installation from "./installation.ts";
import type { JobKind } from "./jobs/job.ts";
import * as jobs from "./jobs/operations.ts";
import * as linkActions from "./link-actions.ts";
import * as links from "./links.ts";
import * as moves from "./moves.ts";
import * as oneLink from "./one-link.ts";
import type { Context, Operation } from "./operation.ts";
import * as schedule from "./schedule.ts";
import * as selectors from "./selectors.ts";
import * as subscriptions from "./subscriptions.ts";
import * as tokens from "./tokens.ts";
import * as visits from "./visits.ts";

const core = {
  ...collections,
  ...links,
  ...linkActions,
  ...moves,
  ...oneLink,
  ...elsewhere,
  ...citations,
  ...visits,
  ...comparisons,
  ...selectors,
  ...incidents,
  ...decisions,
  ...batches,
  ...feedback,
  ...activity,
  ...subscriptions,
  ...importing,
  ...exporting,
  ...schedule,
  ...jobs,
  ...accounts,
  ...tokens,
  ...installation,
  ...doctor,
};
const offered: object[] = [core, ...(await loadParts("operations"))];

/** Each feature adds the type of its operations' module here, so that a call by name is checked like any other. */
// biome-ignore lint/suspicious/noEmptyInterface: the features declare its members
export interface OfferedByFeatures {}

/** Turns `A | B` into `A & B`. */
type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Offered = AllOf<typeof core | OfferedByFeatures[keyof OfferedByFeatures]>;

export type OperationName = {
  [Name in keyof Offered]: Offered[Name] extends { type: "operation" } ? Name : never;
}[keyof Offered];
export type InputOf<Name extends OperationName> = Parameters<Offered[Name]["perform"]>[1];
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Offered[Name]["perform"]>>;

/** Performs an operation by name, here or on a server. */
export type Call = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

const ofType = (type: string): [string, unknown][] =>
  offered.flatMap(Object.entries).filter(([, value]) => value?.type === type);

/** The names are the API's operation ids, so they cannot change. */
export const operations = Object.fromEntries(ofType("operation")) as Record<OperationName, Operation<object>>;

export const jobKinds: ReadonlyMap<string, JobKind<Fields, Fields>> = new Map(
  ofType("job")
    .map(([, value]) => value as JobKind<Fields, Fields>)
    .map((kind) => [kind.kind, kind]),
);

export const listeners = ofType("listener").map(([, value]) => value as Listener);

export const callAs =
  (context: Context): Call =>
  (name, input) =>
    operations[name].perform(context, input) as never;
