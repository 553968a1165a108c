import { snsTopic } from "../../lib/adapters/aws/topic.ts";
import type { Ports } from "../../lib/ports/ports.ts";
import type { Environment } from "../../lib/settings/environment.ts";
import { mailOf } from "./mail.ts";
import { fromStack } from "./stores.ts";

const topic = snsTopic(fromStack("awsTopic"));

/** Which carriers there are decides whom a message is addressed to, so a function that only posts one needs them too. */
export const carriersOf = (environment: Environment): Pick<Ports, "mail" | "topic"> => ({
  mail: mailOf(environment),
  topic,
});
