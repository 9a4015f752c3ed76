// Lists all that is cut, split or out of reach on the page, and what of `inView` needs scrolling to.
(inView) => {
  const [width, height] = [document.documentElement.clientWidth, innerHeight];
  const scope = document.querySelector("dialog[open]") || document.body;
  const faults = new Set();
  const fault = (what, node, text = node.ariaLabel || node.textContent || node.id) =>
    faults.add(`${what}: <${node.localName}> ${text.trim().replace(/\s+/g, " ").slice(0, 40)}`);
  const style = getComputedStyle;
  const lineage = (node) => (node ? [node, ...lineage(node.parentElement)] : []);
  const isShown = (node) => node.checkVisibility({ opacityProperty: true }) && !node.closest("svg");
  const scrolls = (node, axis) => /auto|scroll/.test(style(node)[`overflow${axis}`]);
  const range = document.createRange();

  if (document.documentElement.scrollWidth > width) faults.add("the page scrolls sideways");
  if (scope.scrollWidth > scope.clientWidth + 1) fault("scrolls sideways", scope);

  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const node = text.parentElement;
    if (!text.data.trim() || !isShown(node)) continue;
    range.selectNodeContents(text);
    const ink = range.getBoundingClientRect();
    const slack = parseFloat(style(node).fontSize) * 0.3; // a line's box is taller than its letters
    let [isFreeX, isFreeY] = [false, false];
    for (const box of lineage(node).slice(0, -1)) {
      if (style(box).display === "contents") continue;
      isFreeX ||= box.matches(".wide, article pre, article table"); // these are meant to scroll sideways
      isFreeY ||= scrolls(box, "Y");
      if (style(box).overflow === "visible" && !box.matches("button, a.button, label, .card, .seat, li, td, th, nav, header, body")) continue;
      const edge = box.getBoundingClientRect();
      if (!isFreeX && (ink.left < edge.left - 1 || ink.right > edge.right + 1)) fault("cut at the side", node, text.data);
      if (!isFreeY && box !== document.body && (ink.top < edge.top - slack || ink.bottom > edge.bottom + slack)) fault("cut off", node, text.data);
      if (style(box).position === "fixed") break;
    }
    if (range.getClientRects().length < 2) continue;
    for (const { 0: word, index } of text.data.matchAll(/http\S+|[\p{Letter}\p{Number}]{2,}/gu)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const pieces = [...range.getClientRects()].filter((piece) => piece.width > 0);
      const isSplit = pieces.some((piece) => piece.top > pieces[0].top + slack);
      const length = pieces.reduce((sum, piece) => sum + piece.width, 0);
      // Only a long word that nearly fills a phone has an excuse.
      if (isSplit && (word.length < 11 || length < Math.min(width, height) * 0.6)) fault("split", node, word);
    }
  }

  const pen = document.createElement("canvas").getContext("2d");
  for (const field of scope.querySelectorAll("select, input:not([type]), [type=text], [type=number], [type=password]")) {
    if (!isShown(field)) continue;
    const { font, paddingLeft, paddingRight } = style(field);
    const isList = field.matches("select");
    const needs = isList ? [...field.options].map((option) => option.text) : [field.matches("[type=number], [inputmode=numeric]") ? "000000" : "Alexandra"];
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - (isList ? 16 : 0);
    pen.font = font;
    for (const words of needs) if (pen.measureText(words).width > room) fault("too narrow", field, `${field.ariaLabel || field.id} ${words}`);
  }

  const scrolled = [document.scrollingElement, ...scope.querySelectorAll("*"), scope].map((node) => [node, node.scrollLeft, node.scrollTop]);
  scrollTo(0, 0);
  for (const node of scope.querySelectorAll(inView)) {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const isSeenAt = (y) => node.contains(document.elementFromPoint((left + right) / 2, y));
    if (node.checkVisibility() && bottom > top && !(isSeenAt(top + 2) && isSeenAt(bottom - 2))) fault("out of view", node);
  }
  for (const control of scope.querySelectorAll("button, a[href], summary, input, select")) {
    if (!control.checkVisibility()) continue;
    control.scrollIntoView({ block: "center", inline: "nearest" });
    const [{ left, right, top, bottom }] = control.getClientRects();
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (!control.contains(hit) || left < -1 || right > width + 1) fault("out of reach", control);
  }
  for (const [node, left, top] of scrolled) if (node.scrollLeft !== left || node.scrollTop !== top) node.scrollTo(left, top);
  return [...faults];
}
