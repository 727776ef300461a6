// One process of a campaign. It takes its options as JSON, and prints its findings as JSON.
import { runCampaign } from "./campaign.ts";

const options = JSON.parse(process.argv[2] ?? "");
function progress(done: number): void {
  if (done % 5000 === 0) console.error(`trials ${options.from} to ${options.from + done - 1} are done`);
}
console.log(JSON.stringify(await runCampaign({ ...options, progress })));
