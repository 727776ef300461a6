// Raw connections, name look-ups and mail.
import { concat, prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, cut, isAmong, isUrl, literal } from "../words.ts";

function netcat(call: Call): Text | undefined {
  const options = new Options(call.args, "-e --exec -c --sh-exec --lua-exec -p -s -w -i -q -x -X -G --wait --proxy");
  const [host, port] = options.has("-l --listen")
    ? [undefined, options.value("-p") ?? options.operands.at(-1)]
    : options.operands;
  const program = options.value("-e --exec -c --sh-exec --lua-exec");
  if (program !== undefined) call.conduct("serves-shell", `joins ${show(program)} to a socket`);
  const answer = call.socket(host, port, call.input);
  return options.has("-z") ? undefined : answer;
}

function socat(call: Call): Text {
  const addresses = new Options(call.args, "-t -T -b").operands.map((address) => cut(address, ",")[0]);
  const program = addresses
    .map((address) => after(address, /^(?:exec|system|shell)(?::|$)/i))
    .find((text) => text !== undefined);
  const files = addresses.flatMap((address) => after(address, /^(?:file|open|gopen):/i) ?? []);
  const answers = addresses.map((address) => {
    const target = after(address, /^(?:tcp|udp|sctp|ssl|openssl|socks)[\w-]*:/i);
    if (target === undefined) return "";
    if (program !== undefined) call.conduct("serves-shell", `joins ${show(program) || "a shell"} to a socket`);
    const [host, port] = /^\w+-l/i.test(prefixOf(address)) ? [undefined, target] : cut(target, ":");
    return call.socket(host, port, call.readAll(files));
  });
  return concat(...answers);
}

function lookUp(call: Call): Text {
  const { operands } = new Options(call.args, "-t -p -c -W -w -i -s -m -q -x");
  const isName = (word: Text): boolean => !/^(?:\+.*|A|AAAA|TXT|MX|NS|CNAME|SRV|SOA|ANY|PTR|IN)$/i.test(show(word));
  const names = operands.filter(isName).map((name) => after(name, /^@/) ?? name);
  for (const name of names) call.contact(name);
  return call.unknown("network", show(names[0] ?? "*"));
}

function mail(call: Call): void {
  const options = new Options(call.args, "-s -a -A -c -b -r -f");
  const attachments = options.values("-a -A").map((path) => call.read(path));
  call.goOnline();
  call.send(
    options.operands[0] ?? "a mail server",
    "body",
    concat(call.input ?? "", ...options.values("-s"), ...attachments),
  );
}

function ftp(call: Call): void {
  const options = new Options(call.args, "-u -e -c -p -P");
  const [target = "*", ...rest] = options.operands;
  if (isUrl(target)) call.fetch(target);
  else call.contact(target);
  const commands = show(concat(call.input ?? "", "\n", ...options.values("-e -c"), " ", ...rest));
  for (const [, path = ""] of commands.matchAll(/\bm?put\s+([^\s;]+)/g)) call.send(target, "body", call.read(path));
}

export const NETWORK_TOOLS: Table = {
  "nc ncat netcat telnet cryptcat": netcat,
  socat,
  "dig nslookup host drill ping traceroute tracepath mtr whois resolve-dnsname": lookUp,
  getent: (call) => {
    const [database, ...names] = call.args;
    if (database === "shadow") return call.read("/etc/shadow");
    return isAmong(literal(database), "hosts ahosts") ? lookUp(call.with(names)) : undefined;
  },
  "mail mailx sendmail mutt msmtp": mail,
  "ftp lftp tftp": ftp,
  logger: (call) => {
    const options = new Options(call.args, "-n --server -P --port -t -p -f");
    const server = options.value("-n --server");
    if (server !== undefined) call.socket(server, undefined, concat(...options.operands, call.input ?? ""));
  },
};
