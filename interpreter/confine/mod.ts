export { confine, type Confined } from "./confine.ts";
