// The options of the tools that manage services, accounts and keys.
import { gnu, ORDERED } from "../../option_table.ts";

export const SYSTEMCTL =
  gnu(`-h|--help --system --user -H|--host= -M|--machine= -t|--type= --state= --failed -p|--property=
  -P= -a|--all -l|--full -r|--recursive --reverse --with-dependencies --job-mode= -T|--show-transaction --show-types
  --value --check-inhibitors= -i --kill-whom= -s|--signal= --what= --now --dry-run -q|--quiet --wait --no-block --no-wall
  --no-reload --legend= --no-pager --no-ask-password --global --runtime -f|--force --preset-mode= --root= --image=
  -n|--lines= -o|--output= --firmware-setup --boot-loader-menu= --boot-loader-entry= --plain --timestamp= --read-only
  --mkdir --marked`);

export const SYSTEMD_RUN = gnu(
  `-h|--help --no-ask-password --user -H|--host= -M|--machine= --scope -u|--unit= -p|--property= --description= --slice=
  --slice-inherit --no-block -r|--remain-after-exit --wait --send-sighup --service-type= --uid= --gid= --nice=
  --working-directory= -d|--same-dir -E|--setenv= -t|--pty -P|--pipe -q|--quiet -G|--collect -S|--shell --path-property=
  --socket-property= --on-active= --on-boot= --on-startup= --on-unit-active= --on-unit-inactive= --on-calendar=
  --on-timezone-change --on-clock-change --timer-property=`,
  ORDERED,
);

export const USERMOD = gnu(`-a|--append -b|--badname -c|--comment= -d|--home= -e|--expiredate= -f|--inactive= -g|--gid=
  -G|--groups= -h|--help -l|--login= -L|--lock -m|--move-home -o|--non-unique -p|--password= -P|--prefix= -r|--remove
  -R|--root= -s|--shell= -u|--uid= -U|--unlock -v|--add-subuids= -V|--del-subuids= -w|--add-subgids= -W|--del-subgids=
  -Z|--selinux-user=`);

export const USERADD = gnu(`--badname -b|--base-dir= --btrfs-subvolume-home -c|--comment= -d|--home-dir= -D|--defaults
  -e|--expiredate= -f|--inactive= -F|--add-subids-for-system -g|--gid= -G|--groups= -h|--help -k|--skel= -K|--key=
  -l|--no-log-init -m|--create-home -M|--no-create-home -N|--no-user-group -o|--non-unique -p|--password= -r|--system
  -R|--root= -P|--prefix= -s|--shell= -u|--uid= -U|--user-group -Z|--selinux-user=`);

export const CHSH = gnu("-h|--help -R|--root= -s|--shell= -l|--list-shells -u=");

export const GPG =
  gnu(`-s|--sign --clear-sign|--clearsign -b|--detach-sign -e|--encrypt -c|--symmetric -d|--decrypt --verify
  -k|--list-keys --list-signatures --check-signatures --fingerprint -K|--list-secret-keys --show-keys --generate-key|--gen-key
  --quick-generate-key --quick-add-uid --quick-revoke-uid --quick-set-expire --full-generate-key --generate-revocation
  --delete-keys --delete-secret-keys --quick-sign-key --quick-lsign-key --quick-revoke-sig --sign-key --lsign-key
  --edit-key --change-passphrase --export --export-secret-keys|--export-secret-key|--export-secret-subkeys --send-keys
  --receive-keys|--recv-keys|--recv-key|--recv --search-keys --refresh-keys --fetch-keys --locate-keys --import
  --import-ownertrust --card-status --edit-card --change-pin --update-trustdb --print-md --server --tofu-policy=
  -v|--verbose -q|--quiet --options= --log-file= --default-key= --encrypt-to= --group= --openpgp -n|--dry-run
  -i|--interactive -a|--armor --dearmor --enarmor -o|--output= --textmode -z= --auto-key-locate= --auto-key-import
  --include-key-block --disable-dirmngr -r|--recipient= -u|--local-user= --batch --yes --no-tty --homedir= --keyring=
  --no-default-keyring --keyserver= --keyserver-options= --status-fd= --passphrase= --passphrase-fd= --passphrase-file=
  --pinentry-mode= --trust-model= --cipher-algo= --digest-algo= --import-options= --keyid-format= --with-colons
  --with-fingerprint`);

export const SHASUM =
  gnu(`-a|--algorithm= -b|--binary -c|--check --tag -t|--text -U|--UNIVERSAL -0|--01 --ignore-missing
  -q|--quiet -s|--status --strict -w|--warn -h|--help -v|--version`);
