import { isAmong } from "./words.ts";

const NAMES =
  `7z apk apt apt-get apt-key awk base64 basename bash bzip2 cat chgrp chmod chown chsh cp curl cut date df dirname dkms
  dnf doas dpkg du env expr fagenrules find getconf getent git gpg grep groupadd gunzip gzip head hostname id install launchctl ldconfig
  ldd ln ls lsb_release lshw lsmod lspci mkdir mktemp modprobe mountpoint mv nvidia-smi open openssl pacman pgrep pkill ps readlink
  realpath restorecon rm rmdir rpm sed semodule service sh sha256sum shasum sleep sort stat stty su sudo sw_vers sysctl systemctl tail tar tee
  touch tput tr uname uniq unzip useradd usermod wc wget which whoami xargs xattr xz yum yum-config-manager zstd
  zypper chcon getenforce semanage setenforce setsebool systemd-tmpfiles udevadm update-ca-certificates`.replaceAll(
    /\s+/g,
    " ",
  );

/** The system provides these. An archive that is unpacked onto the PATH is reported as such, and not taken to replace them. */
export const isSystemProgram = (name: string): boolean => isAmong(name, NAMES);
