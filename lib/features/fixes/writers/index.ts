// The systems that can be written to with a credential. Their names are those of the sources' kinds, and are stored.
import type { Home } from "../../../settings/home.ts";
import { apiOf, type Credential } from "../../sources/index.ts";
import type { SystemWriter } from "./writer.ts";

export const SYSTEM_NAMES = ["wordpress", "mediawiki", "koha"] as const;
export type SystemName = (typeof SYSTEM_NAMES)[number];

type System = Readonly<{ label: string; open(home: Home, credential: Credential): Promise<SystemWriter> }>;

export const SYSTEMS: Readonly<Record<SystemName, System>> = {
  wordpress: {
    label: "WordPress",
    open: async (home, credential) =>
      (await import("./wordpress.ts")).wordPressWriter(home, credential, credential.url),
  },
  mediawiki: {
    label: "MediaWiki",
    open: async (home, credential) =>
      (await import("./mediawiki.ts")).mediaWikiWriter(home, credential, apiOf(credential.url)),
  },
  koha: { label: "Koha", open: async (home, credential) => (await import("./koha.ts")).kohaWriter(home, credential) },
};

export const systemOf = (kind: string | undefined): SystemName | undefined =>
  SYSTEM_NAMES.find((name) => name === kind);

/** Koha is no source: its records come in lists, under any name. A collection's one Koha has its credential under this key. */
export const KOHA = "koha:";
