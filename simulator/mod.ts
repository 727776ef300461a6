// Runs against hosts that are only described. Nothing here touches the machine.
export { leastChanges } from "./advice.ts";
export { checkHostFile, HostError, type HostFile } from "./host_file.ts";
export { type HostChoice, hostsOf, type NamedHost } from "./hosts.ts";
export { type HostNeeds, hostNeeds } from "./needs.ts";
export * from "./report.ts";
export { simulate, type SimulationRequest } from "./simulate.ts";
