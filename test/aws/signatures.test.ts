// The S3 adapter against MinIO, which checks signatures as S3 does. moto takes any.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { S3 } from "@aws-sdk/client-s3";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { s3Blobs } from "../../lib/adapters/aws/blobs.ts";
import { HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { newId } from "../../lib/ports/ids.ts";
import { blobsContract } from "../adapters/contracts/blobs.ts";
import { startProgram } from "../support/program.ts";
import { aimSdkAt } from "./support/moto.ts";

const [user, password] = ["linkdrift", newId()];
const folder = mkdtempSync(join(tmpdir(), "linkdrift-minio-"));
const minio = await startProgram(
  ["minio", "server", join(folder, "data"), "--address", "127.0.0.1:0"],
  { HOME: folder, MINIO_ROOT_USER: user, MINIO_ROOT_PASSWORD: password, MINIO_BROWSER: "off", MINIO_UPDATE: "off" },
  "These tests need minio on the path. conda-forge has it as minio-server.",
);
afterAll(async () => {
  await minio.stop();
  rmSync(folder, { recursive: true, force: true });
});

aimSdkAt(minio.printed);
Object.assign(process.env, { AWS_ACCESS_KEY_ID: user, AWS_SECRET_ACCESS_KEY: password });
await new S3().createBucket({ Bucket: "bucket" });
const blobs = s3Blobs("bucket");

blobsContract(() => ({ blobs, request: fetch }));

const uploadUrl = (key: string) => blobs.signedUrl(key, { method: "PUT", validForMs: MINUTE_MS, sizeBytes: 5 });
const downloadUrl = (key: string) => blobs.signedUrl(key, { method: "GET", validForMs: MINUTE_MS, filename: "a.csv" });

test.each([
  { name: "a longer file than was announced", body: "hello, world", change: (url) => url },
  { name: "another key", body: "hello", change: (url) => url.replace("/scratch/", "/resources/") },
  { name: "a longer life", body: "hello", change: (url) => url.replace("Expires=60", "Expires=600") },
])("an upload with $name is refused, and stores nothing", async ({ body, change }) => {
  const name = newId();
  const answer = await fetch(change(await uploadUrl(`scratch/${name}`)), { method: "PUT", body });
  expect([answer.status, await answer.text()]).toEqual([403, expect.stringContaining("SignatureDoesNotMatch")]);
  expect([await blobs.get(`scratch/${name}`), await blobs.get(`resources/${name}`)]).toEqual([undefined, undefined]);
});

test("an upload may carry the type that a browser adds", async () => {
  const key = `scratch/${newId()}`;
  const headers = { "content-type": "text/csv" };
  expect((await fetch(await uploadUrl(key), { method: "PUT", body: "hello", headers })).status).toBe(200);
});

test("a download's address cannot show the file as a page, write it, or outlast its time", async () => {
  const key = `scratch/${newId()}`;
  await blobs.put(key, Buffer.from("hello"));
  const url = await downloadUrl(key);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - HOUR_MS });
  onTestFinished(vi.useRealTimers);
  const expired = await downloadUrl(key);
  const answers = await Promise.all([
    fetch(url),
    fetch(url.replace("application%2Foctet-stream", "text%2Fhtml")),
    fetch(url, { method: "PUT", body: "other" }),
    fetch(expired),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 403, 403, 403]);
});
