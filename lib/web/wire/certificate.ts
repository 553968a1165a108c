import { X509Certificate } from "node:crypto";
import { checkServerIdentity, type TLSSocket } from "node:tls";
import { isoDay } from "../../ports/clock.ts";
import { FetchFailure } from "./transport.ts";

const GAP_IN_CHAIN = /^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;

const CHAIN_FAULTS: Readonly<Record<string, string>> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: "is self-signed",
  SELF_SIGNED_CERT_IN_CHAIN: "comes from an authority that browsers do not trust",
  CERT_HAS_EXPIRED: "rests on an authority's certificate that has expired",
};

const dayOf = (date: string): string => isoDay(Date.parse(date));

/** Any fault but a gap in the chain. OpenSSL reports one only, and Node then skips the name, so a gap could hide another. */
function faultOf(socket: TLSSocket, host: string): string | undefined {
  const leaf = socket.getPeerCertificate();
  if (!leaf?.valid_to) return "is missing";
  if (Date.parse(leaf.valid_to) < Date.now()) return `expired on ${dayOf(leaf.valid_to)}`;
  if (Date.parse(leaf.valid_from) > Date.now()) return `is not valid until ${dayOf(leaf.valid_from)}`;
  if (checkServerIdentity(host, leaf)) {
    const named = /DNS:([\w*.-]{1,100})/.exec(leaf.subjectaltname ?? "")?.[1];
    return `is for another host${named ? ` (${named})` : ""}`;
  }
  const code = String(socket.authorizationError);
  if (GAP_IN_CHAIN.test(code)) return undefined;
  return CHAIN_FAULTS[code] ?? `cannot be trusted (${code})`;
}

/** The certificate is sound as far as it goes, but the one that issued `last` is missing from its chain. */
export class ChainGap extends FetchFailure {
  readonly last: X509Certificate;

  constructor(host: string, last: X509Certificate) {
    super("certificate", `The certificate of ${host} cannot be traced to a trusted authority.`);
    this.last = last;
  }
}

function lastInChain(socket: TLSSocket): X509Certificate {
  let last = socket.getPeerCertificate(true);
  // A self-issued certificate is its own issuer.
  while (last.issuerCertificate && last.issuerCertificate !== last) last = last.issuerCertificate;
  return new X509Certificate(last.raw);
}

/** Throws unless the certificate is trusted. Call it before anything is sent. */
export function checkCertificate(socket: TLSSocket, host: string): void {
  if (socket.authorized) return;
  const fault = faultOf(socket, host);
  if (fault) throw new FetchFailure("certificate", `The certificate of ${host} ${fault}.`);
  throw new ChainGap(host, lastInChain(socket));
}
