// Shows the panel that the address names, and loads each one when it is first shown.
import { element, find, messageOf } from "./shared/dom";

/** What panels/NAME/panel.ts exports. */
interface Panel {
  /** Fixed HTML from the panel's folder. Never holds anything from a user. */
  markup: string;
  /** Called once the markup is in the page. */
  start(section: HTMLElement): void | Promise<void>;
}

const panels = new Map<string, () => Promise<Panel>>([
  ["image", () => import("./panels/image/panel")],
  ["playground", () => import("./panels/playground/panel")],
  ["types", () => import("./panels/types/panel")],
  ["files", () => import("./panels/files/panel")],
  ["digits", () => import("./panels/digits/panel")],
]);

const main = find(document, "main", HTMLElement);

async function addPanel(id: string, load: () => Promise<Panel>): Promise<void> {
  const loading = element("p", { className: "muted" }, "Loading…");
  const section = element("section", { id, className: "panel", ariaBusy: "true" }, loading);
  main.append(section);
  try {
    const panel = await load();
    section.innerHTML = panel.markup;
    await panel.start(section);
  } catch (error) {
    const message = `This panel could not start. ${messageOf(error)}`;
    section.replaceChildren(element("p", { className: "error", role: "alert" }, message));
  }
  section.ariaBusy = "false";
}

function showPanel(): void {
  const named = location.hash.slice("#/".length);
  const current = panels.has(named) ? named : "image";
  for (const [id, load] of panels) {
    const section = document.getElementById(id);
    if (section) section.hidden = id !== current;
    else if (id === current) addPanel(id, load);

    const link = find(document, `nav [href="#/${id}"]`, HTMLAnchorElement);
    link.ariaCurrent = id === current ? "page" : null;
    if (id === current) document.title = `${link.textContent} · tensorlane`;
  }
}

addEventListener("hashchange", showPanel);
showPanel();
