// The options of text tools that are not GNU's own.
import { gnu, ORDERED, table } from "../../option_table.ts";

export const AWK = gnu(
  "-F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -W= -b --posix --traditional --re-interval",
  ORDERED,
);

/** The options that take two words are read before this table is used. */
export const JQ = table(`-n|--null-input -R|--raw-input -s|--slurp -c|--compact-output -r|--raw-output -j|--join-output
  -a|--ascii-output -S|--sort-keys -C|--color-output -M|--monochrome-output --tab --indent= --unbuffered --stream --seq
  -f|--from-file -L= -e|--exit-status --args --jsonargs -h|--help -V|--version`);

export const YQ = table(`-i|--inplace|--in-place -o|--output-format= -p|--input-format= -I|--indent= -P|--prettyPrint
  -n|--null-input -N|--no-doc -r|--unwrapScalar -e|--exit-status -C|--colors -M|--no-colors -y -Y -c -j -h|--help
  -V|--version`);

export const RIPGREP = table(`-e|--regexp= -f|--file= -g|--glob= -t|--type= -T|--type-not= -m|--max-count= -A= -B= -C=
  -r|--replace= --pre= --color= --max-depth= -i|--ignore-case -S|--smart-case -F|--fixed-strings -w|--word-regexp -x
  -v|--invert-match -n|--line-number -N -o|--only-matching -l|--files-with-matches --files-without-match -c|--count
  -q|--quiet -u -U -P -H -I --hidden --no-ignore --no-heading --json -h|--help -V|--version`);

export const ICONV =
  gnu(`-f|--from-code= -t|--to-code= -l|--list -c -o|--output= -s|--silent --verbose -?|--help --usage
  -V|--version`);
