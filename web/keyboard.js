// Shares the keys between the game, the browser and input methods.
//
// A canvas can have neither an input method nor a phone's keyboard. So while the game has a text box open, an invisible
// input has the focus. It hands plain keys on to the canvas, and composed text to the game.
"use strict";

(() => {
  const [game, typing] = [element("game"), element("typing")];
  let isTyping = false;

  // The browser keeps its keys for the clipboard, for reloading, for the address and for its own tools.
  const isBrowsers = ({ key, ctrlKey, metaKey, altKey }) =>
    ["F5", "F12"].includes(key) || ((ctrlKey || metaKey) && !altKey && /^[cvxrlijf]$/i.test(key));
  const isComposed = ({ key, isComposing, keyCode }) =>
    isComposing || keyCode === 229 || ["Dead", "Unidentified"].includes(key);

  game.addEventListener("keydown", (event) => isBrowsers(event) || event.preventDefault());
  for (const kind of ["contextmenu", "wheel"]) {
    game.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
  }

  for (const kind of ["keydown", "keyup"]) {
    typing.addEventListener(kind, (event) => {
      if (isComposed(event)) return;
      game.dispatchEvent(new KeyboardEvent(kind, event));
      if (!isBrowsers(event)) event.preventDefault();
    });
  }
  typing.addEventListener("compositionupdate", ({ data }) => host.tell("composing", data));
  typing.addEventListener("compositionend", ({ data }) => {
    host.tell("typed", data);
    typing.value = "";
  });
  typing.addEventListener("input", ({ isComposing, inputType, data }) => {
    if (isComposing) return;
    if (inputType === "insertText" && data) host.tell("typed", data);
    typing.value = "";
  });

  // To the game, the input's focus is the canvas's own.
  const hideBlur = (event) => event.target === game && event.relatedTarget === typing && event.stopPropagation();
  addEventListener("blur", hideBlur, true);
  // A phone opens its keyboard only within a touch.
  game.addEventListener("click", () => isTyping && typing.focus({ preventScroll: true }));

  host.type_at = ([left, top]) => {
    const wasTyping = isTyping;
    isTyping = left !== undefined;
    if (isTyping) Object.assign(typing.style, { left: `${left}px`, top: `${top}px` });
    if (isTyping !== wasTyping && document.hasFocus()) (isTyping ? typing : game).focus({ preventScroll: true });
  };
})();
