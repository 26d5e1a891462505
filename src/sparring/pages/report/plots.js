// The look of every report's charts.

const data = JSON.parse(document.querySelector("#data").textContent);
const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Colours repeat before dashes and symbols do, so that no variant is told by colour alone.
const colours = () => [theme("gold"), theme("mint"), theme("coral"), "#8fa8ff", "#d79bff", theme("ink")];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross"];

/** Plotly reads tags in labels. */
const asText = (name) => (name.length > 50 ? `${name.slice(0, 49)}…` : name).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%", "&#37;");

function styled(index, trace) {
  const color = colours()[index % colours().length];
  return {
    ...trace,
    name: asText(trace.name),
    line: { color, dash: DASHES[index % DASHES.length], ...trace.line },
    marker: { color, symbol: SYMBOLS[index % SYMBOLS.length], size: 8, ...trace.marker },
  };
}

function plot(element, traces, { xaxis, yaxis, ...layout } = {}) {
  const axis = { gridcolor: theme("line"), zeroline: false, fixedrange: true, automargin: true, exponentformat: "none", separatethousands: true };
  const look = {
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
    font: { color: theme("muted"), family: "system-ui, sans-serif" },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    showlegend: traces.length > 1,
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
  };
  const axes = { xaxis: { ...axis, ...xaxis }, yaxis: { ...axis, ...yaxis } };
  Plotly.newPlot(element, traces, { ...look, ...layout, ...axes }, { modeBarButtons: [["toImage"]], toImageButtonOptions: { format: "svg" }, displaylogo: false, responsive: true });
}
