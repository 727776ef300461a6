// Raw connections, name look-ups and mail.
import { concat, prefixOf, show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { ASKS, asksWith } from "../traits.ts";
import { after, cut, isAmong, isUrl, literal } from "../words.ts";
import { contactServer } from "./addresses.ts";
import { withTraits } from "./common.ts";

const NETCAT = `-e|--exec= -c|--sh-exec= --lua-exec= -p= -s= -w|--wait= -i= -q= -x|--proxy= -X= -G= -l|--listen -k|--keep-open
  -n -u|--udp -v|--verbose -z -N -d -C --ssl`;

function netcat(call: Call, line: CommandLine): Text | undefined {
  for (const proxy of line.values("--proxy")) contactServer(call, proxy);
  const [host, port] = line.has("-l --listen") ? [undefined, line.value("-p") ?? line.operands.at(-1)] : line.operands;
  const program = line.value("-e --exec -c --sh-exec --lua-exec");
  if (program !== undefined) call.conduct("serves-shell", `joins ${show(program)} to a socket`);
  const answer = call.socket(host, port, call.input);
  return line.has("-z") ? undefined : answer;
}

function socat(call: Call, line: CommandLine): Text {
  // An address can be a file, a device or a program, in many spellings.
  call.unknownReach();
  const addresses = line.operands.map((address) => cut(address, ",")[0]);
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

function lookUp(call: Call, operands: readonly Text[]): Text {
  const isName = (word: Text): boolean => !/^(?:\+.*|A|AAAA|TXT|MX|NS|CNAME|SRV|SOA|ANY|PTR|IN)$/i.test(show(word));
  const names = operands.filter(isName).map((name) => after(name, /^@/) ?? name);
  for (const name of names) call.contact(name);
  return call.unknown("network", show(names[0] ?? "*"));
}

function mail(call: Call, line: CommandLine): void {
  const attachments = line.values("-a -A").map((path) => call.read(path));
  call.goOnline();
  call.send(
    line.operands[0] ?? "a mail server",
    "body",
    concat(call.input ?? "", ...line.values("-s"), ...attachments),
  );
}

function ftp(call: Call, line: CommandLine): void {
  // Of its commands, only the uploads are followed.
  call.unknownReach();
  const [target = "*", ...rest] = line.operands;
  if (isUrl(target)) call.fetch(target);
  else call.contact(target);
  const commands = show(concat(call.input ?? "", "\n", ...line.values("-e -c"), " ", ...rest));
  for (const [, path = ""] of commands.matchAll(/\bm?put\s+([^\s;]+)/g)) call.send(target, "body", call.read(path));
}

function looksUp(options: string): Behaviour {
  return withOptions(options, (call, line) => {
    const names = [...line.operands.filter((word) => !line.isDoubtful(word)), ...line.values("--name")];
    return lookUp(call, line.operands.some((word) => line.isDoubtful(word)) ? [...names, call.output()] : names);
  });
}

const ping = looksUp("-c= -i= -I= -s= -t= -w= -W= -m= -p= -n -q -v -r");

const getent: Behaviour = (call) => {
  const [database, ...names] = call.args;
  if (database === "shadow") return call.read("/etc/shadow");
  return isAmong(literal(database), "hosts ahosts") ? lookUp(call, names) : undefined;
};

export const NETWORK_TOOLS: Table = {
  "nc ncat netcat telnet cryptcat": withTraits(withOptions(NETCAT, netcat), asksWith(/(?:^| )-\w*z/)),
  socat: withOptions("-t= -T= -b= -d -u -U -v -x", socat),
  "dig drill": looksUp("-t= -p= -c= -b= -q|-x|--name= -r"),
  "host nslookup whois resolve-dnsname": looksUp("-t= -c= -W= -R= -p= -h|--name= -a -v"),
  ping: withTraits(ping, ASKS),
  "traceroute tracepath mtr": ping,
  getent: withTraits(getent, ASKS),
  "mail mailx sendmail mutt msmtp": withOptions("-s= -a= -A= -c= -b= -r= -f= -t -i -v", mail),
  "ftp lftp tftp": withOptions("-u= -e= -c= -p= -P= -i -n -v", ftp),
  logger: withOptions(
    "-n|--server= -P|--port= -t|--tag= -p|--priority= -f|--file= -i -s|--stderr -T|--tcp -d|--udp",
    (call, line) => {
      const server = line.value("--server");
      if (server !== undefined)
        call.socket(server, undefined, concat(...line.operands, call.readAll(line.values("--file"))));
    },
  ),
};
