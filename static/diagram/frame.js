// Runs in a sandboxed frame. It draws the source that its parent sends, and answers with the drawing's height.

/** A wide diagram shrinks to this much of its size, and then scrolls. */
const smallestScale = 0.6;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
let diagramSource = "";
let drawings = 0;

async function drawDiagram() {
  const drawing = ++drawings;
  try {
    mermaid.initialize({ startOnLoad: false, securityLevel: "strict", theme: darkScheme.matches ? "dark" : "default" });
    const { svg } = await mermaid.render(`diagram${drawing}`, diagramSource);
    if (drawing !== drawings) return;
    document.body.innerHTML = svg;
    const picture = document.querySelector("svg");
    const width = picture?.viewBox.baseVal.width;
    if (width) Object.assign(picture.style, { width: "100%", maxWidth: `${width}px`, minWidth: `${width * smallestScale}px` });
    reportHeight();
  } catch (error) {
    if (drawing !== drawings) return;
    document.body.replaceChildren();
    parent.postMessage({ error: error instanceof Error ? error.message : String(error) }, "*");
  }
}

function reportHeight() {
  const scrollbar = innerHeight - document.documentElement.clientHeight;
  if (document.querySelector("svg")) parent.postMessage({ height: document.body.offsetHeight + scrollbar }, "*");
}

addEventListener("message", (event) => {
  if (event.source !== parent || typeof event.data !== "string") return;
  diagramSource = event.data;
  drawDiagram();
});
darkScheme.addEventListener("change", drawDiagram);
new ResizeObserver(reportHeight).observe(document.body);
// A link in a diagram leads nowhere.
addEventListener("click", (event) => event.preventDefault(), true);
