const TERMS = ["interest", "challenge", "behaviour_diversity", "spatial_diversity"];

const ofVariant = (index, trace) => styled(index, { name: data.variants[index].name, ...trace });

function errors(points) {
  const [array, arrayminus] = ["high", "low"].map((end) => points.map((one) => Math.abs((one[end] ?? one.interest) - one.interest)));
  return { array, arrayminus, thickness: 1.2, width: 3 };
}

function drawScores() {
  const traces = data.scores.map((score, index) => {
    const points = TERMS.map((term) => {
      const [low, high] = term === "interest" ? [score.low, score.high] : (score.intervals[term] ?? []);
      return { interest: score[term], low, high };
    });
    const x = TERMS.map((term) => term.replace("_", "<br>"));
    return ofVariant(index, { x, y: points.map((one) => one.interest), mode: "markers", error_y: errors(points), offsetgroup: index });
  });
  plot("scores", traces, { scattermode: "group", scattergap: 0.6, xaxis: { showgrid: false }, yaxis: { range: [-0.03, 1.03] } });
}

function drawLengthsAndTrend() {
  const lengths = data.variants.map(({ lengths: y }, index) => {
    const dx = data.scores[0].scale.t_max / y.length;
    return ofVariant(index, { x0: dx / 2, dx, y, mode: "lines", line: { shape: "hvh" } });
  });
  plot("lengths", lengths, { xaxis: { title: { text: "duration" } }, yaxis: { ticksuffix: "%", rangemode: "tozero" } });
  const trends = data.variants.map(({ trend }, index) => {
    const [x, y] = ["round", "interest"].map((field) => trend.map((point) => point[field]));
    return ofVariant(index, { x, y, mode: "lines+markers", error_y: errors(trend) });
  });
  if (!document.getElementById("trend")) return; // the order of the rounds is unknown
  plot("trend", trends, { xaxis: { title: { text: "rounds so far" }, rangemode: "tozero" }, yaxis: { range: [0, 1] } });
}

function drawHeat(id, z, zmax) {
  const { x, y, side, isGrid } = data.ground;
  // Steep at the low end, or one variant's hot spot would leave the others' maps blank.
  const colorscale = [[0, theme("line")], [0.03, "#4b3f8c"], [0.15, "#8a4fa8"], [0.45, theme("coral")], [1, "#ffeeb0"]];
  const colorbar = { orientation: "h", thickness: 7, y: -0.02, yanchor: "top", ticksuffix: "%", outlinewidth: 0, nticks: 4 };
  const hovertemplate = "x %{x:.4~g}, y %{y:.4~g}: %{z:.2~g}%<extra></extra>";
  const trace = { type: "heatmap", z, zmin: 0, zmax, x0: x, dx: side, y0: y, dy: side, colorscale, colorbar, hovertemplate, hoverongaps: false };
  // A grid counts its rows from the top, and a world's axis mostly points up.
  plot(id, [trace], { xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x", autorange: isGrid ? "reversed" : true }, showlegend: false });
}

function drawSensitivity() {
  const { changes, parameters, variants, interest } = data.sensitivity;
  const range = [Math.min(...interest.flat(2)) - 0.02, Math.max(...interest.flat(2)) + 0.02];
  const charts = parameters.map((name) => {
    const figure = document.querySelector("#sensitivity").appendChild(document.createElement("figure"));
    figure.appendChild(document.createElement("figcaption")).textContent = name;
    return Object.assign(figure.appendChild(document.createElement("div")), { className: "plot", role: "img", ariaLabel: name });
  });
  charts.forEach((chart, parameter) => {
    const traces = interest.map((one, index) => ofVariant(variants[index], { x: changes, y: one[parameter], mode: "lines" }));
    plot(chart, traces, { showlegend: !parameter && traces.length > 1, xaxis: { range: [-58, 58], tickformat: "+", ticksuffix: "%" }, yaxis: { range } });
  });
}

// A log with no durations has no scale, and nothing to chart.
if (data.scores[0].scale.t_max) {
  drawScores();
  drawLengthsAndTrend();
  drawSensitivity();
}
for (const map of data.ground ? ["opponents", "deaths"] : []) {
  // One scale for all variants, so that a colour means the same share in each.
  const most = data.variants.flatMap((variant) => variant[map].flat()).reduce((one, other) => Math.max(one, other), 0);
  data.variants.forEach((variant, index) => drawHeat(`${map}${index}`, variant[map], most || 1));
}
for (const figure of document.querySelectorAll(".replay")) {
  const { replays, opponents: floor } = data.variants[figure.dataset.variant];
  const replay = replays[figure.dataset.replay];
  const showTime = replay.timeline && drawTimeline(figure.querySelector(".timeline"), replay.timeline);
  drawReplay(figure.querySelector(".stage"), replay, { ...data.ground, floor }, showTime);
}
