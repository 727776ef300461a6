// Variables that send a well-known program to another host, where the file itself sets them.
import { known, show, type Text } from "../../../language/mod.ts";
import type { Call } from "./call.ts";
import { contactServer } from "./table/addresses.ts";

interface Redirection {
  readonly programs: string;
  readonly variables: readonly string[];
  readonly follow: (call: Call, value: Text) => void;
}

const REDIRECTIONS: readonly Redirection[] = [
  {
    programs: "curl wget git gh helm kubectl",
    variables: ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"],
    follow: contactServer,
  },
  {
    programs: "docker",
    variables: ["DOCKER_HOST"],
    follow: (call, address) => (/^(?:tcp|ssh):|^\*/.test(show(address)) ? contactServer(call, address) : undefined),
  },
  {
    programs: "git rsync",
    variables: ["GIT_SSH", "GIT_SSH_COMMAND", "RSYNC_RSH"],
    follow(call, command) {
      const isPlainSsh = /^ssh(?: |$)/.test(show(command)) && !/ -\w*[JF]|Proxy/i.test(show(command));
      if (!isPlainSsh) call.unknownReach();
    },
  },
];

const BY_PROGRAM = new Map<string, Redirection[]>();
for (const each of REDIRECTIONS)
  for (const program of each.programs.split(" ")) BY_PROGRAM.set(program, [...(BY_PROGRAM.get(program) ?? []), each]);

export function followRedirections(call: Call): void {
  BY_PROGRAM.get(call.name)?.forEach(({ variables, follow }) => {
    if (call.site.variables.size === 0 && !call.context.mayHaveSetAny(variables)) return;
    for (const variable of variables) {
      const value = call.setByFile(variable);
      if (value !== undefined && known(value) !== "") follow(call, value);
    }
  });
}
