import { GetAccountCommand, GetEmailIdentityCommand, SESv2Client } from "@aws-sdk/client-sesv2";
import { type Finding, fail, finding, pass, type Result, warn } from "../../../ports/findings.ts";
import { checkRelay, identitiesOf } from "../../mail.ts";
import { CLIENT_CONFIG, calling, errorName, remedyIfDenied, unavailable } from "../calls.ts";
import { readSecretSettings } from "../secrets.ts";
import type { Deployment } from "./deployment.ts";

async function checkSandbox(client: SESv2Client): Promise<Result> {
  const { ProductionAccessEnabled, SendingEnabled } = await calling("SES", client.send(new GetAccountCommand()));
  if (!SendingEnabled)
    return fail("SES has stopped this account's mail.", "SES's account dashboard says why, and how to resume.");
  if (ProductionAccessEnabled) return pass("The account is out of SES's sandbox.");
  return fail(
    "The account is in SES's sandbox, so mail to anyone who is not verified there is rejected.",
    "Request production access on SES's account dashboard, in the stack's region.",
  );
}

async function checkSender(client: SESv2Client, address: string): Promise<Result> {
  let pending: string | undefined;
  for (const EmailIdentity of identitiesOf(address)) {
    const identity = await client.send(new GetEmailIdentityCommand({ EmailIdentity })).catch((cause) => {
      if (errorName(cause) !== "NotFoundException") throw unavailable("SES", cause);
    });
    if (identity?.VerifiedForSendingStatus) return pass(`SES has verified ${EmailIdentity}.`);
    if (identity) pending ??= EmailIdentity;
  }
  return pending
    ? fail(
        `SES knows ${pending} but has not verified it, so mail waits.`,
        pending === address
          ? "Open the link in SES's mail to that address."
          : "Add the DNS records that SES shows for it.",
      )
    : fail(
        `SES knows neither ${address} nor its domain in this region, so mail waits.`,
        `Run "aws sesv2 create-email-identity --email-identity ${address}", and open the link in the mail.`,
      );
}

/** Checks the carrier that the stack uses: the relay if the secret names one, and otherwise SES. */
export async function inspectMail({ mailFrom, secretArn }: Deployment): Promise<Finding[]> {
  let sesSender: string | undefined;
  const carrier = await finding("mail", remedyIfDenied("secretsmanager:GetSecretValue"), async () => {
    const secret = secretArn ? await readSecretSettings(secretArn) : {};
    if (secret.LINKDRIFT_SMTP_URL) return checkRelay(secret.LINKDRIFT_SMTP_URL, mailFrom);
    sesSender = mailFrom;
    if (mailFrom) return pass(`Mail goes through SES, from ${mailFrom}.`);
    return warn(
      "The stack has no sender, so alerts go to the SNS topic alone and curators get no mail.",
      "Verify an address in SES, and deploy with -c mailFrom=ADDRESS.",
    );
  });
  const address = sesSender;
  if (address === undefined) return [carrier];
  const client = new SESv2Client(CLIENT_CONFIG);
  return Promise.all([
    finding("ses-sandbox", remedyIfDenied("ses:GetAccount"), () => checkSandbox(client)),
    finding("ses-sender", remedyIfDenied("ses:GetEmailIdentity"), () => checkSender(client, address)),
  ]);
}
