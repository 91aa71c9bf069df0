import { find } from "../../shared/dom";
import { startConversion } from "./conversion";
import { startGraph } from "./graph";
import { startPromotion } from "./promotion";
import "./panel.css";

export { default as markup } from "./panel.html?raw";

export function start(section: HTMLElement): void {
  startConversion(find(section, ".types-conversion", HTMLFormElement));
  startPromotion(find(section, ".types-promotion", HTMLFormElement));
  startGraph(find(section, ".types-trace", HTMLFormElement));
}
