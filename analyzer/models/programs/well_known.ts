const NAMES = `
7z 7za ab act adb age ag alembic ansible ansible-galaxy ansible-playbook ansible-vault ant apk apt apt-cache apt-get ar arch
argo argocd aria2c as asdf ash at autoconf automake autoreconf awk aws az b2sum babel base32 base64 basename basenc bash bat
batch bats bazel bazelisk bc biome bison black blkid brew buck2 buf buildah bun bundle bunx bunzip2 busybox bzcat bzip2 c++
cabal caddy cal cargo cat cc ccache cdk certbot certutil chattr chgrp chmod choco chown chpasswd chroot chsh cksum clang
clang++ clang-format clang-tidy clear clj clojure cloc cmake cmd cmp code codesign col column comm compose composer conan conda
consul convert corepack cosign coverage cp cpack cpan cpio cpp crane crontab csh ctags ctest cue curl cut cypress dart dash date
dbt dc dd defaults delve deno df diff dig direnv dirname diskutil ditto dive dlv dmesg dnf doas docker docker-compose doctl dos2unix
dot dotnet dpkg drill du dune dvc earthly echo ed egrep eksctl elixir elm emacs entr env envsubst erl esbuild eslint etcdctl
expand expect expr false fastlane fd fdisk fetch ffmpeg ffprobe fgrep file find firebase fish flake8 flask flatpak flex flock
flutter flux fly flyctl fmt fold free fsck ftp fuser fzf g++ gawk gcc gcloud gcov gdb gem getent gh ghc git git-lfs glab go gofmt
goimports golangci-lint goreleaser gpg gpg2 gradle gradlew grep groovy groups grpcurl grunt grype gsutil gtar gulp gunicorn gunzip
gzip hadolint hatch hdiutil head helm helmfile heroku hexdump hg host hostname htop http https hugo hurl hyperfine iconv id ifconfig
install ionice ip ipconfig iptables ipython irb isort istioctl jar java javac jekyll jest jj join journalctl jq julia jupyter just
k3d k3s k6 k9s kill killall kind ko kotlin kotlinc ksh kubeadm kubectl kubectx kubens kustomize last latex latexmk launchctl ld
ldconfig ldd lein lerna less lftp lipo lld lldb ln locale locate logger login lp ls lsblk lsof lua luajit luarocks lz4 lzma m4
magick mail make mamba man mawk md5 md5sum mdbook meson micromamba minikube mise mix mkcert mkdir mkdocs mkfifo mkfs mknod mktemp
mocha mongo mongodump mongosh more mosh mount msbuild msiexec mtr mv mvn mvnw mypy mysql mysqldump nano nasm nc ncat nerdctl net
netcat netlify netsh netstat next ng nginx nice nim ninja nix nix-build nix-shell nl nm nmap node nodemon nohup nomad nox npm nproc
npx nslookup nuget nvim nvm nx objcopy objdump oc ocaml od op opa opam open openssl oras osascript otool oxfmt oxlint packer pacman
pandoc parallel parted passwd paste patch pbcopy pbpaste pdflatex pdm perch perf perl pg_ctl pg_dump pg_isready pg_restore pgrep php
phpunit pidof ping pip pip3 pipenv pipx pkexec pkg pkg-config pkill playwright plutil pm2 pnpm pod podman poetry port powershell pr
pre-commit prettier printenv printf prisma protoc ps psql pulumi puppet pv pwd pwsh py pyenv pylint pyright pytest python python2
python3 qemu-img R rails rake ranlib rbenv rclone readelf readlink realpath rebar3 reboot redis-cli redis-server reg renice restic rev
rg rm rmdir robocopy rollup route rpm Rscript rspec rsync rubocop ruby ruff rustc rustfmt rustup sail sam sass say sbt sc scala schtasks
scons scoop scp screen script security sed semgrep seq serve serverless service setcap setsid sftp sh sha1sum sha256sum sha512sum
shasum shellcheck shfmt shred shuf shutdown skaffold skopeo sleep sls snap socat sops sort sphinx-build split sqlite3 ss ssh ssh-add
ssh-agent ssh-copy-id ssh-keygen ssh-keyscan sshpass stack stat staticcheck stdbuf stow strace strings strip stty su sudo sum svn
sw_vers swift swiftc syft sync sysctl systemctl tac tail tar task taskkill tasklist tcpdump tcsh tee telnet terraform terragrunt
test tflint tig tilt time timeout tldr tmux tofu top touch tox tput tr traceroute tree trivy true truncate ts-node tsc tsx tty turbo
twine ufw umount uname uniq unlink unxz unzip uptime upx useradd usermod uuidgen uv uvicorn uvx vagrant valgrind vault vcpkg vercel
vi vim virtualenv vite vitest wasm-pack wasmtime watch watchexec wc webpack wget where whereis which who whoami whois winget wrangler
wsl xargs xattr xcodebuild xcopy xcrun xdg-open xh xmllint xxd xz xzcat yamllint yarn yes yq yum zcat zig zip zola zsh zstd zypper
`;

let names: ReadonlySet<string> | undefined;

/** Whether developers' machines commonly have a program of this name, so that it is no misspelt op. */
export function isWellKnownProgram(name: string): boolean {
  names ??= new Set(NAMES.trim().split(/\s+/));
  return names.has(name);
}
