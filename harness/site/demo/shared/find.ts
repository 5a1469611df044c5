/** An element that the page is known to have. */
export function find<Found extends HTMLElement = HTMLInputElement>(selector: string): Found {
  return document.querySelector<Found>(selector)!;
}
