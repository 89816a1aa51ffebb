// Turns taps, keys and forms into inputs. An element's data-control names what it does.

/** A finger may slip on a target that is smaller than this. */
const SURE_PIXELS = 44;

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  " ": "space",
  Enter: "enter",
  Backspace: "backspace",
  F2: "f2",
};

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 */
function within(target, selector) {
  const found = target instanceof Element ? target.closest(`${selector}[data-control]`) : null;
  return /** @type {HTMLElement | SVGSVGElement | null} */ (found);
}

/**
 * @param {HTMLElement} page Not the window, to which an iPhone reports only some taps.
 * @param {(control: string, text?: string) => void} send
 */
export function listen(page, send) {
  let finger = false;
  /** The target that a drag has reached. @type {string | null} */
  let dragged = null;

  /**
   * @param {HTMLElement | SVGSVGElement} element
   * @param {string} [text]
   */
  const use = (element, text) => send(element.dataset.control ?? "", text);

  /**
   * @param {string} gesture
   * @param {EventTarget | null} element
   */
  function touch(gesture, element) {
    const sheet = within(element, "svg");
    const target = element instanceof SVGElement && element.dataset.target;
    if (!sheet || !target || (gesture === "drag" && target === dragged)) return null;
    use(sheet, `${gesture} ${target}`);
    return target;
  }

  /** @param {SVGSVGElement} sheet */
  function isRough(sheet) {
    const zoom = (sheet.getScreenCTM()?.a ?? 1) * (window.visualViewport?.scale ?? 1);
    const pitch = Number(sheet.dataset.pitch);
    return finger && pitch > 0 && pitch * zoom < SURE_PIXELS;
  }

  page.addEventListener("click", ({ target }) => {
    const button = within(target, "button");
    const sheet = within(target, "svg:not(.draggable)");
    if (button) use(button);
    if (sheet instanceof SVGSVGElement) touch(isRough(sheet) ? "rough-click" : "click", target);
  });
  page.addEventListener("contextmenu", (event) => {
    if (touch("right-click", event.target)) event.preventDefault();
  });
  page.addEventListener("pointerdown", ({ target, pointerType, button }) => {
    finger = pointerType === "touch";
    dragged = button === 0 && within(target, "svg.draggable") ? touch("click", target) : null;
  });
  page.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
    if (!dragged || !buttons) return;
    dragged = touch("drag", document.elementFromPoint(clientX, clientY)) ?? dragged;
  });
  // Otherwise a quick drag counts as a fling, and the next tap only stops that.
  page.addEventListener("touchmove", (event) => dragged && event.preventDefault(), {
    passive: false,
  });
  page.addEventListener("keydown", (event) => {
    const [sheet, key] = [within(event.target, "svg"), KEYS[event.key]];
    if (!sheet || !key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) use(sheet, `key ${key}`);
  });
  page.addEventListener("input", ({ target }) => {
    const field = within(target, ":is(select, input)");
    if (field && "value" in field) use(field, String(field.value));
  });
  page.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = within(event.target, "form");
    const box = form?.querySelector("input");
    if (!form || !box) return;
    use(form, box.value);
    box.value = "";
  });
}
