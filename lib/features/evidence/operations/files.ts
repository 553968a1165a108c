// The jobs that make a file of one or two visits. They are jobs so that the file is downloaded like any other export.
import { exportKey } from "../../../app/exports/job.ts";
import { defineJob } from "../../../app/jobs/job.ts";
import type { Iso } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Ports } from "../../../ports/ports.ts";
import { type Visit, visits } from "../../../store/records/visit.ts";
import { loadOriginal, type Original, originalNameOf, whyNoCopy } from "../originals.ts";

type FileInput = Readonly<{ filename: string; masked: true; resourceId: string; dueAt: Iso }>;

async function requireKept({ table }: Ports, resourceId: string, dueAt: Iso): Promise<Visit> {
  const visit = await visits.get(table, { resourceId, dueAt });
  if (!visit) throw new RefusalError("not-found", "The visit is no longer kept.");
  return visit;
}

export async function requireOriginal(
  ports: Ports,
  visit: Visit,
): Promise<Readonly<{ body: Uint8Array; filename: string }>> {
  const page: Original["page"] = (await loadOriginal(ports, visit))?.page;
  if (!page) throw new RefusalError("not-found", `There is no original from ${visit.time}. ${whyNoCopy(visit)}`);
  return { body: page.body, filename: originalNameOf(page.answer) };
}

export const originalJob = defineJob<FileInput>({
  kind: "export-original",
  async *run(home, { id, input: { filename, resourceId, dueAt } }) {
    const { body } = await requireOriginal(home, await requireKept(home, resourceId, dueAt));
    await home.blobs.put(exportKey(id), body);
    yield { done: 1, total: 1 };
    return { filename, rows: 1, sizeBytes: body.length };
  },
});

export const changePageJob = defineJob<FileInput & Readonly<{ beforeAt: Iso }>>({
  kind: "export-change-page",
  async *run(home, { id, input: { filename, resourceId, dueAt, beforeAt } }) {
    const { changePage } = await import("../change-page.tsx");
    const [before, after] = [await requireKept(home, resourceId, beforeAt), await requireKept(home, resourceId, dueAt)];
    const bytes = Buffer.from(await changePage(home, before, after));
    await home.blobs.put(exportKey(id), bytes);
    yield { done: 1, total: 1 };
    return { filename, rows: 2, sizeBytes: bytes.length };
  },
});
