// The heading and tabs of the screens for the whole installation.
import type { Child } from "hono/jsx";
import { requireRole } from "../../app/access.ts";
import type { Ctx } from "../env.ts";
import { show } from "../frame/screen.tsx";
import { PageHeader, Tabs } from "../ui/page.tsx";

/** `/admin` leads to the first. */
export const ADMIN_TABS = [
  { label: "People", href: "/admin/people" },
  { label: "Tokens", href: "/admin/tokens" },
  { label: "Host rules", href: "/admin/hosts" },
  { label: "Doctor", href: "/admin/doctor" },
] as const;

/** Refuses anyone but an admin of the installation. */
export function showAdmin(c: Ctx, tab: (typeof ADMIN_TABS)[number]["label"], content: Child): Response {
  requireRole(c.var.actor.role, "admin", "for the whole installation");
  return show(
    c,
    { title: tab, section: "admin" },
    <>
      <PageHeader title="Admin">What holds for every collection.</PageHeader>
      <Tabs label="Admin" tabs={ADMIN_TABS.map((place) => ({ ...place, current: place.label === tab }))} />
      {content}
    </>,
  );
}
