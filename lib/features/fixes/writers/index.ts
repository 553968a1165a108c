// The systems that can be written to with a credential. Their names are those of the sources' kinds, and are stored.
import type { Home } from "../../../settings/home.ts";
import type { Credential } from "../../sources/index.ts";
import type { SystemWriter } from "./writer.ts";

export const SYSTEM_NAMES = ["wordpress", "mediawiki", "koha"] as const;
export type SystemName = (typeof SYSTEM_NAMES)[number];

/** `url` is that of the source, which is its API's. */
type System = Readonly<{ label: string; open(home: Home, credential: Credential, url: string): Promise<SystemWriter> }>;

export const SYSTEMS: Readonly<Record<SystemName, System>> = {
  wordpress: {
    label: "WordPress",
    open: async (...given) => (await import("./wordpress.ts")).wordPressWriter(...given),
  },
  mediawiki: {
    label: "MediaWiki",
    open: async (...given) => (await import("./mediawiki.ts")).mediaWikiWriter(...given),
  },
  koha: { label: "Koha", open: async (...given) => (await import("./koha.ts")).kohaWriter(...given) },
};

export const systemOf = (kind: string | undefined): SystemName | undefined =>
  SYSTEM_NAMES.find((name) => name === kind);

/** Koha is no source: its records come in lists, under any name. A collection's one Koha has its credential under this key. */
export const KOHA = "koha:";
