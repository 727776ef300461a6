// The options of docker and kubectl, with the common ones of podman and of Compose.
import { ORDERED, table } from "../../option_table.ts";

export const DOCKER = table(
  `--config= -c|--context= -D|--debug -H|--host= -l|--log-level= --tls --tlscacert= --tlscert= --tlskey=
  --tlsverify -v|--version --remote --url= --connection= --namespace=`,
  ORDERED,
);

/** Also for `create` and `exec`. */
export const DOCKER_RUN = table(
  `--add-host= --annotation= -a|--attach= --blkio-weight= --blkio-weight-device= --cap-add= --cap-drop=
  --cgroup-parent= --cgroupns= --cidfile= --cpu-count= --cpu-percent= --cpu-period= --cpu-quota= --cpu-rt-period=
  --cpu-rt-runtime= -c|--cpu-shares= --cpus= --cpuset-cpus= --cpuset-mems= -d|--detach --detach-keys= --device=
  --device-cgroup-rule= --device-read-bps= --device-read-iops= --device-write-bps= --device-write-iops=
  --disable-content-trust --dns= --dns-option= --dns-search= --domainname= --entrypoint= -e|--env= --env-file=
  --expose= --gpus= --group-add= --health-cmd= --health-interval= --health-retries= --health-start-interval=
  --health-start-period= --health-timeout= -h|--hostname= --init -i|--interactive --io-maxbandwidth= --io-maxiops=
  --ip= --ip6= --ipc= --isolation= --kernel-memory= -l|--label= --label-file= --link= --link-local-ip=
  --log-driver= --log-opt= --mac-address= -m|--memory= --memory-reservation= --memory-swap= --memory-swappiness=
  --mount= --name= --network-alias= --no-healthcheck --oom-kill-disable --oom-score-adj= --pid= --pids-limit=
  --platform= --privileged -p|--publish= -P|--publish-all --pull= -q|--quiet --read-only --restart= --rm
  --runtime= --security-opt= --shm-size= --sig-proxy --stop-signal= --stop-timeout= --storage-opt= --sysctl=
  --tmpfs= -t|--tty --ulimit= --use-api-socket -u|--user= --userns= --uts= -v|--volume= --volume-driver=
  --volumes-from= -w|--workdir= --net|--network= -T|--no-TTY --no-deps --service-ports --use-aliases --build
  --remove-orphans --index= --replace --pod= --secret=`,
  ORDERED,
);

export const DOCKER_BUILD = table(`--add-host= --build-arg= --cache-from= --cgroup-parent= --compress --cpu-period=
  --cpu-quota= -c|--cpu-shares= --cpuset-cpus= --cpuset-mems= --disable-content-trust -f|--file= --force-rm
  --iidfile= --isolation= --label= -m|--memory= --memory-swap= --network= --no-cache --platform= --pull -q|--quiet
  --rm --security-opt= --shm-size= --squash -t|--tag= --target= --ulimit= --push --load -o|--output= --cache-to=
  --secret= --ssh= --progress= --builder= --build-context= --provenance= --sbom= --attest= --allow= --annotation=
  --metadata-file= --no-cache-filter=`);

export const COMPOSE = table(
  `-f|--file= -p|--project-name= --project-directory= --profile= --env-file= --ansi= --progress= --parallel=
  --compatibility --dry-run -v|--version`,
  ORDERED,
);

/** One table serves all subcommands. `--raw` is a switch of `config view`, and takes a path elsewhere. */
export const KUBECTL = table(`--as= --as-group= --as-uid= --cache-dir= --certificate-authority=
  --client-certificate= --client-key= --cluster= --context= --disable-compression --insecure-skip-tls-verify
  --kubeconfig= --log-flush-frequency= --match-server-version -n|--namespace= --password= --profile=
  --profile-output= --request-timeout= -s|--server= --tls-server-name= --token= --user= --username= -v|--v=
  --vmodule= --warnings-as-errors --kuberc= -A|--all-namespaces --allow-missing-template-keys --chunk-size=
  --field-selector= -f|--filename= --ignore-not-found -k|--kustomize= -L|--label-columns= --no-headers
  -o|--output= --output-watch-events -R|--recursive -l|--selector= --server-print --show-kind --show-labels
  --show-managed-fields --sort-by= --subresource= --template= -w|--watch --watch-only --all --cascade[=]
  --dry-run[=] --field-manager= --force --force-conflicts --grace-period= --openapi-patch --overwrite --prune
  --prune-allowlist= --server-side --timeout= --validate[=] --wait -i|--interactive --now -c|--container=
  --pod-running-timeout= -q|--quiet --stdin -t|--tty --annotations= --attach --command --env= --expose --image=
  --image-pull-policy= --labels= --leave-stdin-open --override-type= --overrides= --port= --privileged --restart=
  --rm --save-config --edit --windows-line-endings --arguments-only --copy-to= --custom= --keep-annotations
  --keep-init-containers --keep-labels --keep-liveness --keep-readiness --keep-startup --replace --same-node
  --set-image= --share-processes --target= --delete-emptydir-data --disable-eviction --ignore-daemonsets
  --pod-selector= --skip-wait-for-delete-timeout= --client --flatten --merge --minify --no-preserve --retries=
  --current-replicas= --replicas= --resource-version= --local --patch-file= --type= --for= --revision=
  --show-events --append-hash --from-env-file= --from-file= --from-literal= --raw[=] -h|--help -p|--patch=
  --all-pods --ignore-errors --insecure-skip-tls-verify-backend --limit-bytes= --max-log-requests= --since-time=
  --follow --previous --tail= --since= --all-containers --timestamps --prefix --address= --add-dir-header --alsologtostderr
  --log-backtrace-at= --log-dir= --log-file= --log-file-max-size= --logtostderr --one-output --skip-headers
  --skip-log-headers --stderrthreshold= --prune-whitelist= --record --hostport= --limits= --requests= --serviceaccount=`);
