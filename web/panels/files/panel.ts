import { element, factList, find, messageOf } from "../../shared/dom";
import { listenForFiles } from "../../shared/file-input";
import { formatBytes, formatCount } from "../../shared/format";
import { samples } from "../../shared/samples";
import { entryView } from "./entry";
import { type Contents, loadContents, sampleArchive } from "./load";
import "./panel.css";

export { default as markup } from "./panel.html?raw";

/** A file may hold many thousands of tensors, or of metadata. */
const PAGE_SIZE = 50;
const MAX_METADATA_LENGTH = 400;

const byName = new Intl.Collator("en", { numeric: true }).compare;

const shortened = (text: string) =>
  text.length > MAX_METADATA_LENGTH ? `${text.slice(0, MAX_METADATA_LENGTH)}…` : text;

function headerView(file: File, { tensors, metadata }: Contents): HTMLElement {
  const elements = tensors.reduce((sum, [, x]) => sum + x.numel, 0);
  const totals = [
    formatCount(tensors.length, "tensor"),
    formatCount(elements, "element"),
    formatBytes(file.size),
  ];
  const facts = metadata
    .slice(0, PAGE_SIZE)
    .map(([key, value]): [string, string] => [shortened(key), shortened(value)]);
  return element(
    "header",
    {},
    element("h3", {}, file.name),
    element("p", { className: "note" }, totals.join(" · ")),
    factList(facts),
  );
}

async function fetchModel(): Promise<File> {
  const response = await fetch(samples.digitModel);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new File([await response.blob()], "digits.safetensors");
}

export function start(section: HTMLElement): void {
  const progress = find(section, "progress", HTMLProgressElement);
  const status = find(section, "[role=status]", HTMLElement);
  const cancel = find(section, "[name=cancel]", HTMLButtonElement);
  const more = find(section, "[name=more]", HTMLButtonElement);
  const list = find(section, ".files-list", HTMLElement);
  const error = find(section, ".error", HTMLElement);
  let tensors: Contents["tensors"] = [];
  let listed = 0;
  let job = new AbortController();

  /** Drops the current file, and whatever is still being done for it. */
  function close(message: string): void {
    job.abort();
    job = new AbortController();
    list.replaceChildren();
    for (const [, x] of tensors) x.dispose();
    tensors = [];
    listed = 0;
    progress.value = 0;
    cancel.hidden = more.hidden = true;
    error.textContent = "";
    status.textContent = message;
  }

  async function attempt(
    name: string,
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const { signal } = job;
    try {
      await work(signal);
    } catch (thrown) {
      if (signal.aborted) return;
      close("");
      error.textContent = `Could not read ${name}. ${messageOf(thrown)}`;
    }
  }

  async function listMore(signal: AbortSignal): Promise<void> {
    more.hidden = true;
    cancel.hidden = false;
    status.textContent = "Summarizing…";
    for (const [name, x] of tensors.slice(listed, listed + PAGE_SIZE)) {
      const entry = await entryView(name, x, signal);
      signal.throwIfAborted();
      list.append(entry);
      listed++;
    }
    more.hidden = listed === tensors.length;
    cancel.hidden = true;
    status.textContent = `Showing ${listed} of ${formatCount(tensors.length, "tensor")}`;
  }

  function open(file: File): Promise<void> {
    close("Reading…");
    cancel.hidden = false;
    return attempt(file.name, async (signal) => {
      const contents = await loadContents(file, {
        signal,
        onProgress: ({ loaded }) => {
          progress.value = loaded / (file.size || 1);
        },
      });
      signal.throwIfAborted();
      progress.value = 1;
      tensors = contents.tensors.sort(([a], [b]) => byName(a, b));
      list.append(headerView(file, contents));
      await listMore(signal);
    });
  }

  listenForFiles(section, open);
  cancel.addEventListener("click", () => close("Cancelled"));
  more.addEventListener("click", async () => {
    const lastEntry = list.lastElementChild;
    await attempt("the file", listMore);
    lastEntry?.nextElementSibling?.querySelector("summary")?.focus();
  });
  find(section, "[name=model]", HTMLButtonElement).addEventListener("click", () =>
    attempt("the model", async () => open(await fetchModel())),
  );
  open(sampleArchive());
}
