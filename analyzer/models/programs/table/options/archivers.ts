// The options of archivers and compressors.
import { gnu, table } from "../../option_table.ts";

export const TAR = gnu(`-A|--catenate|--concatenate -c|--create --delete -d|--diff|--compare -r|--append
  --test-label -t|--list -u|--update -x|--extract|--get --check-device -g|--listed-incremental= -G|--incremental
  --hole-detection= --ignore-failed-read --level= --no-check-device --no-seek -n|--seek --occurrence[=]
  --sparse-version= -S|--sparse --add-file= -C|--directory= --exclude= --exclude-backups --exclude-caches
  --exclude-caches-all --exclude-ignore= --exclude-ignore-recursive= --exclude-tag= --exclude-tag-all=
  --exclude-tag-under= --exclude-vcs --exclude-vcs-ignores --no-null --no-recursion --no-unquote
  --no-verbatim-files-from --null --recursion -T|--files-from= --unquote --verbatim-files-from -X|--exclude-from=
  --anchored --ignore-case --no-anchored --no-ignore-case --no-wildcards --no-wildcards-match-slash --wildcards
  --wildcards-match-slash --keep-directory-symlink --keep-newer-files -k|--keep-old-files --no-overwrite-dir
  --one-top-level[=] --overwrite --overwrite-dir --recursive-unlink --remove-files --skip-old-files
  -U|--unlink-first -W|--verify --ignore-command-error --no-ignore-command-error -O|--to-stdout --to-command=
  --atime-preserve[=] --clamp-mtime --delay-directory-restore --group= --group-map= --mode= --mtime= -m|--touch
  --no-delay-directory-restore --no-same-owner --no-same-permissions --numeric-owner --owner= --owner-map=
  -p|--preserve-permissions|--same-permissions --same-owner --sort= -s|--preserve-order|--same-order --acls
  --no-acls --no-selinux --no-xattrs --selinux --xattrs --xattrs-exclude= --xattrs-include= --force-local
  -f|--file= -F|--info-script|--new-volume-script= -L|--tape-length= -M|--multi-volume --rmt-command=
  --rsh-command= --volno-file= -b|--blocking-factor= -B|--read-full-records -i|--ignore-zeros --record-size=
  -H|--format= --old-archive|--portability --pax-option= --posix -V|--label= -a|--auto-compress
  -I|--use-compress-program= -j|--bzip2 -J|--xz --lzip --lzma --lzop --no-auto-compress --zstd
  -z|--gzip|--gunzip|--ungzip -Z|--compress|--uncompress --backup[=] --hard-dereference -h|--dereference
  -K|--starting-file= --newer-mtime= -N|--newer|--after-date= --one-file-system -P|--absolute-names --suffix=
  --strip-components= --transform|--xform= --checkpoint[=] --checkpoint-action= --full-time --index-file=
  -l|--check-links --no-quote-chars= --quote-chars= --quoting-style= -R|--block-number --show-defaults
  --show-omitted-dirs --show-snapshot-field-ranges --show-transformed-names|--show-stored-names --totals[=] --utc
  -v|--verbose --warning= -w|--interactive|--confirmation -o -?|--help --restrict --usage --exclude-caches-under
  --no-mac-metadata`);

export const GZIP = gnu(`-c|--stdout -d|--decompress -f|--force -h|--help -k|--keep -l|--list -L|--license
  -n|--no-name -N|--name -q|--quiet -r|--recursive --rsyncable -S|--suffix= --synchronous -t|--test -v|--verbose
  -V|--version -1|--fast -9|--best -p|--processes=`);

export const BZIP2 = table(`-d|--decompress -z|--compress -k|--keep -f|--force -t|--test -c|--stdout -q|--quiet
  -v|--verbose -s|--small --fast --best -h|--help -V|--version`);

export const XZ = gnu(`-z|--compress -d|--decompress|--uncompress -t|--test -l|--list -k|--keep -f|--force
  -c|--stdout|--to-stdout -e|--extreme -T|--threads= -S|--suffix= -F|--format= -C|--check= -M|--memlimit=
  -q|--quiet -v|--verbose -h|-H|--help|--long-help -V|--version`);

export const ZSTD = table(`-z|--compress -d|--decompress -t|--test -l|--list -k|--keep --rm -f|--force -c|--stdout
  -o= -D= -r -T[=] --threads= --ultra --fast[=] --long[=] --adapt --progress --check -q|--quiet -v|--verbose
  -h|-H|--help -V|--version`);

export const ZIP = table(`-r|--recurse-paths -q|--quiet -j|--junk-paths -m|--move -u|--update -f|--freshen
  -y|--symlinks -X -D -e|--encrypt -g|--grow -l -o -v -T -@ -P|--password= -b|--temp-path= -n|--suffixes= -t= -Z=
  -h|--help`);

export const UNZIP = table(`-d= -P= -O= -I= -l -t -v -z -Z -p -c -f -u -n -o -q -a -b -j -C -L -X -V -K -M -U -D -x
  -h|--help`);
