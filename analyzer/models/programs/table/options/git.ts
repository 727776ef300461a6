// The options of git, and of those subcommands whose operands the table reads.
import { gnu, ORDERED, table } from "../../option_table.ts";

export const GIT_OPTIONS = table(
  `-v|--version -h|--help -C= -c= --exec-path[=] --html-path --man-path --info-path -p|--paginate -P|--no-pager
  --no-replace-objects --bare --git-dir= --work-tree= --namespace= --super-prefix= --config-env=
  --no-optional-locks --literal-pathspecs --no-advice --no-lazy-fetch`,
  ORDERED,
);

export const GIT_SUBCOMMANDS = {
  clean: gnu("-q|--quiet -n|--dry-run -f|--force -i|--interactive -d -e|--exclude= -x -X"),
  clone: gnu(`-v|--verbose -q|--quiet --progress --reject-shallow -n|--no-checkout --bare --mirror -l|--local
    --no-hardlinks -s|--shared --recurse-submodules[=] --recursive[=] -j|--jobs= --template= --reference=
    --reference-if-able= --dissociate -o|--origin= -b|--branch= -u|--upload-pack= --depth= --shallow-since=
    --shallow-exclude= --single-branch --no-tags --shallow-submodules --separate-git-dir= -c|--config=
    --server-option= -4|--ipv4 -6|--ipv6 --filter= --also-filter-submodules --remote-submodules --sparse
    --bundle-uri= --revision= --ref-format=`),
  config: gnu(`--global --system --local --worktree -f|--file= --blob= --get --get-all --get-regexp --get-urlmatch
    --replace-all --add --unset --unset-all --rename-section --remove-section -l|--list --fixed-value -e|--edit
    --get-color --get-colorbool -t|--type= --bool --int --bool-or-int --bool-or-str --path --expiry-date -z|--null
    --name-only --includes --show-origin --show-scope --default= --all --append --value= --comment=`),
  fetch: gnu(`-v|--verbose -q|--quiet --all --set-upstream -a|--append --atomic --upload-pack= -f|--force
    -m|--multiple -t|--tags -n -j|--jobs= --prefetch -p|--prune -P|--prune-tags --recurse-submodules[=] --dry-run
    --write-fetch-head -k|--keep -u|--update-head-ok --progress --depth= --shallow-since= --shallow-exclude=
    --deepen= --unshallow --refetch --update-shallow --refmap= -o|--server-option= -4|--ipv4 -6|--ipv6
    --negotiation-tip= --negotiate-only --filter= --auto-maintenance --auto-gc --show-forced-updates
    --write-commit-graph --stdin --porcelain`),
  init: gnu(`--template= --bare --shared[=] -q|--quiet --separate-git-dir= -b|--initial-branch= --object-format=
    --ref-format=`),
  "ls-remote": gnu(`-q|--quiet --upload-pack= -t|--tags -h|--heads --refs --get-url --sort= --exit-code --symref
    -o|--server-option= -b|--branches`),
  pull: gnu(`-v|--verbose -q|--quiet --progress --recurse-submodules[=] -r|--rebase[=] -n --stat --log[=]
    --signoff[=] --squash --commit --edit --cleanup= --ff --ff-only --verify --verify-signatures --autostash
    -s|--strategy= -X|--strategy-option= -S|--gpg-sign[=] --allow-unrelated-histories --all -a|--append
    --upload-pack= -f|--force -t|--tags -p|--prune -j|--jobs[=] --dry-run -k|--keep --depth= --shallow-since=
    --shallow-exclude= --deepen= --unshallow --update-shallow --refmap= -o|--server-option= -4|--ipv4 -6|--ipv6
    --negotiation-tip= --show-forced-updates --set-upstream`),
  push: gnu(`-v|--verbose -q|--quiet --repo= --all --mirror -d|--delete --tags -n|--dry-run --porcelain -f|--force
    --force-with-lease[=] --force-if-includes --recurse-submodules= --thin --receive-pack= --exec=
    -u|--set-upstream --progress --prune --no-verify --follow-tags --signed[=] --atomic -o|--push-option=
    -4|--ipv4 -6|--ipv6 --branches`),
  remote: gnu(`-v|--verbose -f|--fetch --tags -t|--track= -m|--master= --mirror[=] --push --add --delete --all
    -p|--prune -n|--dry-run -a|--auto -d`),
  submodule: gnu(
    `-q|--quiet -b|--branch= -f|--force --name= --reference= --depth= --init --remote -N|--no-fetch --checkout
    --merge --rebase --recursive -j|--jobs= --single-branch --filter= --recommend-shallow --progress --cached
    --all`,
    { ordered: ([verb, command]) => verb === "foreach" && command !== undefined },
  ),
};
