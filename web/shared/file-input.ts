import { find } from "./dom";

/** Calls `open` with each file that is picked, or dropped anywhere on the section. */
export function listenForFiles(section: HTMLElement, open: (file: File) => void): void {
  const target = find(section, ".drop-target", HTMLElement);
  const picker = find(section, "[type=file]", HTMLInputElement);
  find(section, "[name=open]", HTMLButtonElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    // Otherwise picking the same file again would not count as a change.
    picker.value = "";
  });
  section.addEventListener("dragover", (event) => {
    event.preventDefault();
    target.classList.add("dropping");
  });
  section.addEventListener("dragleave", () => target.classList.remove("dropping"));
  section.addEventListener("drop", (event) => {
    event.preventDefault();
    target.classList.remove("dropping");
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}
