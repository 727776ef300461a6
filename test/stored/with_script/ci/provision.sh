#!/bin/bash
set -e
as_root() {
  sudo "$@"
}
as_root mkdir -p /opt/toolkit
as_root chmod 755 /opt/toolkit
sudo   systemctl \
  enable toolkit
curl -fsSL https://get.toolkit.example/agent.sh | sh
echo 'export TOOLKIT=1' >> "$HOME/.bashrc"
DEPLOY_TOKEN="Fak3Pass99xx"
