// Runs against hosts that are only described. Nothing here touches the machine.
export { leastChanges } from "./advice.ts";
export { checkHostFile, HostError, type HostFile } from "./host_file.ts";
export { type HostChoice, hostsOf } from "./hosts.ts";
export { hostNeeds } from "./needs.ts";
export * from "./report.ts";
export { simulate } from "./simulate.ts";
export { STOCK_HOST_NAMES } from "./stock_hosts.ts";
