// Sends WARC and WACZ files to a collection's store, for a job to read.
import { basename } from "node:path";
import { fileSource } from "../formats/source.ts";
import { RefusalError } from "../ports/errors.ts";
import type { Session } from "./session.ts";
import { upload } from "./transfer.ts";

export async function uploadAll(
  session: Session,
  collection: string,
  paths: readonly string[],
): Promise<{ upload: string; name: string }[]> {
  const { id } = await session.call("getCollection", { id: collection });
  const sources = await Promise.all(paths.map((path) => fileSource(path)));
  const empty = sources.find(({ sizeBytes }) => sizeBytes === 0);
  if (empty) throw new RefusalError("invalid", `${empty.name} is empty. Give a .warc, .warc.gz or .wacz file.`);
  const uploads = [];
  for (const source of sources) {
    session.progress.show("files copied", uploads.length, paths.length);
    uploads.push({ upload: await upload(session, id, source, "captures"), name: basename(source.name) });
  }
  return uploads;
}
