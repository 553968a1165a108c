// Any list that `import` reads, such as a spreadsheet, a catalogue's records or a feed.
import { basename } from "node:path";
import { readIsolated } from "../../../formats/isolated.ts";
import { MOST_LIST_BYTES } from "../../../formats/links/gatherer.ts";
import { readRange } from "../../../formats/source.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { groupBy } from "../../../ports/many.ts";
import { keepOnly } from "../../../store/marc-records.ts";
import type { Connector, PageReport } from "./connector.ts";

export const connector: Connector = {
  recognize: ({ answer, isFolder }) => (isFolder || (answer && answer.status !== 200) ? undefined : {}),
  async *read(scan) {
    const { file, url } = scan;
    const bytes = await file();
    const name = basename(bytes.name);
    if (bytes.sizeBytes > MOST_LIST_BYTES)
      throw new RefusalError("too-large", `${name} is too large to scan. Import it instead.`);
    const whole = await readRange(bytes, { start: 0, end: bytes.sizeBytes });
    const {
      entries,
      format,
      more,
      records: marc = [],
    } = await readIsolated("links", whole, { name, baseUrl: url, keepsRecords: true });
    if (more) throw new RefusalError("invalid", `${name} goes on at ${more[0]}. Scan its address, or import it.`);
    if (!entries.some((entry) => entry.url)) throw new RefusalError("invalid", `${name} holds no links.`);
    const cited = entries.filter((entry) => entry.cited && !entry.isInactive);
    // A feed drops its old items as a matter of course, so each of its items is a page, and stays.
    const isFeed = format === "feed";
    const records = groupBy(cited, (entry) => (isFeed ? entry.cited : JSON.stringify(entry.citedBy ?? {})));
    const reports = [...records].map(
      ([key, links]): PageReport => ({
        key,
        page: { ...links[0]?.citedBy, links: links.map(({ where: _, citedBy: __, ...link }) => link) },
      }),
    );
    if (!scan.dryRun) await keepOnly(scan.home, scan.collectionId, scan.key, marc);
    yield { reports };
    return { isPartial: isFeed };
  },
};
