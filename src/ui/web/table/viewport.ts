import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

interface Viewport {
  readonly top: number;
  readonly left: number;
  readonly width: number;
  readonly height: number;
}

/** By address, so that the way back from a record ends where the user left the table. */
const positions = new Map<string, { top: number; left: number }>();

/** The part of a scrolling element that is in sight. A new `address` starts at the top, in the same columns. */
export function useViewport(scroller: RefObject<HTMLElement | null>, address: string): Viewport {
  const [viewport, setViewport] = useState<Viewport>({
    top: 0,
    left: 0,
    width: innerWidth,
    height: innerHeight,
  });
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element === null) return;
    const measure = () => {
      const { scrollTop: top, scrollLeft: left, clientWidth: width, clientHeight: height } = element;
      positions.set(address, { top, left });
      setViewport({ top, left, width, height });
    };
    element.scrollTo(positions.get(address) ?? { top: 0 });
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, [address]);
  return viewport;
}

/** The items from `start` up to `end` overlap the stretch between two positions, with these sizes before and after. */
export function windowOf(sizes: readonly number[], from: number, to: number) {
  const window = { start: 0, end: 0, before: 0, after: 0 };
  let edge = 0;
  for (const size of sizes) {
    if (edge + size < from) [window.start, window.before] = [window.start + 1, window.before + size];
    if (edge > to) window.after += size;
    else window.end++;
    edge += size;
  }
  return window;
}
