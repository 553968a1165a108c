// An authority of our own, and a certificate for site.test with each kind of fault.
import { KeyObject, webcrypto } from "node:crypto";
import {
  AuthorityInfoAccessExtension,
  BasicConstraintsExtension,
  SubjectAlternativeNameExtension,
  X509CertificateGenerator,
} from "@peculiar/x509";
import { DAY_MS } from "../../lib/ports/clock.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

export async function issue(name, issuer, { authority = false, expired = false, issuerAt = undefined } = {}) {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const fields = {
    subject: `CN=${name}`,
    issuer: `CN=${issuer?.name ?? name}`,
    notBefore: new Date("2020-01-01T00:00:00Z"),
    notAfter: expired ? new Date("2021-03-04T00:00:00Z") : new Date(Date.now() + DAY_MS),
    signingAlgorithm: ALGORITHM,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    extensions: [
      authority
        ? new BasicConstraintsExtension(true, undefined, true)
        : new SubjectAlternativeNameExtension([{ type: "dns", value: name }]),
      ...(issuerAt ? [new AuthorityInfoAccessExtension({ caIssuers: issuerAt })] : []),
    ],
  };
  return { name, keys, pem: (await X509CertificateGenerator.create(fields, webcrypto)).toString("pem") };
}

export const served = (leaf, ...chain) => ({
  key: KeyObject.from(leaf.keys.privateKey).export({ type: "pkcs8", format: "pem" }),
  cert: [leaf, ...chain].map(({ pem }) => pem).join("\n"),
});

export async function certificates() {
  const root = await issue("Root", undefined, { authority: true });
  const stranger = await issue("Stranger", undefined, { authority: true });
  const middle = await issue("Intermediate", root, { authority: true });
  const leaf = await issue("site.test", middle);
  const expired = await issue("site.test", middle, { expired: true });
  const other = await issue("other.test", middle);
  return {
    ca: root.pem,
    sound: served(leaf, middle),
    gap: served(leaf),
    expired: served(expired, middle),
    expiredWithGap: served(expired),
    wrongHost: served(other, middle),
    wrongHostWithGap: served(other),
    selfSigned: served(await issue("site.test")),
    unknownRoot: served(await issue("site.test", stranger), stranger),
  };
}
