// The readers that `readIsolated` can run, and the messages that pass between the two processes.
import { RefusalError } from "../ports/errors.ts";
import type { CitingDocument } from "./documents/citing.ts";
import type { LinkList } from "./links/entry.ts";
import type { Part, PartOptions } from "./links/part.ts";
import type { StoryLink } from "./stories/story.ts";

export type Results = Readonly<{
  links: LinkList;
  part: Part | undefined;
  stories: StoryLink[];
  document: CitingDocument | undefined;
}>;
export type Request = Readonly<{ reader: keyof Results; bytes: Uint8Array; options: PartOptions }>;
export type Reply = Readonly<{
  result?: Results[keyof Results];
  /** An error loses its class on the way, so a refusal travels as its parts. */
  refusal?: Pick<RefusalError, "kind" | "message">;
  failure?: unknown;
}>;

async function read({ reader, bytes, options }: Request): Promise<Reply["result"]> {
  if (reader === "links") return (await import("./links/read.ts")).readLinks(bytes, options);
  if (reader === "document") return (await import("./documents/read.ts")).readDocument(bytes, options);
  if (reader === "part") return (await import("./links/part.ts")).readPart(bytes, options);
  const [{ readStories }, { bytesSource }] = await Promise.all([import("./stories/read.ts"), import("./source.ts")]);
  return readStories(bytesSource(options.name ?? "The file", bytes));
}

export const answer = (request: Request): Promise<Reply> =>
  read(request).then(
    (result) => ({ result }),
    (error) =>
      error instanceof RefusalError ? { refusal: { kind: error.kind, message: error.message } } : { failure: error },
  );
