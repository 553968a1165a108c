// Stores and loads a link's model, which is written just before the commit that names it.
import { decodeModel, encodeModel, type Model } from "../judge/step.ts";
import { GuardFailedError } from "../ports/errors.ts";
import { type Guard, rowAbsent, type Table } from "../ports/table.ts";
import { digest, type LinkState } from "./link-state.ts";
import { models, type StoredModel } from "./records/head.ts";

/** Names the model that the next commit would bring, and what for. */
export const stampFor = ({ head }: LinkState, cause: string): string => `${head.revision + 1}-${digest(cause)}`;

export async function saveModel(
  table: Table,
  { head }: LinkState,
  stamp: string,
  model: Model,
  outcome?: StoredModel["outcome"],
): Promise<void> {
  const revision = head.revision + 1;
  const noLaterModel: Guard = { any: [rowAbsent, { field: "revision", op: "le", value: revision }] };
  const stored = { resourceId: head.resourceId, revision, stamp, bytes: encodeModel(model), outcome };
  await table.put(models.toRow(stored), noLaterModel);
}

export type LoadedModel =
  | Readonly<{ state: "ready"; model?: Model }>
  /** The step that `stamp` names has been taken, and only its commit is missing. */
  | Readonly<{ state: "stepped"; outcome: NonNullable<StoredModel["outcome"]> }>
  /** It is not the one that the head names, or was made with other features. */
  | Readonly<{ state: "lost" }>;

export async function loadModel(table: Table, { head }: LinkState, stamp?: string): Promise<LoadedModel> {
  const stored = await models.get(table, head);
  if (stored && stored.revision > head.revision + 1) throw new GuardFailedError("Another process is further on.");
  if (stored?.outcome && stored.stamp === stamp) return { state: "stepped", outcome: stored.outcome };
  if (head.model === undefined) return { state: "ready" };
  const model = stored?.stamp === head.model ? decodeModel(stored.bytes) : undefined;
  return model ? { state: "ready", model } : { state: "lost" };
}
