/** Runs in the page. Gives each card or label that is covered or cut off. */
export function findCovered() {
  const LABELS =
    '.total, .result, .amount, .seat-tag, .insured, .side-bets b, .side-bet .name, .side-bet .line, .printed, .sign button, .prompt';
  const boxesOf = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((part) => part.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      .map((part) => ({ part, box: part.getBoundingClientRect() }));
  const nameOf = ({ part }) => `${part.className} "${part.textContent}"`;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const isInside = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;

  const parts = boxesOf(`.fan, ${LABELS}`);
  const frameOf = (part) =>
    part.closest('[data-scrolls=true] .seats, .table')?.getBoundingClientRect();
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const footer = document.querySelector('footer').getBoundingClientRect();
  return [
    ...parts.flatMap((a, place) =>
      parts
        .slice(0, place)
        .flatMap((b) => (overlap(a.box, b.box) ? `${nameOf(a)} covers ${nameOf(b)}` : [])),
    ),
    ...parts
      .filter(({ part, box }) => !isInside(box, frameOf(part) ?? screen))
      .map((part) => `${nameOf(part)} is cut off`),
    ...boxesOf(`${LABELS}, .control`)
      .filter(({ part }) => part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 1)
      .map((part) => `${nameOf(part)} is too narrow for its text`),
    ...boxesOf('.control > *')
      .filter(({ box }) => box.width > 0 && (!isInside(box, screen) || overlap(box, footer)))
      .map((part) => `${nameOf(part)} is out of reach`),
  ];
}

/** Runs in the page. Gives each text under 11 pixels, and each button under 40. */
export function findSmall(within = 'body') {
  const isShown = (part) =>
    part.checkVisibility({ visibilityProperty: true }) &&
    !part.closest('.unseen') &&
    part.getBoundingClientRect().width > 0;
  const parts = [...document.querySelectorAll(`${within} *`)].filter(isShown);
  const hasText = ({ childNodes }) =>
    [...childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return parts.flatMap((part) => {
    const { a = 1, b = 0 } = part.getScreenCTM?.() ?? {};
    const size = parseFloat(getComputedStyle(part).fontSize) * Math.hypot(a, b);
    const { width, height } = part.getBoundingClientRect();
    if (hasText(part) && size < 10.99) return `"${part.textContent}" is ${size}px`;
    return part.matches('button, a, input, summary') && Math.min(width, height) < 39.99
      ? `"${part.ariaLabel ?? part.textContent}" is ${width} × ${height}`
      : [];
  });
}

/** Runs in the page. Gives each thing that lies on a side bet's circle. */
export function findOnCircles() {
  const circles = [...document.querySelectorAll('.circle')].map((part) =>
    part.getBoundingClientRect(),
  );
  // The print is curved, so each letter is measured alone.
  const boxesOf = (part) =>
    part.getNumberOfChars
      ? Array.from({ length: part.getNumberOfChars() }, (_, place) => {
          const { a, e, f } = part.getScreenCTM();
          const { x, y, width, height } = part.getExtentOfChar(place);
          return new DOMRect(a * x + e, a * y + f, a * width, a * height);
        })
      : [part.getBoundingClientRect()];
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return [...document.querySelectorAll('.printing text, .sign button, .shoe')]
    .filter((part) => part.checkVisibility())
    .filter((part) => boxesOf(part).some((box) => circles.some((circle) => overlap(box, circle))))
    .map((part) => `${part.getAttribute('class')} "${part.textContent}" lies on a circle`);
}
