// Text from players or the server reaches the page only through `textContent` and the canvas.

export type Screen = "menu" | "waiting" | "match" | "result";

const noticeMs = 4000;
let noticeTimer = 0;

export function element<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function show(screen: Screen): void {
  document.body.dataset.screen = screen;
}

export function isShown(screen: Screen): boolean {
  return document.body.dataset.screen === screen;
}

export function setText(selector: string, text: string | number): void {
  for (const found of document.querySelectorAll(selector)) {
    if (found.textContent !== String(text)) found.textContent = String(text);
  }
}

export function notify(text: string): void {
  setText("#notice", text);
  element("notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (element("notice").hidden = true), noticeMs);
}

/** Runs what the player asked for, and says why if it fails. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((failure: Error) => notify(failure.message));
}
