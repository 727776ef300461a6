// The options of package managers. In those that start a program, the options end at its name.
import { gnu, ORDERED, type Syntax, table } from "../../option_table.ts";
import { isAmong, literal } from "../../words.ts";

function startsAfter(verbs: string): Syntax {
  return { ordered: ([verb, program]) => program !== undefined && isAmong(literal(verb), verbs) };
}

export const PIP = gnu(`-r|--requirement= -c|--constraint= --no-deps --pre -e|--editable= --dry-run -t|--target=
  --platform= --python-version= --implementation= --abi= --user --root= --prefix= --src= -U|--upgrade
  --upgrade-strategy= --force-reinstall -I|--ignore-installed --ignore-requires-python --no-build-isolation
  --use-pep517 --check-build-dependencies --break-system-packages -C|--config-settings= --global-option=
  --install-option= --compile --no-warn-script-location --no-warn-conflicts --no-binary= --only-binary=
  --prefer-binary --require-hashes --progress-bar= --root-user-action= --report= --no-clean -i|--index-url=
  --extra-index-url= --no-index -f|--find-links= -h|--help --debug --isolated --require-virtualenv --python=
  -v|--verbose -V|--version -q|--quiet --log= --no-input --keyring-provider= --proxy= --retries= --resume-retries=
  --timeout|--default-timeout= --exists-action= --trusted-host= --cert= --client-cert= --cache-dir= --no-cache-dir
  --disable-pip-version-check --no-color --no-python-version-warning --use-feature= --use-deprecated= -d|--dest=
  -y|--yes -w|--wheel-dir= --no-verify --build-option= --group= --build-constraint= -o|--outdated -l|--local --format=
  -u|--uptodate --path= --not-required --exclude-editable --include-editable --exclude=`);

export const PIPX = table(
  `--spec= --python= -i|--index-url= --pip-args= --suffix= -f|--force -e|--editable --global --include-deps --no-cache
  --system-site-packages -q|--quiet -v|--verbose`,
  startsAfter("run"),
);

const UV_COMMON = `-p|--python= --with= --with-editable= --with-requirements= --from= --index= --default-index=
  -i|--index-url= --extra-index-url= -f|--find-links= --directory= --project= --config-file= --cache-dir= --env-file=
  --color= -n|--no-cache --offline --isolated --refresh -U|--upgrade -q|--quiet -v|--verbose -h|--help -V|--version`;

export const UV = table(
  `${UV_COMMON} --extra= --all-extras --group= --only-group= --no-group= --all-groups --package= --all-packages --dev
  --frozen --locked --no-sync --no-project --no-install-project --active --editable -m|--module -s|--script --system
  -r|--requirements= --force --seed`,
  startsAfter("run"),
);

export const UVX = table(UV_COMMON, ORDERED);

export const POETRY = table(
  `-C|--directory= -P|--project= -G|--group= -E|--extras= --with= --without= --only= --source= --python= -D|-d|--dev
  --all-extras --no-root --sync --lock --deploy --system --build -n|--no-interaction --ansi -q|--quiet -v|--verbose
  -h|--help -V|--version`,
  startsAfter("run"),
);

export const CONDA = table(
  `-n|--name= -p|--prefix= -c|--channel= -f|--file= -r|--root-prefix= --cwd= --override-channels --no-deps --json
  --offline --live-stream --no-capture-output -a|--all -y|--yes -q|--quiet -v|--verbose -h|--help -V|--version`,
  startsAfter("run"),
);

const NPM_COMMON = `--registry= --loglevel= --cache= --userconfig= --globalconfig= --proxy= --https-proxy= --cafile=
  --strict-ssl --color --progress --offline --prefer-offline --prefer-online --ignore-scripts -s|--silent -q|--quiet -d
  --verbose -y|--yes --no -w|--workspace= --workspaces --include-workspace-root -C|--prefix= --package= -c|--call=
  --script-shell= -h|--help -v|--version`;

export const NPM = table(`${NPM_COMMON} -S|--save -P|--save-prod -D|--save-dev -O|--save-optional --save-peer
  -B|--save-bundle -E|--save-exact -g|--global -L|--location= --install-strategy= --legacy-bundling --global-style --omit=
  --include= --only= --production --optional --strict-peer-deps --legacy-peer-deps --prefer-dedupe --package-lock
  --package-lock-only --foreground-scripts --allow-directory= --allow-file= --allow-git= --allow-remote=
  --allow-scripts= --strict-allow-scripts --dangerously-allow-all-scripts --audit --before= --min-release-age=
  --min-release-age-exclude= --bin-links --fund --dry-run --cpu= --os= --libc= --install-links --if-present --tag=
  --access= --otp= --provenance --provenance-file= -a|--all --json -l|--long -p|--parseable --depth= --link --unicode
  --pack-destination= --audit-level= -f|--force --allow-same-version --commit-hooks --git-tag-version --preid=
  -m|--message= --unsafe-perm --sign-git-tag --workspaces-update --no-workspaces-update --editor=`);

export const NPX = table(`${NPM_COMMON} -p|--package= --no-install --bun`, ORDERED);

export const PNPM = table(
  `-C|--dir= -F|--filter= -w|--workspace-root -r|--recursive --workspace --parallel --stream --if-present --registry=
  --loglevel= --reporter= --store-dir= --package= -c|--shell-mode -g|--global -P|--prod|--save-prod -D|--dev|--save-dev
  -O|--save-optional -E|--save-exact --frozen-lockfile --lockfile-only --offline --prefer-offline --ignore-scripts
  --force --access= --tag= --git-checks --dry-run --depth= --json -s|--silent -h|--help -v|--version`,
  startsAfter("run exec dlx"),
);

export const YARN = table(
  `--cwd= --registry= --cache-folder= --modules-folder= --network-timeout= --mutex= -p|--package= -D|--dev -P|--peer
  -O|--optional -E|--exact -W|--ignore-workspace-root-check --frozen-lockfile --pure-lockfile --immutable --check-cache
  --production[=] --offline --prefer-offline --ignore-scripts --ignore-engines --non-interactive --progress --force
  --access= --tag= --json --verbose -s|--silent -h|--help -v|--version`,
  startsAfter("run exec dlx"),
);

export const BUN = table(
  `-e|--eval= -p|--print= -c|--config= -r|--preload= --cwd= -F|--filter= --registry= --env-file= -g|--global -d|-D|--dev
  -E|--exact --production --frozen-lockfile --ignore-scripts --if-present -b|--bun --watch --hot --silent -h|--help
  -v|--version`,
  startsAfter("run x"),
);

export const GEM = table(
  `-v|--version= -s|--source= -i|--install-dir= -n|--bindir= -N|--no-document --user-install --pre -f|--force
  --path= --gemfile= -j|--jobs= --retry= --without= --with= --deployment --frozen --local -q|--quiet -V|--verbose`,
  startsAfter("exec"),
);

export const CARGO = table(`--git= --branch= --tag= --rev= --path= --root= --index= --registry= --vers|--version=
  --manifest-path= --target= --target-dir= --profile= -p|--package= --bin= --example= -F|--features= --all-features
  --no-default-features --workspace --all --all-targets -j|--jobs= --config= --color= -Z= -r|--release --locked --frozen
  --offline --check -f|--force --dry-run --token= -q|--quiet -v|--verbose -h|--help -V`);

export const GO = table(
  `-c= -o= -p= -tags= -ldflags= -gcflags= -mod= -modfile= -exec= -toolexec= -run= -bench= -count= -timeout= -coverprofile=
  -buildmode= -a -n -v -x -u -d -t -w -race -cover -short -trimpath -json`,
  { longNames: true, ...startsAfter("run") },
);

export const APT = table(`-o|--option= -c|--config-file= -t|--target-release|--default-release= -a|--host-architecture=
  -y|--yes|--assume-yes --assume-no -q|--quiet[=] -q -f|--fix-broken -m|--fix-missing|--ignore-missing
  -d|--download-only -s|--simulate|--dry-run|--just-print -b|--compile -u|--show-upgraded -V|--verbose-versions
  --install-recommends --install-suggests --upgrade --only-upgrade --reinstall --purge --auto-remove|--autoremove
  --allow-downgrades --allow-remove-essential --allow-change-held-packages --allow-unauthenticated
  --allow-releaseinfo-change --force-yes --print-uris --installed --upgradable -h|--help -v|--version`);

export const DNF = gnu(`-y|--assumeyes --assumeno -q|--quiet -v|--verbose -c|--config= -d|--debuglevel= -e|--errorlevel=
  -x|--exclude= --setopt= --enablerepo= --disablerepo= --repo= --repofrompath= --releasever= --installroot= -b|--best
  --nobest --allowerasing --skip-broken --refresh --nodocs --nogpgcheck -C|--cacheonly --showduplicates --downloadonly
  --add-repo= --from-repofile= --save-filename= --overwrite --save --set-enabled|--enable --set-disabled|--disable
  -h|--help`);

export const ZYPPER = table(`-n|--non-interactive -y|--no-confirm -q|--quiet -v|--verbose -R|--root= -r|--repo= --from=
  -t|--type= -p|--priority= -f|--force|--refresh -g|--gpgcheck -G --gpg-auto-import-keys --no-gpg-checks --recommends
  -l|--auto-agree-with-licenses --allow-unsigned-rpm -h|--help`);

export const APK = table(`-X|--repository= -p|--root= -t|--virtual= --arch= -U|--update-cache|--update -u|--upgrade
  --no-cache --progress --allow-untrusted --purge -e|--installed -f|--force -q|--quiet -v|--verbose -h|--help`);

export const PACMAN = table(`-S|--sync -U|--upgrade -R|--remove -Q|--query -F|--files -T|--deptest -y|--refresh
  -u|--sysupgrade -s|--search -i|--info -c|--clean -l -n -q|--quiet --needed --noconfirm --noprogressbar --overwrite=
  --ignore= --config= -r|--root= -b|--dbpath= -h|--help -V|--version`);

export const DPKG = table(`-i|--install --unpack --configure -r|--remove -P|--purge -l|--list -L|--listfiles -s|--status
  -S|--search -I|--info -c|--contents -x|--extract --get-selections --print-architecture --print-foreign-architectures
  --add-architecture --compare-versions -a|--pending -R|--recursive -E -G --root= --admindir= --force-all
  --force-depends --force-overwrite --force-confold --force-confdef --force-confnew`);

export const RPM =
  table(`-i|--install -U|--upgrade -F|--freshen -e|--erase -q|--query -V|--verify -K|--checksig --import
  -E|--eval= -a|--all -f|--file -p|--package -l|--list -h|--hash -v --quiet --force --nodeps --nosignature --replacepkgs
  --qf|--queryformat= -r|--root= --prefix=`);

export const BREW = table(`--cask|--casks --formula --HEAD -s|--build-from-source -f|--force --overwrite --quarantine
  --file= --prefix --cellar --repository --cache --versions --json[=] -q|--quiet -v|--verbose -d|--debug -h|--help`);

export const PKG = table("-y|--yes -f|--force -q|--quiet -r|--repository= -U|--no-repo-update -N -v|--version");

export const XBPS = table("-S|--sync -u|--update -y|--yes -f|--force -R|--repository= -r|--rootdir= -h|--help");

export const EMERGE = table(
  "-a|--ask[=] -a -u|--update -D|--deep -N|--newuse -n|--noreplace -q|--quiet -v|--verbose --sync",
);

export const SNAP = table(`--classic --devmode --dangerous --edge --beta --stable --channel= --revision= --user --system
  --if-not-exists --noninteractive -y|--assumeyes -h|--help`);

export const WINGET = table(`--id= --name= -v|--version= -s|--source= --scope= --params= -e|--exact -h|--silent -y|--yes
  -f|--force --no-progress --accept-package-agreements --accept-source-agreements`);
