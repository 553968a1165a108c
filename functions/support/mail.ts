import { awsMail } from "../../lib/adapters/aws/mail.ts";
import type { Mail } from "../../lib/ports/mail.ts";
import { type Environment, settingOf } from "../../lib/settings/environment.ts";

export const mailOf = (environment: Environment): Mail | undefined =>
  awsMail({ smtpUrl: settingOf(environment, "smtpUrl"), from: settingOf(environment, "mailFrom") });
