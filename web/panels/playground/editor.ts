import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript, javascriptLanguage, scopeCompletionSource } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import * as tl from "tensorlane";

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "0.82rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "0.8rem 0", caretColor: "var(--accent)" },
  ".cm-gutters": {
    padding: "0 0.3rem",
    border: "0",
    background: "var(--card)",
    color: "var(--muted)",
  },
  ".cm-tooltip": { border: "1px solid var(--line)", background: "var(--card)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
});

/** Tab is left unbound, so that it moves the focus as it does everywhere else. */
export function createEditor(parent: HTMLElement, run: () => void): EditorView {
  const runKey = {
    key: "Mod-Enter",
    run() {
      run();
      return true;
    },
  };
  return new EditorView({
    parent,
    extensions: [
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ icons: false }),
      javascript(),
      javascriptLanguage.data.of({ autocomplete: scopeCompletionSource({ tl }) }),
      syntaxHighlighting(classHighlighter),
      keymap.of([runKey, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.lineWrapping,
      theme,
    ],
  });
}

export function replaceText(editor: EditorView, text: string): void {
  const changes = { from: 0, to: editor.state.doc.length, insert: text };
  editor.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
}

export function selectLine(editor: EditorView, line: number): void {
  const { from, to } = editor.state.doc.line(Math.min(line, editor.state.doc.lines));
  editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  editor.focus();
}

/** Where the editor's own parser first stumbles. A failed `import()` does not tell the line. */
export function lineOfSyntaxError(code: string): number | undefined {
  const cursor = javascriptLanguage.parser.parse(code).cursor();
  while (cursor.next()) {
    if (cursor.type.isError) return code.slice(0, cursor.from).split("\n").length;
  }
  return undefined;
}
