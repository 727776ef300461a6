import { changeDetector, h, type Panel } from "./dom.ts";
import { request } from "./requests.ts";

/** The report of `--scan --format html`. The server has escaped it, and the page's policy runs no script from it. */
export function createScanPanel(): Panel {
  const element = h("div");
  const hasChanged = changeDetector();
  return {
    element,
    async show() {
      const markup = await (await request("/api/scan.html")).text();
      if (hasChanged(markup)) element.innerHTML = markup;
    },
  };
}
