// Marks that say how far a text is trusted. What is made from marked text has them among its origins.
import { concat, memoisedWeakly, type Origin, Pattern, type Span, type Text } from "../../language/mod.ts";

/** On output whose known parts may be wrong. */
export const DOUBTED = "what a file or a program is expected to give";
/** On an argument that may split, and on the later ones, whose positions are then uncertain. */
export const DISPLACED = "an argument that may split";
/** On output that is as it was meant, unless something unusual happens. */
export const SURPRISING = "output that may surprise";

/** The name of what a variable may hold after code that the analysis cannot see. */
export const UNSEEN_CODE = "what code that the scan cannot see has set";

const surprisesAt = memoisedWeakly<Span, Map<string, Origin>>(() => new Map());

/** One object for each, so that a text has the mark once however many of its parts bring it. */
export function surpriseMark(span: Span, name = SURPRISING): Origin {
  const marks = surprisesAt(span);
  const mark = marks.get(name) ?? { source: "literal", name, span };
  marks.set(name, mark);
  return mark;
}

export const isSurprise = ({ name }: Origin): boolean => name.startsWith(SURPRISING);

/** Such an origin does not say where the text came from, so unrelated texts share it. */
export const isTrustMark = (origin: Origin): boolean =>
  origin.name === DOUBTED || origin.name === DISPLACED || isSurprise(origin);

export const maySurprise = (text: Text): boolean => typeof text !== "string" && text.marks.some(isSurprise);

/** The text, with what `change` makes of its marks of a surprise. */
export function mapSurprises(text: Text, change: (mark: Origin) => Origin[]): Text {
  if (typeof text === "string" || !maySurprise(text)) return text;
  return concat(
    new Pattern(
      text.pieces,
      text.marks.flatMap((mark) => (isSurprise(mark) ? change(mark) : mark)),
    ),
  );
}
