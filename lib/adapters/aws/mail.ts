import { SESv2Client, SendEmailCommand } from "@aws-sdk/client-sesv2";
import { messageOf } from "../../ports/errors.ts";
import { type Mail, UndeliverableError } from "../../ports/mail.ts";
import { type MailSettings, refuseInvalidDomain, senderOf, smtpMail, toMime } from "../mail.ts";
import { CLIENT_CONFIG, errorName, unavailable } from "./calls.ts";

/** The first is also what SES's sandbox says of a recipient who is not verified. */
const FINAL_ERRORS = ["MessageRejected", "BadRequestException"];

/** A rejection that names the sender, as when it is not yet verified, is one that the administrator can mend. */
function isFinal(error: unknown, sender: string): boolean {
  const message = messageOf(error).toLowerCase();
  return FINAL_ERRORS.includes(errorName(error)) && !message.split(/[\s,<>]+/).includes(sender.toLowerCase());
}

function sesMail(from: string): Mail {
  const client = new SESv2Client(CLIENT_CONFIG);
  const sender = senderOf(from);
  return {
    async send(letter) {
      refuseInvalidDomain(letter);
      const command = new SendEmailCommand({
        FromEmailAddress: sender.address,
        Destination: { ToAddresses: [letter.to] },
        Content: { Raw: { Data: await toMime(letter, sender) } },
      });
      try {
        return `${letter.to} through SES, as ${(await client.send(command)).MessageId}`;
      } catch (cause) {
        if (!isFinal(cause, sender.address)) throw unavailable("SES", cause);
        throw new UndeliverableError(`SES did not take the letter to ${letter.to}: ${messageOf(cause)}`, { cause });
      }
    },
  };
}

/** The campus relay if one is set, or else SES if a sender is, or else none. */
export function awsMail({ smtpUrl, from }: MailSettings): Mail | undefined {
  if (smtpUrl) return smtpMail(smtpUrl, from);
  return from ? sesMail(from) : undefined;
}
