// The one list of connectors. The first that recognizes a candidate reads it, so the particular come before the general.
import { LINKED_FILES } from "../linked-files.ts";
import type { Connector } from "./connector.ts";

type Listed = Readonly<{
  /** What the console calls this kind of source. */
  label: string;
  /** Loaded only when it is used, so that the help and the screens can name the kinds cheaply. */
  load(): Promise<Readonly<{ connector: Connector }>>;
}>;

/** The names are stored, and `scan --kind` takes them, so they cannot change. */
export const CONNECTORS: Readonly<Record<string, Listed>> = {
  wordpress: { label: "WordPress", load: () => import("./wordpress.ts") },
  "wordpress-export": { label: "WordPress export", load: () => import("./wordpress-export.ts") },
  mediawiki: { label: "MediaWiki", load: () => import("./mediawiki.ts") },
  libguides: { label: "LibGuides export", load: () => import("./libguides.ts") },
  "oai-pmh": { label: "Repository (OAI-PMH)", load: () => import("./oai-pmh.ts") },
  "archive-it": { label: "Archive-It", load: () => import("./archive-it.ts") },
  folder: { label: "Folder", load: () => import("./folder.ts") },
  document: { label: "Document", load: () => import("./document.ts") },
  site: { label: "Web site", load: () => import("./site/index.ts") },
  list: { label: "List", load: () => import("./list.ts") },
};

/** Those above are what a user can ask to have scanned. This also knows the source that a setting makes. */
export const connectorNamed = (kind: string): Listed | undefined =>
  kind === LINKED_FILES ? { label: "Linked files", load: () => import("./linked-files.ts") } : CONNECTORS[kind];
