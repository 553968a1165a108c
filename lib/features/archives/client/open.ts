// Choosing an archive from what a user asked for and what the installation has set.

import { RefusalError } from "../../../ports/errors.ts";
import type { WebSettings } from "../../../web/contract.ts";
import { isClearedFor } from "../../../web/public.ts";
import { serviceSetting } from "../../../web/service.ts";
import type { ServiceName } from "../../../web/services.ts";
import type { Access, Archive } from "./archive.ts";
import { archiveItArchive, waybackArchive } from "./cdx.ts";
import { timeMapArchive } from "./timemap.ts";

/** With none of these, the installation's TimeMap service is used if it has one, and else its Wayback Machine. */
export type ArchiveChoice = Readonly<{
  /** The base of a CDX server and its replay, in place of the installation's. */
  archive?: string;
  /** The number of an Archive-It collection. */
  archiveIt?: string;
  /** What goes before a page's address to make its TimeMap's. */
  timemap?: string;
}>;

function checkedAddress(address: string): string {
  if (/^https?:$/.test(URL.parse(address)?.protocol ?? "")) return address.replace(/(?<!\/)\/+$/, "");
  throw new RefusalError("invalid", "An archive's address must start with http:// or https://.");
}

/** The address of the archive that a choice comes to. Undefined when that service is switched off. */
export function archiveUrlOf(
  { services }: WebSettings,
  { archive, archiveIt, timemap }: ArchiveChoice,
): string | undefined {
  return (
    archive ??
    timemap ??
    (archiveIt === undefined ? (services.timemapUrl ?? services.waybackUrl) : services.archiveItUrl)
  );
}

/** An archive that may not be told of a link is not asked, and lists no copies of it. */
export function openArchive(access: Access, choice: ArchiveChoice = {}): Archive {
  const { web } = access;
  const archive = chosenArchive(access, choice);
  const archiveUrl = archiveUrlOf(web.settings, choice);
  return {
    ...archive,
    list: async (url, period) => ((await isClearedFor(web, url, archiveUrl)) ? archive.list(url, period) : []),
  };
}

/** `access.trusted` applies to an address in `choice`. The installation's own addresses are always trusted. */
function chosenArchive(access: Access, { archive, archiveIt, timemap }: ArchiveChoice): Archive {
  const { services } = access.web.settings;
  if (timemap !== undefined && (archive ?? archiveIt) !== undefined)
    throw new RefusalError("invalid", "Name a TimeMap service or an archive with an index, not both.");
  if (archiveIt !== undefined && !/^(\d+|org-\d+|all)$/.test(archiveIt))
    throw new RefusalError("invalid", "An Archive-It collection is named by the number in its address, such as 3308.");

  function reach(given: string | undefined, service: ServiceName): [Access, string] {
    if (given !== undefined) return [access, checkedAddress(given)];
    return [{ ...access, trusted: true }, serviceSetting(access.web, service)];
  }

  if (archiveIt !== undefined) return archiveItArchive(...reach(archive, "archiveItUrl"), archiveIt);
  if (archive === undefined && (timemap ?? services.timemapUrl) !== undefined)
    return timeMapArchive(...reach(timemap, "timemapUrl"));
  return waybackArchive(...reach(archive, "waybackUrl"));
}
