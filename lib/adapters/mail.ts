// One way of writing a letter as MIME, for every carrier, and the SMTP carrier that both homes can use.
import { messageOf, RefusalError } from "../ports/errors.ts";
import { fail, pass, type Result } from "../ports/findings.ts";
import { idFrom } from "../ports/ids.ts";
import { type Letter, type Mail, UndeliverableError } from "../ports/mail.ts";

export type MailSettings = Readonly<{
  /** `LINKDRIFT_SMTP_URL` */
  smtpUrl?: string;
  /** `LINKDRIFT_MAIL_FROM`: an address, or `Name <address>`. */
  from?: string;
}>;

export type Sender = Readonly<{ name: string; address: string }>;

const ADDRESS = /^[^\s\p{Cc}@<>(),;:"\\]+@[^\s\p{Cc}@<>(),;:"\\]+$/u;
const SMTP_TIMEOUT_MS = 20_000;

export function senderOf(from: string | undefined): Sender {
  const [, name = "linkdrift", address = from?.trim() ?? ""] =
    /^\s*"?([^<>"]+?)"?\s*<([^<>]*)>\s*$/.exec(from ?? "") ?? [];
  if (ADDRESS.test(address)) return { name, address };
  throw new RefusalError("invalid", "LINKDRIFT_MAIL_FROM must be the sender's address, such as links@example.org.");
}

/** What SES may have verified for a sender: the address, its domain, or a domain above that. */
export function identitiesOf(address: string): string[] {
  const labels = address.replace(/^.*@/, "").split(".");
  return [address, ...labels.slice(0, -1).map((_, at) => labels.slice(at).join("."))];
}

/** The letter's id where that is safe in a header and a file name, or else a hash of it. */
export const safeIdOf = ({ id }: Letter): string =>
  /^[\w-]+(\.[\w-]+)*$/.test(id) && id.length <= 120 ? id : idFrom(id);

function unsubscribeHeaders(unsubscribeUrl: string | undefined): Record<string, { prepared: true; value: string }> {
  const href = unsubscribeUrl && URL.parse(unsubscribeUrl)?.href;
  if (!href) return {};
  // "Prepared" headers are not folded: some mail clients do not unfold this one.
  return {
    "List-Unsubscribe": { prepared: true, value: `<${href}>` },
    "List-Unsubscribe-Post": { prepared: true, value: "List-Unsubscribe=One-Click" },
  };
}

export async function toMime(letter: Letter, sender: Sender): Promise<Buffer> {
  if (!ADDRESS.test(letter.to)) throw new UndeliverableError(`${JSON.stringify(letter.to)} is not one mail address.`);
  const { default: MailComposer } = await import("nodemailer/lib/mail-composer");
  const composer = new MailComposer({
    from: sender,
    to: { name: "", address: letter.to },
    subject: letter.subject.replace(/[\s\p{Cc}]+/gu, " ").trim(),
    text: letter.text,
    html: letter.html,
    messageId: `<${safeIdOf(letter)}@${sender.address.split("@")[1]}>`,
    // Auto-Submitted keeps out-of-office replies from answering (RFC 3834).
    headers: { "Auto-Submitted": "auto-generated", ...unsubscribeHeaders(letter.unsubscribeUrl) },
    newline: "\r\n",
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return composer.compile().build();
}

/** No such domain exists (RFC 2606), and a bounce would count against the sender. */
export const isForNobody = ({ to }: Letter): boolean => /\.invalid$/i.test(to);

export function refuseInvalidDomain(letter: Letter): void {
  if (isForNobody(letter)) throw new UndeliverableError(`${letter.to} is not a real address.`);
}

/** A refused sign-in or sender is permanent too, but the administrator can mend it, and the letter must outlive that. */
function isFinal(error: unknown): boolean {
  const { responseCode = 0, command = "" } = error as { responseCode?: number; command?: string };
  const needsSignIn = responseCode === 530;
  return responseCode >= 500 && !needsSignIn && ["RCPT TO", "DATA"].includes(command);
}

function relayOf(smtpUrl: string): Readonly<{ relay: URL; options: object }> {
  const relay = URL.parse(smtpUrl);
  if (!relay?.hostname || !/^smtps?:$/.test(relay.protocol))
    throw new RefusalError("invalid", "LINKDRIFT_SMTP_URL must look like smtp://user:password@mail.example.org:587.");
  const options = {
    url: smtpUrl,
    connectionTimeout: SMTP_TIMEOUT_MS,
    greetingTimeout: SMTP_TIMEOUT_MS,
    socketTimeout: SMTP_TIMEOUT_MS,
  };
  return { relay, options };
}

/** Connects, and signs in if the address has a user. It sends nothing. */
export async function checkRelay(smtpUrl: string, from: string | undefined): Promise<Result> {
  const { createTransport } = await import("nodemailer");
  try {
    const [{ relay, options }, { address }] = [relayOf(smtpUrl), senderOf(from)];
    await createTransport(options).verify();
    return pass(`${relay.host} answers${relay.username ? " and takes the sign-in" : ""}. Mail is from ${address}.`);
  } catch (error) {
    const detail = `No mail can be sent: ${messageOf(error)}`;
    if (error instanceof RefusalError) return fail(detail, "Mend that setting.");
    return (error as { code?: string }).code === "EAUTH"
      ? fail(detail, "Mend the user and password in LINKDRIFT_SMTP_URL. Percent-encode any punctuation in them.")
      : fail(
          detail,
          "Check the host and port in LINKDRIFT_SMTP_URL, and that the mail server can be reached from here.",
        );
  }
}

export function smtpMail(smtpUrl: string, from: string | undefined): Mail {
  const { relay, options } = relayOf(smtpUrl);
  const sender = senderOf(from);
  return {
    async send(letter) {
      refuseInvalidDomain(letter);
      const raw = await toMime(letter, sender);
      const { createTransport } = await import("nodemailer");
      try {
        await createTransport(options).sendMail({ raw, envelope: { from: sender.address, to: [letter.to] } });
        return `${letter.to} through ${relay.host}`;
      } catch (cause) {
        const message = `The mail server ${relay.host} did not take the letter to ${letter.to}: ${messageOf(cause)}`;
        throw new (isFinal(cause) ? UndeliverableError : Error)(message, { cause });
      }
    },
  };
}
