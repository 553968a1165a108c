// A collection keeps the profile that was last measured.

import type { Ports } from "../../../ports/ports.ts";
import { packJson, unpackJson } from "../../../store/packing.ts";
import { collectionFolder } from "../../../store/records/collection.ts";
import type { Profile } from "../profile.ts";

const profileKey = (collectionId: string): string => `${collectionFolder(collectionId)}profile`;

export async function saveProfile({ blobs }: Ports, collectionId: string, profile: Profile): Promise<void> {
  await blobs.put(profileKey(collectionId), await packJson(profile));
}

export async function loadProfile({ blobs }: Ports, collectionId: string): Promise<Profile | undefined> {
  const bytes = await blobs.get(profileKey(collectionId));
  return bytes && unpackJson<Profile>(bytes);
}
