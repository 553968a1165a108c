// The stack's table, bucket and queue. A function that needs no more is spared the web client in its bundle.
import { openAws } from "../../lib/adapters/aws/open.ts";
import { refuseSetting, settingOf } from "../../lib/settings/environment.ts";
import { log } from "./handler.ts";

/** A variable that the stack sets: `awsTable` is `LINKDRIFT_AWS_TABLE`. */
export const fromStack = (name: string): string =>
  settingOf(process.env, name) ?? refuseSetting(name, "set by the stack");

export const stores = openAws(
  {
    table: fromStack("awsTable"),
    bucket: fromStack("awsBucket"),
    queue: fromStack("awsQueue"),
    deadVisits: fromStack("awsDeadVisits"),
  },
  log,
);
