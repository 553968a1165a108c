// A stored snapshot may be of a file that was not yet read as a document or as data. The judge must compare like with like.
import { firstModel, type Model } from "../judge/content/model.ts";
import type { Page } from "../page/page.ts";
import type { Blobs } from "../ports/blobs.ts";
import type { Visit } from "../store/records/visit.ts";
import { loadCurrentPage } from "../store/rereading.ts";
import { observationOf } from "./observe.ts";

type Sides = Readonly<{ model?: Model; page?: Page }>;

/**
 * The model and the page to judge a visit with. `lastGood` gives the visit that the model was last learnt from. Two
 * snapshots of the earlier kind are left as they are, so that a loss from long ago raises no alert when they are replayed.
 */
export async function readAlike(
  blobs: Blobs,
  visit: Visit,
  { model, page }: Sides,
  lastGood: () => Promise<Visit | undefined> | Visit | undefined,
): Promise<Sides> {
  if (!model || !page || Boolean(model.file) === Boolean(page.format)) return { model, page };
  if (model.file) return { model, page: (await loadCurrentPage(blobs, visit, page)) ?? page };
  const good = await lastGood();
  const old = good && (await loadCurrentPage(blobs, good));
  return { page, model: good && old?.format ? { ...firstModel(old, observationOf(good)), habit: model.habit } : model };
}
