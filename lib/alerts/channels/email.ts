// Mail, as a letter with a plain and an HTML part.
import { RefusalError } from "../../ports/errors.ts";
import { type Letter, UndeliverableError } from "../../ports/mail.ts";
import type { Home } from "../../settings/home.ts";
import type { Bulletin } from "../../store/records/delivery.ts";
import { withSignInLink } from "../../store/sign-in-links.ts";
import { unsubscribeToken } from "../unsubscribing.ts";
import { mailHtml } from "../wording/html.ts";
import { type Action, commandWord, messageFor } from "../wording/message.ts";
import { type Footer, mailText } from "../wording/text.ts";
import type { Outgoing, SubscriberChannel } from "./channel.ts";

/** Stands in when there is no one to tell. The embedded home writes such mail to a file, and no server is given it. */
export const NOBODY = "nobody@linkdrift.invalid";

const MOST_ADDRESS_CHARS = 254;
/** One bare address. A name, a list or a comment would let one subscription reach others. */
const MAIL_ADDRESS = /^[^\s\p{C}@<>()[\],;:"\\]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;
/** A mail domain has an ending, unless it is this machine. */
const WHOLE_DOMAIN = /(@localhost|@.+\.\p{L}[\p{L}\p{N}-]+)$/iu;

function cleanAddress(target: string): string {
  const address = target.trim().replace(/^mailto:/i, "");
  if (address.length > MOST_ADDRESS_CHARS || !MAIL_ADDRESS.test(address))
    throw new RefusalError("invalid", "Give one mail address, such as curator@example.org, with no name or brackets.");
  if (!WHOLE_DOMAIN.test(address))
    throw new RefusalError("invalid", `${address} lacks the end of its domain, such as .org. Give the whole address.`);
  return address;
}

function footerOf({ collection }: Bulletin, { delivery, subscription }: Outgoing, publicUrl?: string): Footer {
  if (!subscription) {
    const reason =
      delivery.recipient === NOBODY
        ? "No one is subscribed to these links, and LINKDRIFT_ADMIN_EMAIL is not set."
        : "You get this as the administrator, because no one is subscribed to these links.";
    const command = `linkdrift subscribe ${commandWord(collection)} ADDRESS`;
    return { reason, action: { label: "To subscribe someone", command } };
  }
  const { cadence, owner, id } = subscription;
  const what = cadence === "at-once" ? "alerts" : `a ${cadence} digest`;
  const action: Action = publicUrl
    ? { label: "Unsubscribe", url: `${publicUrl}/unsubscribe/${unsubscribeToken(subscription)}` }
    : { label: "To unsubscribe", command: `linkdrift unsubscribe ${commandWord(collection)} ${id}` };
  return {
    reason: `You are subscribed to ${what} for ${owner ? `the links of ${owner} in ` : ""}this collection.`,
    action,
  };
}

async function letterOf(home: Home, outgoing: Outgoing): Promise<Letter> {
  const { publicUrl } = home.settings;
  const { delivery, content } = outgoing;
  const envelope = { id: delivery.id, to: delivery.recipient, subject: delivery.subject };
  if ("text" in content) {
    const { text, html, unsubscribeUrl, signIn } = content;
    return { ...envelope, text: signIn ? await withSignInLink(home, text, signIn) : text, html, unsubscribeUrl };
  }
  const message = messageFor(content, publicUrl);
  const footer = footerOf(content, outgoing, publicUrl);
  return {
    ...envelope,
    text: mailText(message, footer),
    html: mailHtml(message, footer),
    unsubscribeUrl: footer.action && "url" in footer.action ? footer.action.url : undefined,
  };
}

async function sendMail(home: Home, outgoing: Outgoing): Promise<string> {
  const { mail } = home;
  if (!mail)
    throw new UndeliverableError(
      "No mail can be sent, because the deployment has no sender. Verify an address in SES and deploy with it as the sender.",
    );
  try {
    return await mail.send(await letterOf(home, outgoing));
  } catch (cause) {
    if (outgoing.delivery.recipient !== NOBODY || !(cause instanceof UndeliverableError)) throw cause;
    const remedy = "There is no one to tell: subscribe someone, or set LINKDRIFT_ADMIN_EMAIL.";
    throw new UndeliverableError(`${remedy} ${cause.message}`, { cause });
  }
}

export const email: SubscriberChannel = {
  label: "Mail",
  target: { clean: cleanAddress, ignoresCase: true, masked: (address) => address, maskedIn: (text) => text },
  recognizes: (target) => !target.includes("/"),
  recipientKey: ({ recipient }) => recipient,
  // Whoever has mended the mail settings and runs again expects the mail at once.
  isRetriedByEveryRun: true,
  send: sendMail,
};
