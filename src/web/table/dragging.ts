import type { TargetedPointerEvent } from 'preact';
import { useRef, useState } from 'preact/hooks';

/** A finger moves a little in every tap. */
const MIN_DRAG_PX = 10;

interface Point {
  x: number;
  y: number;
}

/** Lets a button be pressed, or dragged to a seat. Without `onDrop` it can only be pressed. */
export function useDragging(onPress?: () => void, onDrop?: (seat: number) => void) {
  const start = useRef<Point | null>(null);
  const wasDragged = useRef(false);
  const [offset, setOffset] = useState<Point | null>(null);
  const stop = () => {
    start.current = null;
    setOffset(null);
  };
  const handlers = {
    onPointerDown({ x, y, pointerId, button, currentTarget }: TargetedPointerEvent<HTMLElement>) {
      wasDragged.current = false;
      start.current = onDrop && button === 0 ? { x, y } : null;
      if (start.current) currentTarget.setPointerCapture(pointerId);
    },
    onPointerMove({ x, y }: PointerEvent) {
      if (!start.current) return;
      const moved = { x: x - start.current.x, y: y - start.current.y };
      wasDragged.current ||= Math.hypot(moved.x, moved.y) > MIN_DRAG_PX;
      if (wasDragged.current) setOffset(moved);
    },
    onPointerUp({ x, y }: PointerEvent) {
      const seat = document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-seat]');
      if (start.current && wasDragged.current && seat) onDrop?.(Number(seat.dataset.seat));
      stop();
    },
    onPointerCancel: stop,
    onClick({ detail }: MouseEvent) {
      // A browser ends a drag with a click. A click by the keyboard has no `detail`.
      if (!wasDragged.current || detail === 0) onPress?.();
    },
  };
  return { handlers, offset: onDrop ? offset : null };
}
