// Show the page that the address names, and draw whatever has come into view.

const main = document.querySelector("main");
const widgetData = new WeakMap();

async function unpackPages() {
  const packed = atob(document.getElementById("pages").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

function drawVisible() {
  for (const holder of main.querySelectorAll(".widget:not(.drawn)")) {
    if (holder.closest("[hidden], details:not([open])")) continue;
    if (!widgetData.has(holder)) {
      widgetData.set(holder, JSON.parse(holder.textContent));
      holder.replaceChildren();
    }
    const [kind, data] = [holder.dataset.kind, widgetData.get(holder)];
    if (kind === "table") drawTable(holder, data);
    else drawChart(holder, CHARTS[kind](data, holder.clientWidth));
    holder.classList.add("drawn");
  }
}

function redrawCharts() {
  for (const chart of main.querySelectorAll(".js-plotly-plot")) {
    Plotly.purge(chart);
    chart.classList.remove("drawn");
  }
  drawVisible();
}

function addTabs(group) {
  const panels = [...group.children];
  if (panels.length < 2) return;
  const bar = element("div", group);
  group.prepend(bar);
  Object.assign(bar, { className: "pills", role: "group", ariaLabel: group.ariaLabel });
  const choose = (chosen) =>
    panels.forEach((panel, i) => {
      panel.hidden = panel !== chosen;
      bar.children[i].ariaPressed = panel === chosen;
    });
  for (const panel of panels) {
    element("button", bar, panel.dataset.tab).onclick = () => {
      choose(panel);
      drawVisible();
    };
  }
  choose(panels[0]);
}

// A report may be read long after it was written.
function markLapsed() {
  for (const bet of document.querySelectorAll("[data-live] [data-lapses]")) {
    bet.classList.toggle("lapsed", Date.now() >= Number(bet.dataset.lapses));
  }
}

function show(pages) {
  const address = location.hash || "#/week";
  const [title, html] = pages[address] ?? ["Not found", document.getElementById("missing").innerHTML];
  const picker = document.activeElement.closest("select")?.ariaLabel;
  for (const chart of main.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  document.title = `${title} · xgbet`;
  main.innerHTML = html;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = address.startsWith(link.hash) ? "page" : null;
  }
  main.querySelectorAll(".tabs").forEach(addTabs);
  markLapsed();
  drawVisible();
  scrollTo(0, 0);
  (main.querySelector(`select[aria-label="${picker}"]`) ?? main).focus({ preventScroll: true });
  main.dataset.address = address;
}

const pages = await unpackPages();
let width = innerWidth;
addEventListener("hashchange", () => show(pages));
addEventListener("resize", () => {
  // A phone's height changes as it scrolls, and charts do not depend on it.
  if (width !== innerWidth) redrawCharts();
  width = innerWidth;
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawCharts);
main.addEventListener("toggle", drawVisible, true);
main.addEventListener("change", (event) => (location.hash = event.target.value));
setInterval(markLapsed, 30_000);
show(pages);
