// The options of shells, interpreters and build tools.
import { gnu, ORDERED, table } from "../../option_table.ts";

export const SHELL = table(
  `-c|--command -s -e -u -x -v -n -a -b -f -h -i -k -l|--login -m -p -r -t -B -C -E -H -P -T -o= -O= --rcfile|--init-file=
  --norc --noprofile --noediting --posix --restricted --verbose`,
  ORDERED,
);

export const PYTHON = table("-c= -m= -W= -X= -b -B -d -E -i -I -O -P -q -s -S -u -v -x -h|--help -V|--version", {
  ordered: true,
  endAfter: "-c -m",
});

export const NODE = table(
  `-e|--eval= -p|--print -r|--require= --import= --loader|--experimental-loader= -c|--check --test --run= --env-file=
  --input-type= -C|--conditions= --max-old-space-size= --enable-source-maps --no-warnings --inspect[=] --watch
  -h|--help -v|--version`,
  ORDERED,
);

export const DENO = table(
  `-c|--config= --import-map= --lock[=] -n|--name= --root= -A|--allow-all --allow-read[=] --allow-write[=] --allow-net[=]
  --allow-env[=] --allow-run[=] -r|--reload -f|--force -g|--global -p|--print -q|--quiet -h|--help -V|--version`,
  { ordered: (operands) => operands.length > 1 },
);

export const PERL = table(
  "-e|-E= -I= -M[=] -m[=] -i[=] -F[=] -C[=] -V[=] -n -p -l -a -w -W -s -T -c -v|--version",
  ORDERED,
);

export const RUBY = table("-e= -I= -r|--require= -C= -E= -i[=] -F[=] -W[=] -n -p -l -a -w -S -c -v|--version", ORDERED);

export const PHP = table("-r= -f= -d= -c= -t= -S= -n -q -l -m -i -h|--help -v|--version", ORDERED);

export const MAKE = gnu(`-b|-m -B|--always-make -C|--directory= -d --debug[=] -e|--environment-overrides -E|--eval=
  -f|--file|--makefile|--justfile= -h|--help -i|--ignore-errors -I|--include-dir= -j|--jobs[=] -k|--keep-going
  -l|--load-average[=] -L|--check-symlink-times -n|--just-print|--dry-run|--recon -o|--old-file|--assume-old=
  -O|--output-sync[=] -p|--print-data-base -q|--question -r|--no-builtin-rules -R|--no-builtin-variables
  -s|--silent|--quiet -S|--no-keep-going|--stop -t|--touch --trace -v|--version -w|--print-directory
  -W|--what-if|--new-file|--assume-new= --warn-undefined-variables`);

export const ANSIBLE =
  gnu(`-i|--inventory= -e|--extra-vars= -l|--limit= -t|--tags= --skip-tags= -u|--user= -c|--connection=
  -f|--forks= --private-key= --vault-password-file= --become-user= -b|--become -K|--ask-become-pass -C|--check -D|--diff
  --syntax-check -v|--verbose -h|--help`);
