// Completes a chain that lacks an intermediate certificate, as browsers do: from the address that the certificate names.
import { constants, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { parseUrl } from "../../page/url.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { addressInHeader, isRedirect, ROBOT_NAME } from "./headers.ts";
import { FetchFailure, type Transport } from "./transport.ts";

const MOST_REQUESTS = 4;
const LIMITS = { maxBytes: 64 * 1024, answerMs: 10 * SECOND_MS, totalMs: 10 * SECOND_MS };
/** A context holds its own copy of every root, and few authorities are in wide use. */
const MOST_REMEMBERED = 32;

function remember<Value>(known: Map<string, Value>, key: string, value: Value): Value {
  if (known.size >= MOST_REMEMBERED) known.clear();
  known.set(key, value);
  return value;
}

/** Node adds these to its own roots, but not to a list that it is given. It has warned already if they cannot be read. */
function extraAuthorities(): string[] {
  try {
    return [readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? "", "utf8")];
  } catch {
    return [];
  }
}

/**
 * OpenSSL trusts a certificate among its authorities only if that leads to a self-issued one there. So any other may
 * be added, whoever sent it, and OpenSSL still checks the whole chain.
 */
const mayComplete = (issuer: X509Certificate, issued: X509Certificate): boolean =>
  issuer.ca && issued.checkIssued(issuer) && !issuer.checkIssued(issuer) && Date.parse(issuer.validTo) > Date.now();

function certificateIn(body: Uint8Array): X509Certificate | undefined {
  try {
    return new X509Certificate(body);
  } catch {
    return undefined;
  }
}

export class Intermediates {
  readonly #send: Transport;
  readonly #ca: string | undefined;
  readonly #fetched = new Map<string, X509Certificate>();
  readonly #contexts = new Map<string, SecureContext>();

  /** `ca` replaces the system's certificate authorities. */
  constructor(send: Transport, ca: string | undefined) {
    this.#send = send;
    this.#ca = ca;
  }

  /** What a connection needs to check a chain with the help of these intermediates. */
  contextWith(intermediates: readonly X509Certificate[]): SecureContext {
    const key = intermediates.map(({ fingerprint256 }) => fingerprint256).join();
    const known = this.#contexts.get(key);
    if (known) return known;
    const roots = (): string[] => (this.#ca ? [this.#ca] : [...rootCertificates, ...extraAuthorities()]);
    const ca = key ? [...roots(), ...intermediates.map(String)] : this.#ca;
    // Browsers still talk to servers that predate secure renegotiation.
    const secureOptions = constants.SSL_OP_LEGACY_SERVER_CONNECT;
    return remember(this.#contexts, key, createSecureContext({ ca, secureOptions }));
  }

  /** Undefined if the certificate names no issuer that can be had. */
  async issuerOf(certificate: X509Certificate, signal: AbortSignal): Promise<X509Certificate | undefined> {
    const url = /^CA Issuers - URI:(http:\/\/\S+)$/m.exec(certificate.infoAccess ?? "")?.[1];
    if (!url) return undefined;
    const known = this.#fetched.get(url);
    if (known && mayComplete(known, certificate)) return known;
    const fetched = await this.#download(url, signal);
    return fetched && mayComplete(fetched, certificate) ? remember(this.#fetched, url, fetched) : undefined;
  }

  /** The address comes from a stranger, so it passes the guard. Only plain HTTP is used, which needs no further chain. */
  async #download(address: string, signal: AbortSignal): Promise<X509Certificate | undefined> {
    let url = parseUrl(address)?.href;
    try {
      for (let requests = 0; url?.startsWith("http:") && requests < MOST_REQUESTS; requests++) {
        const response = await this.#send({
          url,
          method: "GET",
          headers: { "user-agent": ROBOT_NAME },
          ...LIMITS,
          signal,
        });
        if (!isRedirect(response)) return certificateIn(response.body);
        url = addressInHeader(response.headers.location ?? "", url);
      }
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
    }
    return undefined;
  }
}
