/** One self-contained part of the demo, in a folder under panels/ and listed in main.ts. */
export interface Panel {
  id: string;
  /** Fixed HTML from the panel's folder. Never holds anything from a user. */
  markup: string;
  /** Called once the markup is in the page. */
  start(section: HTMLElement): void;
}
