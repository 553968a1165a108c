// The embedded home: a data folder, or memory.
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { SCRATCH, SCRATCH_DAYS } from "../../ports/blobs.ts";
import { type Clock, DAY_MS, HOUR_MS } from "../../ports/clock.ts";
import { messageOf, RefusalError, StoreUnavailableError } from "../../ports/errors.ts";
import { newSecret } from "../../ports/ids.ts";
import { type Mail, UndeliverableError } from "../../ports/mail.ts";
import type { EmbeddedPorts, Log } from "../../ports/ports.ts";
import { systemClock } from "../clock.ts";
import { isForNobody, type MailSettings, safeIdOf, senderOf, smtpMail, toMime } from "../mail.ts";
import { expireFiles, fileBlobs, memoryBlobs } from "./blobs.ts";
import { codeOf, PRIVATE_FOLDER, STORE_FILE, unavailable, writeWhole } from "./disk.ts";
import { type Engine, SPACE } from "./engine.ts";
import { inspectMachine } from "./inspection.ts";
import { memoryEngine } from "./memory-engine.ts";
import { embeddedQueue } from "./queue.ts";
import { type BlobServer, withSignedUrls } from "./signed-urls.ts";
import { embeddedFeed, embeddedTable } from "./table.ts";

/** `serveBlob` answers the signed addresses, all of which lie under `/blobs/`. */
export type LocalPorts = EmbeddedPorts & Readonly<{ serveBlob: BlobServer }>;

export type LocalOptions = Readonly<{ dataDir: string; log: Log; mail?: MailSettings; publicUrl?: string }>;

const SECRET_KEY = `${SPACE.meta}secret`;

const silentLog: Log = { info() {}, warn() {}, error() {} };

const portsOver = (
  engine: Engine,
  clock: Clock,
): Pick<EmbeddedPorts, "table" | "feed" | "queue" | "inbox" | "clock"> => ({
  table: embeddedTable(engine, clock),
  feed: embeddedFeed(engine),
  ...embeddedQueue(engine, clock),
  clock,
});

/** Keeps nothing and sends no mail. */
export function openMemory(options: Readonly<{ clock?: Clock; log?: Log; publicUrl?: string }> = {}): LocalPorts {
  const { clock = systemClock, log = silentLog, publicUrl } = options;
  const engine = memoryEngine();
  const signed = withSignedUrls(memoryBlobs(), { secret: newSecret(), clock, publicUrl });
  return { ...portsOver(engine, clock), ...signed, log, close: engine.close };
}

/** A letter sent twice overwrites its own file. */
function fileMail(mailDir: string, draftsDir: string, from = "linkdrift@localhost"): Mail {
  const sender = senderOf(from);
  return {
    async send(letter) {
      const path = join(mailDir, `${safeIdOf(letter)}.eml`);
      await writeWhole(draftsDir, path, await toMime(letter, sender));
      return path;
    },
  };
}

/** A letter with no real recipient is saved as a file and reported as undeliverable, so that its alert is not lost. */
const keepingUnaddressed = (smtp: Mail, files: Mail): Mail => ({
  async send(letter) {
    if (!isForNobody(letter)) return smtp.send(letter);
    throw new UndeliverableError(`The message was written to ${await files.send(letter)}.`);
  },
});

async function signingSecret(engine: Engine): Promise<string> {
  return (
    engine.read((reader) => reader.get(SECRET_KEY)) ??
    engine.write((reader, edits) => {
      const secret = reader.get(SECRET_KEY) ?? newSecret();
      edits.set(SECRET_KEY, secret);
      return secret;
    })
  );
}

/** Undefined if there is none. A folder that cannot be looked into is not taken for an empty one. */
function storeBytes(dataDir: string): number | undefined {
  try {
    return statSync(join(dataDir, STORE_FILE)).size;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw unavailable(dataDir, error);
  }
}

/** Blobs are written only once the store is set up. Starting afresh beside them would hide that every link is gone. */
function refuseIfStoreIsLost(dataDir: string): void {
  const blobsDir = join(dataDir, "blobs");
  if (storeBytes(dataDir) || !existsSync(blobsDir) || readdirSync(blobsDir).every((name) => name.startsWith(".")))
    return;
  // Another process may have made both since the first look.
  const sizeBytes = storeBytes(dataDir);
  if (sizeBytes) return;
  throw new StoreUnavailableError(
    `${join(dataDir, STORE_FILE)} is ${sizeBytes === 0 ? "empty" : "missing"}, but ${blobsDir} holds a store's files. ` +
      "Put the file back, or restore a backup into a new data folder. To start afresh, move this folder away.",
  );
}

export function hasStore(dataDir: string): boolean {
  refuseIfStoreIsLost(dataDir);
  return storeBytes(dataDir) !== undefined;
}

async function openEngine(dataDir: string, draftsDir: string): Promise<Engine> {
  refuseIfStoreIsLost(dataDir);
  try {
    await mkdir(draftsDir, { recursive: true, mode: PRIVATE_FOLDER });
    const { openSqliteEngine } = await import("./sqlite-engine.ts");
    return await openSqliteEngine(join(dataDir, STORE_FILE));
  } catch (error) {
    throw error instanceof RefusalError ? error : unavailable(dataDir, error);
  }
}

/** Several processes may open one folder at once. */
export async function openLocal({ dataDir, log, mail = {}, publicUrl }: LocalOptions): Promise<LocalPorts> {
  const [blobsDir, draftsDir] = [resolve(dataDir, "blobs"), resolve(dataDir, "drafts")];
  const files = fileMail(resolve(dataDir, "mail"), draftsDir, mail.from);
  const carrier = mail.smtpUrl ? keepingUnaddressed(smtpMail(mail.smtpUrl, mail.from), files) : files;
  const engine = await openEngine(resolve(dataDir), draftsDir);
  const secret = await signingSecret(engine);

  async function tidy(): Promise<void> {
    try {
      await expireFiles(blobsDir, SCRATCH, systemClock.nowMs() - SCRATCH_DAYS * DAY_MS);
      // A draft this old was left by a process that was killed.
      await expireFiles(draftsDir, "", systemClock.nowMs() - DAY_MS);
    } catch (error) {
      log.warn(`Could not delete expired files: ${messageOf(error)}`);
    }
  }
  let tidying = tidy();
  const timer = setInterval(() => {
    tidying = tidying.then(tidy);
  }, HOUR_MS).unref();

  return {
    ...portsOver(engine, systemClock),
    ...withSignedUrls(fileBlobs(blobsDir, draftsDir), { secret, clock: systemClock, publicUrl }),
    log,
    mail: carrier,
    inspect: () => inspectMachine(resolve(dataDir), mail),
    async close() {
      clearInterval(timer);
      await tidying;
      await engine.close();
    },
  };
}
