import { hash, randomBytes } from "node:crypto";

/** An opaque id of 80 random bits, safe in a key, a path and a command line. */
export const newId = (): string => randomBytes(10).toString("hex");

/** 256 random bits, safe in an address and a cookie. */
export const newSecret = (): string => randomBytes(32).toString("base64url");

/** What is stored in a secret's place. 256 random bits cannot be guessed, so a slow hash would add nothing. */
export const hashOfSecret = (secret: string): string => hash("sha256", secret);

/** An id that is the same whenever its parts are, so that doing a thing twice writes one row. */
export const idFrom = (...parts: readonly string[]): string => hash("sha256", parts.join("\0")).slice(0, 24);

/** Spreads ids evenly over so many shards. It is used in stored keys, so it cannot change. */
export const shardOf = (id: string, shards: number): number => Number.parseInt(idFrom(id).slice(0, 4), 16) % shards;
