// Where players go, and where they are caught.

import { charts } from "../charts/chart.js";
import { heatMap } from "../charts/heat.js";
import { counted } from "../words.js";

export function heatMaps({ rounds, caught_rounds, ground, visits, caught }) {
  if (!rounds) return null;
  return charts(
    heatMap("Where players go", `From ${counted(rounds, "round")} with a trace. Brighter is more.`, visits, ground, "their time"),
    caught_rounds ? heatMap("Where they are caught", `From ${counted(caught_rounds, "such round")}.`, caught, ground, "catches") : null,
  );
}
