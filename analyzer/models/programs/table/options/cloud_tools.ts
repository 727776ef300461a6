// The global options of cloud clients, and those of the subcommands that the table follows.
import { table } from "../../option_table.ts";

export const AWS =
  table(`--profile= --region= --endpoint-url= --output= --query= --color= --ca-bundle= --cli-read-timeout=
  --cli-connect-timeout= --debug --no-verify-ssl --no-paginate --no-sign-request --no-cli-pager --acl= --exclude=
  --include= --content-type= --content-encoding= --cache-control= --storage-class= --metadata= --sse= --expires=
  --recursive --delete --dryrun|--dry-run --quiet --only-show-errors --no-progress --size-only --exact-timestamps
  --follow-symlinks --force --body= --bucket= --key= --message= --message-body= --with-decryption`);

export const GCLOUD = table(`--project= --account= --configuration= --format= --filter= --region= --zone= --verbosity=
  --impersonate-service-account= --message= --cache-control= -q|--quiet -r|-R|--recursive --dry-run
  --delete-unmatched-destination-objects|--delete -h|--help`);

export const AZ = table(`-g|--resource-group= -n|--name= -o|--output= --query= --subscription= -f|--file= --body=
  -c|--container-name= --account-name= -y|--yes --no-wait --only-show-errors --dryrun|--dry-run -h|--help`);

export const GSUTIL = table("-m -q -r|-R -d|--delete -c -Z -z= -a= -h= -o= -u= -x= -n -f");

export const RCLONE = table(`--config= --exclude= --include= --filter= --transfers= --checkers= --bwlimit= --log-level=
  -n|--dry-run -P|--progress -v|--verbose -q|--quiet -c|--checksum -u|--update --fast-list -h|--help`);

export const GH = table(`-b|--body= -F|--body-file|--field|--notes-file= -f|--raw-field= -t|--title= --desc= -d|--draft
  -R|--repo= -p|--pattern= -D|--dir= -O|--output= -n|--notes= -H|--header|--head= -B|--base= -X|--method= -q|--jq=
  --json= --input= --owner= --target= -l|--label= -L|--limit= --state= --show-token --paginate --public --prerelease
  --generate-notes --clobber --fill --squash --auto -y|--yes -h|--help`);

export const HELM = table(`-n|--namespace= --kube-context= --kubeconfig= -f|--values= --set= --set-string= --set-file=
  --repo= --version= --timeout= -o|--output= -i|--install --create-namespace --atomic --wait --debug --dry-run[=]
  --keep-history -h|--help`);
