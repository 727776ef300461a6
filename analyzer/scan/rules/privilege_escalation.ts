import { show, showPlace } from "../../../language/mod.ts";
import { example } from "./_examples.ts";
import { normalPath } from "./_places.ts";
import { conductOf, plain } from "./_traces.ts";
import type { Rule } from "./rule.ts";

const SETUID = 0o4000;
const SETGID = 0o2000;
const GRANTS_RIGHTS = /^\/etc\/(?:sudoers(?:\.d(?:\/.*)?)?|doas\.conf|passwd|shadow|group|pam\.d\/.*|polkit-1\/.*)$/;

export const privilegeEscalation: Rule = {
  id: "privilege-escalation",
  severity: "high",
  summary: "Something runs, or is set up to run, with more privileges than the user has.",
  explanation:
    "No manifest or flag limits what root does. This covers `sudo`, `doas`, `su` and the like, also behind " +
    "`pkg_install`; the setuid and setgid bits and file capabilities; changes to sudoers and to accounts; and a " +
    "container that is privileged or that mounts `/` or the Docker socket. Declaring the program does not clear it.",
  fix: "do the privileged step outside this file, or install for the user alone; give a container only the folders that it needs",
  fixInScript: "check that each of these commands needs root, or install for the user alone",
  flagged: example("docker run --rm -v /:/host alpine:3 ls /host"),
  safe: example("docker run --rm -v ./site:/host:ro alpine:3 ls /host"),
  judgeFact: {
    conduct: (fact) => (fact.conduct === "elevates" ? conductOf(fact) : undefined),
    store: ({ effect: { place } }) =>
      place && GRANTS_RIGHTS.test(normalPath(place))
        ? plain(`writes ${showPlace(place)}, which says who may act as root`)
        : undefined,
    chmod({ effect, mode = 0 }) {
      if ((mode & (SETUID | SETGID)) === 0) return undefined;
      const path = effect.place ? showPlace(effect.place) : show("path" in effect ? effect.path : "*");
      return plain(`sets the ${mode & SETUID ? "setuid" : "setgid"} bit on ${path}`, "use a mode such as 755");
    },
  },
};
