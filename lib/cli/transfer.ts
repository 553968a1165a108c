// Moves a file to or from the store: directly on this machine, and by a signed address on a server.
import { exportKey } from "../app/exports/job.ts";
import { uploadKey } from "../app/imports/operations.ts";
import type { Source } from "../formats/source.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { saveWhole } from "./files.ts";
import type { Session } from "./session.ts";

async function request(session: Session, url: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(new URL(url, session.server), init).catch((cause) => {
    throw new RefusalError("conflict", `The file could not be transferred: ${messageOf(cause.cause ?? cause)}`, {
      cause,
    });
  });
  if (response.ok) return response;
  throw new RefusalError("conflict", `The file could not be transferred (HTTP ${response.status}). Try again.`);
}

/** Answers with the upload's id. */
export async function upload(
  session: Session,
  collectionId: string,
  source: Source,
  content: "links" | "captures" = "links",
): Promise<string> {
  const { sizeBytes } = source;
  const created = await session.call("createUpload", { id: collectionId, sizeBytes, content });
  const body = source.stream({ start: 0, end: sizeBytes });
  if (session.server === undefined)
    await (await session.home()).blobs.put(uploadKey(collectionId, created.upload), body);
  else
    await request(session, created.url, {
      method: "PUT",
      body,
      duplex: "half",
      headers: { "content-length": String(sizeBytes) },
    });
  return created.upload;
}

/** Saves a finished export, whole or not at all. */
export async function download(session: Session, jobId: string, path: string): Promise<void> {
  const { url } = await session.call("getDownload", { id: jobId });
  const bytes =
    session.server === undefined
      ? await (await session.home()).blobs.stream(exportKey(jobId))
      : (await request(session, url)).body;
  await saveWhole(path, bytes ?? [], { signal: session.interruption() });
}
