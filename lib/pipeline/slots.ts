// Shares out one round of dispatch among a host's visits. Pure.

/** Slots lie on a grid that starts at the epoch, so a link that had one yesterday finds the same one free today. */
export type HostSlots = {
  readonly spacingMs: number;
  /** The round's first slot, and the first after it. */
  readonly first: number;
  readonly end: number;
  readonly taken: Set<number>;
  /** The first slot of later rounds that has not been given away. */
  later: number;
};

export function openSlots(
  round: Readonly<{ startMs: number; endMs: number }>,
  host: Readonly<{ spacingMs: number; notBeforeMs: number; backlogUntilMs: number }>,
): HostSlots {
  const slotAt = (timeMs: number): number => Math.ceil(timeMs / host.spacingMs);
  const first = slotAt(Math.max(round.startMs, host.notBeforeMs));
  const end = slotAt(round.endMs);
  return {
    spacingMs: host.spacingMs,
    first,
    end,
    taken: new Set(),
    later: Math.max(first, end, slotAt(host.backlogUntilMs)),
  };
}

/** Gives a visit its time: `now` in this round, or else a place in a later one. */
export function takeSlot(slots: HostSlots, dueMs: number, reserved: boolean): { atMs: number; now: boolean } {
  // While a backlog is being worked off, this round's slots belong to those that waited for them.
  const mayTry = reserved || slots.later <= slots.end;
  const wanted = Math.max(slots.first, Math.ceil(dueMs / slots.spacingMs));
  for (let slot = wanted; mayTry && slot < slots.end; slot++) {
    if (slots.taken.has(slot)) continue;
    slots.taken.add(slot);
    return { atMs: slot * slots.spacingMs, now: true };
  }
  // A visit that was postponed before moves only to the next round, unless its host is closed or has a long backlog.
  const slips = reserved && slots.first < slots.end && wanted > slots.first;
  return { atMs: (slips ? slots.end : slots.later++) * slots.spacingMs, now: false };
}
