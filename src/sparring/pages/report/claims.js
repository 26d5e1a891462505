document.querySelectorAll(".plot").forEach((element, number) => {
  const { x, y, lines, level, logarithmic } = data[number];
  const shapes = level ? [{
    type: "line", xref: "paper", x0: 0, x1: 1, y0: level[1], y1: level[1],
    line: { color: theme("ink"), width: 1, dash: "dot" },
    label: { text: asText(level[0]), textposition: "end", yanchor: "bottom", font: { size: 11, color: theme("ink") } },
  }] : [];
  const traces = lines.map((line, index) => styled(index, { ...line, marker: { size: line.x.length > 30 ? 5 : 7 } }));
  const xaxis = { title: { text: x }, type: logarithmic ? "log" : "-" };
  plot(element, traces, { xaxis, yaxis: { title: { text: y } }, shapes });
});
