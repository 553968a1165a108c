// Packs files into a WACZ 1.1.1 as they stream by, and adds the manifest with their hashes.
import { createHash } from "node:crypto";
import { type PassThrough, Readable } from "node:stream";
import { ZipFile } from "yazl";
import { digestOf } from "../../../formats/warc/write.ts";
import { iso } from "../../../ports/clock.ts";

export type Member = Readonly<{ path: string; read(): AsyncIterable<Uint8Array> }>;
export type About = Readonly<{ title: string; description: string; software: string; createdMs: number }>;

/** Without the type, Frictionless, with which py-wacz validates, reads the list of pages as a table. */
type Resource = Readonly<{ name: string; path: string; type: "file"; hash: string; bytes: number }>;

export function packWacz(members: readonly Member[], { createdMs, ...about }: About): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const fail = (error: Error): void => void output.destroy(error);
  zip.on("error", fail);

  /** The archive must not be compressed again, so that a replay can read a record from the middle of it. */
  function add(path: string, read: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>): void {
    zip.addReadStreamLazy(path, { compress: !path.endsWith(".gz"), mtime: new Date(createdMs) }, (give) =>
      give(null, Readable.from(read(), { objectMode: false }).on("error", fail)),
    );
  }

  const resources: Resource[] = [];
  for (const { path, read } of members) {
    add(path, async function* () {
      const hash = createHash("sha256");
      let bytes = 0;
      for await (const chunk of read()) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
      resources.push({
        name: path.replace(/.*\//, ""),
        path,
        type: "file",
        hash: `sha256:${hash.digest("hex")}`,
        bytes,
      });
    });
  }
  // Members are read one after another, so these two are made once all the hashes are known.
  const json = (value: object): Buffer => Buffer.from(JSON.stringify(value, null, 2));
  const manifest = (): Buffer =>
    json({ profile: "data-package", wacz_version: "1.1.1", ...about, created: iso(createdMs), resources });
  add("datapackage.json", () => [manifest()]);
  add("datapackage-digest.json", () => [json({ path: "datapackage.json", hash: digestOf(manifest()) })]);
  zip.end();
  return output;
}
