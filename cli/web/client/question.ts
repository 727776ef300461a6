import type { QuestionMessage } from "../api.ts";
import { h, readable } from "./dom.ts";

/** The question of a `confirm`. Neither button takes the focus, so a key that was meant for Run answers nothing. */
export function questionCard(
  { id, text }: NonNullable<QuestionMessage["question"]>,
  answer: (id: number, isYes: boolean) => void,
): HTMLElement {
  const button = (label: string, isYes: boolean): HTMLElement => {
    const element = h("button", { type: "button" }, label);
    element.addEventListener("click", () => answer(id, isYes));
    return element;
  };
  return h(
    "div",
    { class: "card toned med question", role: "alert" },
    h("p", {}, readable(text)),
    h("div", { class: "actions" }, button("No", false), button("Yes", true)),
  );
}
