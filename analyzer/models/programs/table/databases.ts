// Clients of databases. A query is code too, and some clients can start programs from one.
import { concat, show, type Text } from "../../../../language/mod.ts";
import type { Behaviour, Call, Table } from "../call.ts";
import { type CommandLine, withOptions } from "../command_line.ts";
import { gnu, type OptionTable, table } from "../option_table.ts";
import { ASKS } from "../traits.ts";
import { isUrl, literal } from "../words.ts";
import { hostAndPort } from "./addresses.ts";
import { withTraits } from "./common.ts";
import { unknownProgram } from "./unknown_program.ts";

const PSQL = gnu(`-c|--command= -d|--dbname= -f|--file= -h|--host= -p|--port= -U|--username= -v|--set|--variable=
  -o|--output= -L|--log-file= -F|--field-separator= -P|--pset= -l|--list -X|--no-psqlrc --single-transaction -a|--echo-all
  -e|--echo-queries -q|--quiet -A|--no-align -t|--tuples-only -x|--expanded --csv -w|--no-password -W|--password
  --if-exists --force -V|--version`);
const MYSQL =
  gnu(`-e|--execute= -h|--host= -P|--port= -u|--user= -D|--database= -S|--socket= -p|--password[=] --protocol=
  --defaults-file= --defaults-extra-file= -B|--batch -N|--skip-column-names -s|--silent -r|--raw -t|--table -f|--force
  -v|--verbose -V|--version`);
const MONGO = table(
  "--eval= -f|--file= --host= --port= -u|--username= -p|--password= --authenticationDatabase= --tls --quiet",
);
const REDIS = table("-h|--host= -p= -s= -a|--pass= -u|--uri= -n= --user= --tls --raw --no-auth-warning -c -x");
const SQLITE = table("-cmd= -init= -separator= -batch -bail -csv -json -header -noheader -line -column -readonly", {
  longNames: true,
});

const DESTROYS =
  /\bDROP\s+(?:TABLE|DATABASE|SCHEMA|KEYSPACE|OWNED)\b|(?:^|;)\s*TRUNCATE\s|\bDELETE\s+FROM\s+[^\s;]+\s*(?:;|$(?![^]))|\.drop(?:Database)?\(|\.deleteMany\(\s*\{\s*\}|^\s*FLUSH(?:ALL|DB)\b/im;
/** The client's own commands that start programs or use files. */
const LEAVES_DATABASE =
  /\\(?:!|o|w|g|i|copy)|^\s*(?:\.(?:shell|system|output|once|backup|import|read|load)|system|source|tee)\b|\b(?:require|load|writefile)\(|\bATTACH\b/im;

function connect(call: Call, line: CommandLine): void {
  const urls = [...line.operands, ...line.values("--dbname --uri")].filter(isUrl);
  const hosts = [...line.values("--host"), ...urls.map((url) => hostAndPort(url)[0])];
  // A path names a socket on this machine.
  for (const host of hosts) if (!/^\/|^$/.test(show(host))) call.contact(host);
  // The client's settings then choose between a socket and any host.
  if (hosts.length === 0) call.unknownReach();
}

function checkQueries(call: Call, queries: readonly Text[]): void {
  if (queries.some((query) => literal(query) === "" || LEAVES_DATABASE.test(show(query)))) call.unknownReach();
}

function client(options: OptionTable, queriesOf: (line: CommandLine) => Text[]): Behaviour {
  return withOptions(options, (call, line) => {
    connect(call, line);
    for (const path of line.values("--output --log-file")) call.touch(path);
    const inline = queriesOf(line);
    for (const query of inline) call.code(query);
    const files = line.values("--file").map((path) => call.projectFile(path)?.text ?? call.peek(path)[0] ?? "");
    for (const path of line.values("--file")) call.read(path);
    const queries = [...inline, ...files, call.input ?? ""].filter((query) => query !== "");
    checkQueries(call, queries);
    const found = queries.map((query) => DESTROYS.exec(show(query))?.[0]).find(Boolean);
    if (found) call.conduct("changes-remote", `deletes data with \`${found.replaceAll(/[\s;(]+/g, " ").trim()}\``);
  });
}

export const DATABASES: Table = {
  psql: client(PSQL, (line) => line.values("--command")),
  pg_isready: withTraits(unknownProgram, ASKS),
  "mysql mariadb": client(MYSQL, (line) => line.values("--execute")),
  "mongo mongosh": client(MONGO, (line) => line.values("--eval")),
  // The words after the first are data, whatever they hold.
  "redis-cli valkey-cli": client(REDIS, (line) => (line.operands.length > 0 ? [literal(line.operands[0])] : [])),
  dropdb: withOptions(PSQL, (call, line) => {
    connect(call, line);
    call.conduct("changes-remote", `drops the database ${show(concat(...line.operands))}`);
  }),
  sqlite3: withOptions(SQLITE, (call, line) => {
    const [file = ":memory:", ...queries] = line.operands;
    for (const query of [...queries, ...line.values("-cmd")]) call.code(query);
    checkQueries(call, [...queries, ...line.values("-cmd"), ...(call.input === undefined ? [] : [call.input])]);
    const onlyReads =
      line.has("-readonly") ||
      (queries.length > 0 && queries.every((query) => /^\s*select\b[^;]*;?\s*$/i.test(show(query))));
    if (file === ":memory:") return;
    if (onlyReads) call.read(file);
    else call.touch(file);
  }),
};
