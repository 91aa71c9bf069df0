import { find } from "./dom";
import type { Panel } from "./panel";
import { blendPanel } from "./panels/blend/panel";

const panels: Panel[] = [blendPanel];

for (const panel of panels) {
  const section = document.createElement("section");
  section.id = panel.id;
  section.className = "panel";
  section.innerHTML = panel.markup;
  find(document, "main", HTMLElement).append(section);
  panel.start(section);
}
