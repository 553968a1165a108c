// Chooses the embedded adapters, and makes a home of them.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { hasStore, type LocalPorts, openLocal, openMemory } from "../adapters/local/open.ts";
import type { MailSettings } from "../adapters/mail.ts";
import { refuseIfHalfRestored } from "../app/backup/unfinished.ts";
import { JudgeThread } from "../judge/judge-thread.ts";
import { noteTime } from "../pipeline/embedded/timekeeping.ts";
import { SECOND_MS } from "../ports/clock.ts";
import type { Log } from "../ports/ports.ts";
import { type Environment, settingOf } from "../settings/environment.ts";
import type { EmbeddedHome } from "../settings/home.ts";
import { readSettings, type Settings } from "../settings/settings.ts";
import { type MigrationOptions, migrate } from "../store/migration/migrate.ts";
import { createWeb } from "../web/web.ts";
import { tuneForManyLinks } from "./tuning.ts";

export type LocalHome = EmbeddedHome & LocalPorts;

export type HomeOptions = Readonly<{
  data?: string;
  allowPrivate?: boolean;
  allowRange?: string[];
  hostDelay?: number;
}>;

/**
 * `kept` makes the store if need be, `read` leaves an absent one absent, and `none` stores nothing.
 * `restored` is like `kept`, and also opens a store that is half restored.
 */
export type Storage = "kept" | "restored" | "read" | "none";

export const dataDirOf = (environment: Environment, { data }: HomeOptions): string =>
  resolve(data ?? settingOf(environment, "data") ?? join(homedir(), ".linkdrift"));

export const mailSettingsOf = (environment: Environment): MailSettings => ({
  smtpUrl: settingOf(environment, "smtpUrl"),
  from: settingOf(environment, "mailFrom"),
});

function settingsOf(environment: Environment, { allowPrivate, allowRange, hostDelay }: HomeOptions): Settings {
  const settings = readSettings(environment);
  return {
    ...settings,
    allowPrivate: allowPrivate ?? allowRange ?? settings.allowPrivate,
    hostDelayMs: hostDelay === undefined ? settings.hostDelayMs : hostDelay * SECOND_MS,
  };
}

export async function openHome(
  environment: Environment,
  options: HomeOptions,
  log: Log,
  storage: Storage,
  onMigration?: MigrationOptions["onProgress"],
): Promise<LocalHome> {
  const settings = settingsOf(environment, options);
  const dataDir = dataDirOf(environment, options);
  const mail = mailSettingsOf(environment);
  const onDisk = storage === "read" ? hasStore(dataDir) : storage !== "none";
  const ports = onDisk ? await openLocal({ dataDir, log, mail, publicUrl: settings.publicUrl }) : openMemory({ log });
  // Any command with a store may have to migrate it or update a large catalogue. The flag is set no earlier than this
  // because Node loads its own modules more slowly afterwards.
  if (onDisk) tuneForManyLinks();
  try {
    if (storage !== "restored") await refuseIfHalfRestored(ports.table);
    if (onDisk && storage !== "restored") await migrate(ports, { onProgress: onMigration });
    if (storage === "kept") await noteTime(ports);
    const web = createWeb(ports, settings, { findBrowser: true, secondCore: true });
    const judgeThread = new JudgeThread();
    const close = async (): Promise<void> => {
      await Promise.all([web.release(), judgeThread.close()]).finally(ports.close);
    };
    return { ...ports, settings, web, judgeThread, close };
  } catch (error) {
    await ports.close();
    throw error;
  }
}
