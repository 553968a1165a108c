// The doctor's checks of one machine. They need no open store, so they can say why one does not open.
import { existsSync } from "node:fs";
import { rm, statfs, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../ports/errors.ts";
import { type Finding, fail, finding, pass, type Result, warn } from "../../ports/findings.ts";
import { newId } from "../../ports/ids.ts";
import { checkRelay, type MailSettings, senderOf } from "../mail.ts";
import { PRIVATE_FILE } from "./disk.ts";

/** Under the first, one import or a full write-ahead log can fill the disk. */
const LEAST_FREE_MB = { fail: 100, warn: 1000 };

const nearestExisting = (path: string): string =>
  existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));

async function checkFolder(dataDir: string): Promise<Result> {
  const existing = nearestExisting(dataDir);
  const probe = join(existing, `.linkdrift-${newId()}`);
  try {
    await writeFile(probe, "linkdrift doctor", { flag: "wx", mode: PRIVATE_FILE }).finally(() =>
      rm(probe, { force: true }),
    );
  } catch (error) {
    return fail(
      `Nothing can be written in ${existing}: ${messageOf(error)}`,
      "Run linkdrift as the folder's owner, or name another folder with --data or LINKDRIFT_DATA.",
    );
  }
  return pass(existing === dataDir ? `${dataDir} can be written.` : `${dataDir} is not there yet, and can be made.`);
}

async function checkSpace(dataDir: string): Promise<Result> {
  const { bavail, bsize } = await statfs(nearestExisting(dataDir));
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  const detail = `The data folder's disk has ${freeMb.toLocaleString("en")} MB free.`;
  const remedy = "Make room on that disk, or move the data folder to another.";
  if (freeMb < LEAST_FREE_MB.fail) return fail(detail, remedy);
  return freeMb < LEAST_FREE_MB.warn ? warn(detail, remedy) : pass(detail);
}

async function checkMail(dataDir: string, { smtpUrl, from }: MailSettings): Promise<Result> {
  if (smtpUrl) return checkRelay(smtpUrl, from);
  if (from) senderOf(from);
  return warn(
    `No mail is sent. Alerts are written to files in ${join(dataDir, "mail")}.`,
    "To have them mailed, set LINKDRIFT_SMTP_URL and LINKDRIFT_MAIL_FROM.",
  );
}

export const inspectMachine = (dataDir: string, mail: MailSettings): Promise<Finding[]> =>
  Promise.all([
    finding("folder", "Check that the data folder's disk is mounted.", () => checkFolder(dataDir)),
    finding("space", "Check that you may read the data folder.", () => checkSpace(dataDir)),
    finding("mail", "Check LINKDRIFT_SMTP_URL and LINKDRIFT_MAIL_FROM.", () => checkMail(dataDir, mail)),
  ]);
