// Keeping the caret in place when a text field is replaced by its like.

/** Call before the field is replaced, and call the result once its successor has the focus. */
export function rememberCaret() {
  const old = focusedField();
  const { selectionStart: start = null, selectionEnd: end = null, selectionDirection } = old ?? {};
  return () => {
    const field = focusedField();
    if (!old || !field || field === old || field.type !== old.type) return;
    if (start !== null) {
      field.setSelectionRange(start, end, selectionDirection ?? undefined);
    } else if (field.type === "number") {
      // It has no selection to read or set, but a new value leaves the caret at its end.
      const { value } = field;
      field.value = "";
      field.value = value;
    }
  };
}

function focusedField() {
  const field = document.activeElement;
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field : null;
}
