// The mouse and touch, turned into the same few actions.

import { screenToNdc, type Vec2, vec2Distance } from 'twinmath';

export interface Gestures {
  /** One held pointer moved by this much, in heights of the canvas. */
  drag?(dx: number, dy: number): void;
  /** A scroll or a pinch asks for this factor on the camera's distance. */
  zoom?(factor: number): void;
  /** The mouse is over this point, or a finger is on it. */
  point?(ndc: Vec2): void;
  /** A click or a tap that did not become a drag or a pinch. It may be meant for what is within `reach`, in heights of the canvas. */
  tap?(ndc: Vec2, reach: number): void;
}

/** A finger wobbles, so a tap may move by this many pixels. */
const TAP_TRAVEL = 8;
/** By how many pixels each may miss something small. */
const [MOUSE_REACH, FINGER_REACH] = [5, 14];
/** Scrolling by this many pixels doubles or halves the distance. */
const SCROLL_TO_DOUBLE = 200;

export function watchGestures(canvas: HTMLCanvasElement, gestures: Gestures): void {
  /** Where each held pointer was last seen. */
  const held = new Map<number, Vec2>();
  let travel = 0;
  const placeOf = ({ offsetX, offsetY }: PointerEvent): Vec2 => [offsetX, offsetY];
  const ndcOf = (event: PointerEvent): Vec2 =>
    screenToNdc(placeOf(event), [canvas.clientWidth, canvas.clientHeight]);

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    travel = held.size === 1 ? 0 : Infinity;
    gestures.point?.(ndcOf(event));
  });
  canvas.addEventListener('pointermove', (event) => {
    gestures.point?.(ndcOf(event));
    const [from, to] = [held.get(event.pointerId), placeOf(event)];
    if (!from) return;
    held.set(event.pointerId, to);
    travel += vec2Distance(from, to);
    const other = [...held.values()].find((place) => place !== to);
    // Adding a pixel keeps the ratio finite where the fingers meet.
    if (other) gestures.zoom?.((1 + vec2Distance(from, other)) / (1 + vec2Distance(to, other)));
    else gestures.drag?.((to[0] - from[0]) / canvas.clientHeight, (to[1] - from[1]) / canvas.clientHeight);
  });
  canvas.addEventListener('pointerup', (event) => {
    if (!held.delete(event.pointerId) || travel > TAP_TRAVEL) return;
    const reach = event.pointerType === 'touch' ? FINGER_REACH : MOUSE_REACH;
    gestures.tap?.(ndcOf(event), reach / canvas.clientHeight);
  });
  canvas.addEventListener('pointercancel', ({ pointerId }) => held.delete(pointerId));
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    gestures.zoom?.(2 ** (event.deltaY / SCROLL_TO_DOUBLE));
  });
}
