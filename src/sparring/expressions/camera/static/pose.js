// Takes the head's place, size and turn out of a face's landmarks, which come as [x, y, z] in pixels.

// Face Mesh's indices of points that expressions barely move. Pairs are the face's right, then its left.
const EYE_CORNERS = [[33, 263], [133, 362]];
const TEMPLES = [[127, 356], [234, 454], [162, 389], [21, 251]];
const FOREHEAD = [10, 109, 338, 67, 297];
const NOSE = [1, 4, 19, 94, 2];
const PAIRS = [...EYE_CORNERS, ...TEMPLES];
const STEADY = [...PAIRS.flat(), ...FOREHEAD, ...NOSE];
const STEADY_RADIUS_MM = 62.5; // scales any face to an adult's, with eyes about 63 mm apart

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const direction = (a) => a.map((value) => value / Math.hypot(...a));

/** The points in millimetres along the head's own axes (across, up, depth), and that last axis. */
export function alignFace(landmarks) {
  const middle = (indices) => [0, 1, 2].map((axis) => mean(indices.map((index) => landmarks[index][axis])));
  const side = (which) => middle(PAIRS.map((pair) => pair[which]));
  const across = direction(minus(side(1), side(0)));
  const depth = direction(cross(across, minus(middle(NOSE), middle(FOREHEAD))));
  const axes = [across, cross(across, depth), depth];
  const [origin, core] = [middle(EYE_CORNERS.flat()), middle(STEADY)];
  const scale = STEADY_RADIUS_MM / mean(STEADY.map((index) => Math.hypot(...minus(landmarks[index], core))));
  return { depth, points: landmarks.map((point) => axes.map((axis) => scale * dot(minus(point, origin), axis))) };
}

export function degreesBetween(a, b) {
  return (Math.acos(Math.min(1, dot(direction(a), direction(b)))) * 180) / Math.PI;
}
