// All that a visit does for the list of changes is to leave a small note. The sweep does the comparing.
import type { Adviser } from "../../pipeline/advice.ts";
import type { Iso } from "../../ports/clock.ts";
import type { Ports } from "../../ports/ports.ts";
import type { LinkState } from "../../store/link-state.ts";
import { notes } from "./records.ts";

const leaveNote = ({ table, clock }: Ports, { link, head }: LinkState, dueAt?: Iso): Promise<void> =>
  table.put(
    notes.toRow({
      collectionId: link.collectionId,
      resourceId: link.id,
      dueAt,
      revision: head.revision,
      atMs: clock.nowMs(),
    }),
  );

export const adviser: Adviser = {
  async afterVerdict(ports, linkState, { judged, fingerprint, fleeting, dueAt }) {
    if (judged?.condition !== "ok" || fingerprint === undefined || fleeting) return;
    const { track } = linkState.head;
    // The judge knows a version by the start of its fingerprint.
    const last = track?.odd?.version ?? track?.good;
    if (last !== undefined && !fingerprint.startsWith(last)) await leaveNote(ports, linkState, dueAt);
  },
  afterReplay: (ports, linkState) => leaveNote(ports, linkState),
};
