// Pages that a vendor serves in place of a site, known by the scripts, frames and images that they load.
import type { Page } from "../../page/page.ts";
import type { Kind } from "./wordings.ts";

type Vendor = Readonly<{ kind: Kind; name: string; mark: RegExp }>;

const vendors = (kind: Kind, marks: Readonly<Record<string, RegExp>>): Vendor[] =>
  Object.entries(marks).map(([name, mark]) => ({ kind, name, mark }));

// Each mark belongs to the stand-in page alone: a vendor's sensor script also runs on the pages that it lets through.
const VENDORS = [
  ...vendors("blocked", {
    Cloudflare: /_cf_chl_opt|\/orchestrate\/(?:chl_page|jsch|managed|captcha)|jschl[_-]|cf\.challenge\.js/,
    Imperva: /_incapsula_resource\?(?:cwudnsai|swudnsai|swkmtfsr)|distil_r_(?:captcha|blocked)/,
    DataDome: /captcha-delivery\.com/,
    HUMAN: /captcha\.px-cdn\.net|px-captcha|\/captcha\/captcha\.js\?a=/,
    Akamai: /\/_sec\/(?:cp_challenge|verify)|bm-verify=/,
    "AWS WAF": /gokuprops|awswafintegration\.(?:checkforcerefresh|savereferrer)/,
    Sucuri: /sucuri_cloudproxy_js|cdn\.sucuri\.net\/sucuri-firewall-block/,
    "DDoS-Guard": /\.well-known\/ddos-guard\/|check\.ddos-guard\.net/,
    Anubis: /\.within\.website\/x\/cmd\/anubis/,
    SiteGround: /\.well-known\/(?:sg)?captcha/,
    Radware: /(?:validate|captcha)\.perfdrive\.com/,
    Fastly: /\/_fs-ch-\w+\/assets\/styles/,
    "Project Shield": /ddos-shield\.appspot\.com/,
    Kasada: /kpsdk\.(?:now|scriptstart)|\/ips\.js\?kp_uidz/,
    F5: /window\["bobcmn"\]/,
    Vercel: /\.well-known\/vercel\/security/,
    Imunify360: /wsidchk/,
    "Queue-it": /assets\.queue-it\.net/,
    "go-away": /\.well-known\/\.git\.gammaspectra/,
    SafeLine: /\/\.safeline\//,
    "a cookie test": /slowaes\.decrypt/,
  }),
  ...vendors("parked", {
    Sedo: /sedoparking\.com|sedo\.com\/(?:search\/details|checkdomainoffer|[a-z]{2}\/services\/parking)/,
    GoDaddy:
      /godaddy\.com\/(?:park|forsale)|forsale\.godaddy|parking-lander|lander_system|href ?= ?["']\/lander\b|mcc\.securepaynet/,
    Bodis: /window\.park ?=|bodis(?:cdn)?\.com/,
    ParkingCrew: /parkingcrew\.net|d38psrni17bvxu\.cloudfront/,
    "Google's adverts for parked domains": /\/adsense\/domains\/caf\.js|\/apps\/domainpark\//,
    Above: /(?:above|abovedomains|trellian)\.com\/(?:marketplace|javascript)/,
    Afternic: /afternic\.com\/(?:forsale|domain)/,
    Dan: /(?:dan|undeveloped)\.com\/(?:buy-domain|assets|packs)/,
    HugeDomains: /hugedomains\.com/,
    Namecheap: /parkingpage\.namecheap\.com/,
    Skenzo: /\/sk-logabpstatus\.php|cdn-image\.com\/__media__|searchvity\.com/,
    "a parking service":
      /\/\/(?:[\w-]+\.)?(?:parklogic|domainsponsor|dsparking|smartname|cashparking|domainnamesales|buydomains|domainmarket|efty|parked)\.com|aftermarket\.pl|parking\.(?:reg|nic)\.ru/,
  }),
  ...vendors("placeholder", {
    cPanel: /cgi-sys\/defaultwebpage\.cgi/,
    Plesk: /assets\.plesk\.com\/static\/default-website/,
    IIS: /\/iis(?:start|-85)\.png/,
    Apache: /\/icons\/(?:ubuntu-logo|openlogo-75|apache_pb2?)\./,
  }),
  ...vendors("broken", { cPanel: /cgi-sys\/suspendedpage\.cgi/ }),
];

/** For a page with little text: a full page that mentions a vendor is only talking about it. */
export function vendorsOf({ markup, links }: Page): Vendor[] {
  const addresses = [
    ...markup.embeds,
    ...links.slice(0, 30).map((link) => link.url),
    markup.refresh?.url,
    markup.scriptRedirect?.url,
  ];
  const code = `${addresses.join(" ")} ${markup.script ?? ""}`.toLowerCase();
  return VENDORS.filter(({ mark }) => mark.test(code));
}
