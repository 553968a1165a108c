// Where a citation is mended: by which writer, or why only by hand.
import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import type { Citation } from "../../store/records/citation.ts";
import { credentialsOf, knownVersions, type Source, sourcesOf } from "../sources/index.ts";
import { KOHA, SYSTEMS, systemOf } from "./writers/index.ts";
import type { Draft, Writer } from "./writers/writer.ts";

export type Destination = Readonly<{
  /** The source's key, or `KOHA`. */
  source: string;
  /** The name by which its writer opens the page. */
  recordId?: string;
  /** Absent if there is a writer for it. */
  whyByHand?: string;
  /** It would have a writer if it had a credential. */
  isUnconnected?: boolean;
}>;

export type Destinations = Readonly<{
  of(citation: Citation): Destination;
  sourceFor(key: string | undefined): Source | undefined;
  /** Refuses a source that cannot be written to. */
  writerFor(key: string): Promise<Writer>;
  /** Undefined if no scan has given the page a version. */
  isAsScanned(key: string, draft: Draft): Promise<boolean | undefined>;
}>;

const ONLY_BY_COMMAND = "Files are written only by linkdrift fix, on the machine that has them.";
const FOLDER_ELSEWHERE = "The folder is on another machine, which sent only its links.";
const LISTED = "A list is mended in the system that it came from.";
const NO_WRITER = "This kind of source cannot be written to.";

/** Of the lists, only plain text can be changed without knowing more of its format. */
const hasFiles = ({ path, kind }: Source): boolean =>
  path !== undefined && (kind === "folder" || kind === "document" || (kind === "list" && /\.txt$/i.test(path)));

/** The record that cites a link may be one of many in its file, so the file is known by its address. */
const fileOf = ({ path = "", kind }: Source, { url = "" }: Citation): string =>
  kind === "folder" ? relative(path, fileURLToPath(url)).replaceAll(sep, "/") : "";

function cached<T>(load: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const known = new Map<string, Promise<T>>();
  return (key) => known.get(key) ?? (known.set(key, load(key)).get(key) as Promise<T>);
}

export async function destinationsOf(home: Home, collectionId: string, withFiles: boolean): Promise<Destinations> {
  const sources = new Map((await sourcesOf(home.table, collectionId)).map((source) => [source.key, source]));
  const credentials = new Map((await credentialsOf(home.table, collectionId)).map((one) => [one.source, one]));

  function of(citation: Citation): Destination {
    const { source: key = "", recordId = "" } = citation;
    const source = sources.get(key);
    if (source && hasFiles(source))
      return { source: key, recordId: fileOf(source, citation), whyByHand: withFiles ? undefined : ONLY_BY_COMMAND };
    const [system, isNumbered] = [systemOf(source?.kind), /^\d{1,12}$/.test(recordId)];
    if (system && isNumbered && credentials.has(key)) return { source: key, recordId };
    if (system && isNumbered)
      return {
        source: key,
        recordId,
        isUnconnected: true,
        whyByHand: `Connect to ${SYSTEMS[system].label}, and this can be written for you.`,
      };
    const isListed = !source || source.kind === "list";
    if (isListed && isNumbered && credentials.has(KOHA)) return { source: KOHA, recordId };
    const whyByHand = source?.kind === "folder" ? FOLDER_ELSEWHERE : isListed ? LISTED : NO_WRITER;
    return { source: key, recordId: recordId || citation.url, whyByHand };
  }

  const writerFor = cached(async (key): Promise<Writer> => {
    const [source, credential] = [sources.get(key), credentials.get(key)];
    if (source && hasFiles(source)) {
      if (!withFiles) throw new RefusalError("unauthorized", ONLY_BY_COMMAND);
      return (await import("./writers/folder.ts")).folderWriter(source);
    }
    const system = key === KOHA ? "koha" : systemOf(source?.kind);
    if (!system || !credential) throw new RefusalError("unauthorized", "Its source has been removed or disconnected.");
    return SYSTEMS[system].open(home, credential, source?.url ?? credential.url);
  });

  const versionsOf = cached(async (key) => {
    const source = sources.get(key);
    return source && knownVersions(home, source);
  });

  return {
    of,
    writerFor,
    sourceFor: (key = "") => sources.get(key),
    async isAsScanned(key, { scanned }) {
      const known = scanned && (await versionsOf(key))?.get(scanned.key);
      return known ? known.split(" ")[0] === scanned.version : undefined;
    },
  };
}
