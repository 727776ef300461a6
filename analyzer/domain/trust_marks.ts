// Marks that say how far a text is trusted. What is made from marked text has them among its origins.
import type { Origin } from "../../language/mod.ts";

/** On output whose known parts may be wrong. */
export const DOUBTED = "what a file or a program is expected to give";
/** On an argument that may split, and on the later ones, whose positions are then uncertain. */
export const DISPLACED = "an argument that may split";

/** Such an origin does not say where the text came from, so unrelated texts share it. */
export const isTrustMark = ({ name }: Origin): boolean => name === DOUBTED || name === DISPLACED;
