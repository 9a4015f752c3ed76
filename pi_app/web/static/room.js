// Tells the styles how much room there is. A media query misses some ways of enlarging text,
// and knows nothing of how tall the dock has come out.

const LEAST_REM = 19.5; // a small phone is 20 across

const root = document.documentElement;
let width, height;

export function measureRoom() {
  const rem = parseFloat(getComputedStyle(root).fontSize);
  // Some phones lower the window for their keyboard, and the field must not jump from under it.
  if (innerWidth !== width || !document.activeElement.matches("input")) [width, height] = [innerWidth, innerHeight];
  root.classList.toggle("cramped", Math.min(width, height) < LEAST_REM * rem);
  const docked = [...document.querySelectorAll(".dock, .dock > .pad")].find((each) => getComputedStyle(each).position === "fixed");
  const isAcross = docked && docked.offsetLeft < innerWidth / 2; // or else it stands beside the page
  root.classList.toggle("keyless", !document.querySelector(".pad"));
  root.style.setProperty("--keys", `${docked ? docked.offsetHeight : 0}px`);
  root.style.setProperty("--dock", `${isAcross ? docked.offsetHeight : 0}px`);
}

addEventListener("resize", measureRoom);
if (window.ResizeObserver) new ResizeObserver(() => setTimeout(measureRoom)).observe(document.querySelector("header"));
measureRoom();
