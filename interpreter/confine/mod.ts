export { confine } from "./bubblewrap.ts";
