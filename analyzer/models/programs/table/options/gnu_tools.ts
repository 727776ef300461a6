// The options of GNU's file and text tools, and those letters of the BSD tools that do not clash with them.
import { gnu, ORDERED } from "../../option_table.ts";

export const GNU_TOOLS = {
  base64: gnu("-i|--ignore-garbage -w|--wrap= -d|-D|--decode -o|--output= -b|--break="),
  basename: gnu("-a|--multiple -s|--suffix= -z|--zero"),
  basenc: gnu(`--base64 --base64url --base32 --base32hex --base16 --base2msbf --base2lsbf -d|--decode
    -i|--ignore-garbage -w|--wrap= --z85`),
  cat: gnu(`-A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t -T|--show-tabs
    -u -v|--show-nonprinting`),
  chgrp: gnu(`-c|--changes -f|--silent|--quiet -v|--verbose --dereference -h|--no-dereference --no-preserve-root
    --preserve-root --reference= -R|--recursive -H -L -P`),
  chmod: gnu(`-c|--changes -f|--silent|--quiet -v|--verbose --no-preserve-root --preserve-root --reference=
    -R|--recursive -h -H -L -P -r -w -x -X -s -t`),
  chown: gnu(`-c|--changes -f|--silent|--quiet -v|--verbose --dereference -h|--no-dereference --from=
    --no-preserve-root --preserve-root --reference= -R|--recursive -H -L -P`),
  chroot: gnu("--groups= --userspec= --skip-chdir", ORDERED),
  cksum: gnu(`-a|--algorithm= -c|--check -l|--length= --tag --untagged -z|--zero --ignore-missing --quiet --status
    --strict -w|--warn --debug`),
  cmp: gnu("-b|--print-bytes -i|--ignore-initial= -l|--verbose -n|--bytes= -s|--quiet|--silent -v|--version"),
  comm: gnu("-1 -2 -3 --check-order --nocheck-order --output-delimiter= --total -z|--zero-terminated"),
  cp: gnu(`-a|--archive --attributes-only --backup[=] -b --copy-contents -d -f|--force -i|--interactive -H
    -l|--link -L|--dereference -n|--no-clobber -P|--no-dereference -p --preserve[=] --no-preserve= --parents
    -R|-r|--recursive --reflink[=] --remove-destination --sparse= --strip-trailing-slashes -s|--symbolic-link
    -S|--suffix= -t|--target-directory= -T|--no-target-directory -u|--update -v|--verbose -x|--one-file-system -Z
    --context[=] -c -X`),
  cut: gnu(`-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -n --complement -s|--only-delimited
    --output-delimiter= -z|--zero-terminated -w`),
  date: gnu(`-d|--date= --debug -f|--file= -I|--iso-8601[=] --resolution -R|--rfc-email --rfc-3339= -r|--reference=
    -s|--set= -u|--utc|--universal -j -v=`),
  diff: gnu(`--normal -q|--brief -s|--report-identical-files -e|--ed -n|--rcs -y|--side-by-side -W|--width=
    --left-column --suppress-common-lines -p|--show-c-function -F|--show-function-line= --label= -t|--expand-tabs
    -T|--initial-tab --tabsize= --suppress-blank-empty -l|--paginate -r|--recursive --no-dereference -N|--new-file
    --unidirectional-new-file --ignore-file-name-case --no-ignore-file-name-case -x|--exclude= -X|--exclude-from=
    -S|--starting-file= --from-file= --to-file= -i|--ignore-case -E|--ignore-tab-expansion
    -Z|--ignore-trailing-space -b|--ignore-space-change -w|--ignore-all-space -B|--ignore-blank-lines
    -I|--ignore-matching-lines= -a|--text --strip-trailing-cr -D|--ifdef= --line-format= -d|--minimal
    --horizon-lines= --speed-large-files --color[=] --palette= -v|--version -c -C= --context[=] -u -U=
    --unified[=]`),
  env: gnu(
    `-i|--ignore-environment -0|--null -u|--unset= -C|--chdir= -S|--split-string= --block-signal[=]
    --default-signal[=] --ignore-signal[=] --list-signal-handling -v|--debug -P=`,
    ORDERED,
  ),
  expand: gnu("-i|--initial -t|--tabs="),
  fmt: gnu(`-c|--crown-margin -p|--prefix= -s|--split-only -t|--tagged-paragraph -u|--uniform-spacing -w|--width=
    -g|--goal=`),
  fold: gnu("-b|--bytes -s|--spaces -w|--width="),
  grep: gnu(`-E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -e|--regexp= -f|--file=
    -i|--ignore-case --no-ignore-case -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages
    -v|--invert-match -V|--version -m|--max-count= -b|--byte-offset -n|--line-number --line-buffered
    -H|--with-filename -h|--no-filename --label= -o|--only-matching -q|--quiet|--silent --binary-files= -a|--text
    -I -d|--directories= -D|--devices= -r|--recursive -R|--dereference-recursive --include= --exclude=
    --exclude-from= --exclude-dir= -L|--files-without-match -l|--files-with-matches -c|--count -T|--initial-tab
    -Z|--null -B|--before-context= -A|--after-context= -C|--context= --group-separator= --no-group-separator
    -U|--binary --color|--colour[=]`),
  head: gnu("-c|--bytes= -n|--lines= -q|--quiet|--silent -v|--verbose -z|--zero-terminated"),
  install: gnu(`--backup[=] -b -c -C|--compare -d|--directory -D -g|--group= -m|--mode= -o|--owner=
    -p|--preserve-timestamps -s|--strip --strip-program= -S|--suffix= -t|--target-directory=
    -T|--no-target-directory -v|--verbose --preserve-context -Z --context[=] -U`),
  join: gnu(`-a= -e= -i|--ignore-case -j= -o= -t= -v= -1= -2= --check-order --nocheck-order --header
    -z|--zero-terminated`),
  ln: gnu(`--backup[=] -b -d|-F|--directory -f|--force -i|--interactive -L|--logical -n|--no-dereference
    -P|--physical -r|--relative -s|--symbolic -S|--suffix= -t|--target-directory= -T|--no-target-directory
    -v|--verbose -h`),
  mkdir: gnu("-m|--mode= -p|--parents -v|--verbose -Z --context[=]"),
  mkfifo: gnu("-m|--mode= -Z --context[=]"),
  mktemp: gnu("-d|--directory -u|--dry-run -q|--quiet --suffix= -t -p= --tmpdir[=]"),
  mv: gnu(`--backup[=] -b -f|--force -i|--interactive -n|--no-clobber --strip-trailing-slashes -S|--suffix=
    -t|--target-directory= -T|--no-target-directory -u|--update -v|--verbose -Z|--context -h`),
  nice: gnu("-n|--adjustment=", ORDERED),
  nl: gnu(`-b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= -h|--header-numbering=
    -i|--line-increment= -l|--join-blank-lines= -n|--number-format= -p|--no-renumber -s|--number-separator=
    -v|--starting-line-number= -w|--number-width=`),
  od: gnu(`-A|--address-radix= --endian= -j|--skip-bytes= -N|--read-bytes= -t|--format= -v|--output-duplicates
    -w|--width[=] --traditional -a -b -c -d -f -i -l -o -s -x -S= --strings[=]`),
  paste: gnu("-d|--delimiters= -s|--serial -z|--zero-terminated"),
  readlink: gnu(`-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -q|--quiet
    -s|--silent -v|--verbose -z|--zero`),
  realpath: gnu(`-e|--canonicalize-existing -m|--canonicalize-missing -L|--logical -P|--physical -q|--quiet
    --relative-to= --relative-base= -s|--strip|--no-symlinks -z|--zero`),
  rm: gnu(`-f|--force -i -I --interactive[=] --one-file-system --no-preserve-root --preserve-root[=]
    -r|-R|--recursive -d|--dir -v|--verbose -P -x`),
  rmdir: gnu("--ignore-fail-on-non-empty -p|--parents -v|--verbose"),
  sha256sum: gnu(`-b|--binary -c|--check --tag -t|--text -z|--zero --ignore-missing --quiet --status --strict
    -w|--warn`),
  b2sum: gnu(`-b|--binary -c|--check -l|--length= --tag -t|--text -z|--zero --ignore-missing --quiet --status --strict
    -w|--warn`),
  shred: gnu(`-f|--force -n|--iterations= --random-source= -s|--size= -u --remove[=] -v|--verbose -x|--exact
    -z|--zero`),
  shuf: gnu(`-e|--echo -i|--input-range= -n|--head-count= -o|--output= --random-source= -r|--repeat
    -z|--zero-terminated`),
  sort: gnu(`-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
    -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort
    --random-source= -r|--reverse --sort= -V|--version-sort --batch-size= --compress-program= --debug
    --files0-from= -k|--key= -m|--merge -o|--output= -s|--stable -S|--buffer-size= -t|--field-separator=
    -T|--temporary-directory= --parallel= -u|--unique -z|--zero-terminated -c -C --check[=]`),
  split: gnu(`-a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -d --numeric-suffixes[=] -x
    --hex-suffixes[=] -e|--elide-empty-files --filter= -l|--lines= -n|--number= -t|--separator= -u|--unbuffered
    --verbose`),
  stdbuf: gnu("-i|--input= -o|--output= -e|--error=", ORDERED),
  sum: gnu("-r -s|--sysv"),
  tac: gnu("-b|--before -r|--regex -s|--separator="),
  tail: gnu(`-c|--bytes= -F -n|--lines= --max-unchanged-stats= --pid= -q|--quiet|--silent --retry
    -s|--sleep-interval= -v|--verbose -z|--zero-terminated -f --follow[=] -r`),
  tee: gnu("-a|--append -i|--ignore-interrupts -p --output-error[=]"),
  timeout: gnu("--preserve-status --foreground -k|--kill-after= -s|--signal= -v|--verbose", ORDERED),
  touch: gnu("-a -c|--no-create -d|--date= -f -h|--no-dereference -m -r|--reference= -t= --time="),
  tr: gnu("-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1", ORDERED),
  truncate: gnu("-c|--no-create -o|--io-blocks -r|--reference= -s|--size="),
  tsort: gnu("-h -V"),
  unexpand: gnu("-a|--all --first-only -t|--tabs="),
  uniq: gnu(`-c|--count -d|--repeated -D --all-repeated[=] -f|--skip-fields= --group[=] -i|--ignore-case
    -s|--skip-chars= -u|--unique -z|--zero-terminated -w|--check-chars=`),
  wc: gnu("-c|--bytes -m|--chars -l|--lines --files0-from= -L|--max-line-length -w|--words"),
  xargs: gnu(
    `-0|--null -a|--arg-file= -d|--delimiter= -E= -e|--eof[=] -I= -i|--replace[=] -L|--max-lines= -l[=]
    -n|--max-args= -o|--open-tty -P|--max-procs= -p|--interactive --process-slot-var= -r|--no-run-if-empty
    -s|--max-chars= --show-limits -t|--verbose -x|--exit -J= -R= -S=`,
    ORDERED,
  ),
  sed: gnu(`-n|--quiet|--silent --debug -e|--expression= -f|--file= --follow-symlinks -i|--in-place[=]
    -l|--line-length= --posix -E|-r|--regexp-extended -s|--separate --sandbox -u|--unbuffered -z|--null-data`),
  patch: gnu(`-p|--strip= -F|--fuzz= -l|--ignore-whitespace -c|--context -e|--ed -n|--normal -u|--unified
    -N|--forward -R|--reverse -i|--input= -o|--output= -r|--reject-file= -D|--ifdef= --merge[=]
    -E|--remove-empty-files -Z|--set-utc -T|--set-time --quoting-style= -b|--backup --backup-if-mismatch
    -V|--version-control= -B|--prefix= -Y|--basename-prefix= -z|--suffix= -g|--get= -t|--batch -f|--force
    -s|--quiet|--silent --verbose --dry-run --posix -d|--directory= --reject-format= --binary --read-only=
    -v|--version`),
};
