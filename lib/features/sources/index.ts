export { type Credential, credentials, credentialsOf, withoutSecret } from "./credentials.ts";
export { fileDigestOf, knownVersions } from "./memory.ts";
export { MOST_DOCUMENT_BYTES } from "./reading/document.ts";
export { type Source, sourceIdFor, sourceRecords, sourcesOf } from "./record.ts";
export { basicHeader, type Caller, callWith, formPost, mediaWikiCaller, wordPressCaller } from "./sign-in.ts";
export { apiOf } from "./systems/mediawiki-api.ts";
export { postRoutesOf, routeUrl } from "./systems/wordpress-api.ts";
