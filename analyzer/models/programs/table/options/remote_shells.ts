// The options of OpenSSH's clients and of rsync.
import { table } from "../../option_table.ts";

/** Options may follow the host too, and end at the command. */
export const SSH = table(
  `-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y -B= -b= -c= -D= -E= -e= -F= -I= -i= -J=
  -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w= -P=`,
  { ordered: (operands) => operands.length > 1 },
);

export const SCP = table("-3 -4 -6 -A -B -C -O -p -q -R -r -s -T -v -c= -D= -F= -i= -J= -l= -o= -P= -S= -X=");

export const SFTP = table(`-4 -6 -A -a -C -f -N -p -q -r -v -B= -b= -c= -D= -F= -i= -J= -l= -o= -P= -R= -S= -s= -X=`);

export const RSYNC = table(`--verbose|-v --info= --debug= --stderr= --quiet|-q --no-motd --checksum|-c --archive|-a
  --recursive|-r --inc-recursive|--i-r --no-inc-recursive --no-i-r --relative|-R --no-implied-dirs --backup|-b
  --backup-dir= --suffix= --update|-u --inplace --append --append-verify --dirs|-d --old-dirs --old-d --mkpath
  --links|-l --copy-links|-L --copy-unsafe-links --safe-links --insecure-links --confine-root= --munge-links
  --copy-dirlinks|-k --keep-dirlinks|-K --hard-links|-H --perms|-p --executability|-E --chmod= --acls|-A
  --xattrs|-X --owner|-o --group|-g --devices --copy-devices --write-devices --specials --drop-D -D --times|-t
  --atimes|-U --open-noatime --crtimes|-N --omit-dir-times|-O --omit-link-times|-J --super --fake-super
  --sparse|-S --preallocate --dry-run|-n --whole-file|-W --no-whole-file|--no-W --checksum-choice=
  --one-file-system|-x --block-size|-B= --rsh|-e= --rsync-path= --existing --ignore-non-existing --ignore-existing
  --remove-source-files --delete --delete-before --delete-delay --delete-after --delete-excluded
  --ignore-missing-args --delete-missing-args --ignore-errors --force --max-delete= --max-size= --min-size=
  --max-alloc= --partial --partial-dir= --delay-updates --prune-empty-dirs|-m --numeric-ids --usermap= --groupmap=
  --chown= --timeout= --contimeout= --ignore-times|-I --size-only --modify-window|-@= --temp-dir|-T= --fuzzy|-y
  --compare-dest= --copy-dest= --link-dest= --compress|-z --compress-choice= --compress-level= --compress-threads=
  --skip-compress= --cvs-exclude|-C --filter|-f= -F --exclude= --exclude-from= --include= --include-from=
  --files-from= --from0|-0 --old-args --secluded-args|-s --trust-sender --copy-as= --address= --port= --sockopts=
  --blocking-io --outbuf= --stats --8-bit-output|-8 --progress -P --itemize-changes|-i --remote-option|-M=
  --out-format= --log-file= --log-file-format= --password-file= --early-input= --list-only --bwlimit=
  --stop-after= --stop-at= --fsync --write-batch= --only-write-batch= --read-batch= --protocol= --iconv=
  --checksum-seed= --ipv4|-4 --ipv6|-6 --version|-V --del|--delete-during -h|--human-readable --protect-args`);
