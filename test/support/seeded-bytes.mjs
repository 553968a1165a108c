import crypto from "node:crypto";

/** A stand-in for `randomBytes` that gives the same bytes for the same name. ID_SEED=anything gives others. */
export function seededBytes(name) {
  let draws = 0;
  return (outputLength, done) => {
    const seed = `${process.env.ID_SEED ?? ""} ${name} ${draws++}`;
    const bytes = crypto.createHash("shake256", { outputLength }).update(seed).digest();
    return done ? process.nextTick(done, null, bytes) : bytes;
  };
}
