// The keys of a demo that walks. Each has a button on the page that stands in for it, such as `<button data-key="KeyW">`.

/** Keys are named by their `code`, which is their place on the keyboard. */
export interface Keys {
  isHeld(code: string): boolean;
  /** Whether a key has been down since this was last asked, so that a tap between two frames counts. */
  wasDown(code: string): boolean;
  /** −1, 0 or 1, by which of two opposite keys was down. */
  axis(less: string, more: string): number;
}

const ALIASES: Readonly<Record<string, string>> = {
  ArrowUp: 'KeyW',
  ArrowLeft: 'KeyA',
  ArrowDown: 'KeyS',
  ArrowRight: 'KeyD',
  ShiftRight: 'ShiftLeft',
};

const codeOf = ({ code }: KeyboardEvent): string => ALIASES[code] ?? code;

/** Whether the control that has the focus is worked by this key. */
function worksControl({ code, target }: KeyboardEvent): boolean {
  const control = target as Element;
  if (code === 'Space') return control.matches('button, summary, [type=checkbox]');
  return code.startsWith('Arrow') && control.matches('[type=range]');
}

/**
 * A click leaves the focus on a control, but the keys stay with the demo. Only a control that was reached with Tab has
 * the keys that work it, until another of the demo's keys takes the focus back.
 */
export function watchKeys(): Keys {
  const [used, held, pressed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let tabbed = true;

  function press(code: string): void {
    held.add(code);
    pressed.add(code);
  }

  addEventListener('pointerdown', () => (tabbed = false));
  addEventListener('keydown', (event) => {
    if (event.code === 'Tab') tabbed = true;
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!used.has(codeOf(event)) || isShortcut || (tabbed && worksControl(event))) return;
    press(codeOf(event));
    // Shift may be the start of Shift+Tab.
    if (event.key === 'Shift') return;
    event.preventDefault();
    (event.target as HTMLElement).blur();
  });
  addEventListener('keyup', (event) => held.delete(codeOf(event)));
  addEventListener('blur', () => held.clear());

  for (const button of document.querySelectorAll<HTMLElement>('[data-key]')) {
    const code = button.dataset.key!;
    used.add(code);
    // A keyboard has the key itself.
    button.tabIndex = -1;
    button.addEventListener('pointerdown', () => press(code));
    button.addEventListener('pointerup', () => held.delete(code));
    button.addEventListener('pointerleave', () => held.delete(code));
    // A long press would otherwise open a menu.
    button.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  const wasDown = (code: string): boolean => pressed.delete(code) || held.has(code);
  return {
    isHeld: (code) => held.has(code),
    wasDown,
    axis: (less, more) => Number(wasDown(more)) - Number(wasDown(less)),
  };
}
