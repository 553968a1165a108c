// The console's script. It adds comforts only: every screen works without it.
import { watchCopying } from "./copy.ts";
import { watchForms } from "./forms.ts";
import { watchKeys } from "./keys.ts";
import { keepLivePartsFresh } from "./live.ts";
import { watchSelection } from "./selection.ts";
import { tellZone } from "./times.ts";

tellZone();
watchSelection();
watchForms();
watchCopying();
keepLivePartsFresh();
document.querySelector<HTMLElement>("[data-announce]")?.focus();
watchKeys();
