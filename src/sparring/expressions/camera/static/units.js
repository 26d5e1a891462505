// Facial action units (Ekman and Friesen), from how far parts of an aligned face are from their neutral places.

// Face Mesh's indices, on both sides of the face.
const HEIGHTS = {
  innerBrows: [107, 336, 55, 285, 66, 296, 65, 295],
  outerBrows: [70, 300, 63, 293, 46, 276, 53, 283],
  upperLids: [159, 386, 158, 385, 160, 387],
  lowerLids: [145, 374, 144, 373, 153, 380],
  cheeks: [117, 346, 118, 347, 101, 330, 50, 280],
  noseBridge: [6, 168, 197],
  noseWings: [129, 358, 98, 327, 64, 294, 48, 278],
  lipCorners: [61, 291],
  upperLipTop: [0, 37, 267],
  upperLipBottom: [13, 82, 312],
  lowerLipTop: [14, 87, 317],
  lowerLipBottom: [17, 84, 314],
  chin: [152, 175, 199],
};
const WIDTHS = { browGap: [107, 336], mouthWidth: [61, 291] };

const positive = (value) => Math.max(0, value);
const lipThickness = (d) => d.upperLipTop - d.upperLipBottom + d.lowerLipTop - d.lowerLipBottom;
// An opening jaw takes the corners down and the middle of the lips further, so a move must show against both.
const cornerRises = (d) => [d.lipCorners, d.lipCorners - (d.upperLipBottom + d.lowerLipTop) / 2];
const smile = (d) => positive(Math.min(...cornerRises(d)));

// `move` is in millimetres. Below `slack` it is the model's own wobble, and `full` is a full expression.
// A smile also lifts the nose, and widens and thins the lips, so those units discount it.
export const UNITS = {
  au1: { name: "Inner brows up", slack: 0.5, full: 7, move: (d) => d.innerBrows },
  au2: { name: "Outer brows up", slack: 0.5, full: 7, move: (d) => d.outerBrows },
  au4: { name: "Brows down", slack: 0.5, full: 5, move: (d) => -d.innerBrows + positive(-d.browGap) / 4 },
  au5: { name: "Eyes wide", slack: 0.35, full: 2.5, move: (d) => d.upperLids },
  au6: { name: "Cheeks up", slack: 0.7, full: 4.5, move: (d) => d.cheeks },
  au7: { name: "Lids tight", slack: 0.25, full: 2, move: (d) => d.lowerLids },
  au9: { name: "Nose wrinkled", slack: 1, full: 4.5, move: (d) => d.noseWings - d.noseBridge - smile(d) / 4 },
  au12: { name: "Lip corners up", slack: 0.5, full: 9, move: smile },
  au15: { name: "Lip corners down", slack: 0.7, full: 6, move: (d) => -Math.max(...cornerRises(d)) },
  au20: { name: "Lips stretched", slack: 1.2, full: 12, move: (d) => d.mouthWidth - 1.5 * smile(d) },
  au23: { name: "Lips tight", slack: 1, full: 5, move: (d) => -lipThickness(d) - positive(d.mouthWidth) / 4 },
  au26: { name: "Jaw dropped", slack: 1.5, full: 16, move: (d) => -d.chin },
};

export function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** The heights and widths, in millimetres, that the units are made from. */
export function measure(points) {
  return {
    ...mapValues(HEIGHTS, (indices) => indices.reduce((sum, index) => sum + points[index][1], 0) / indices.length),
    ...mapValues(WIDTHS, ([right, left]) => points[left][0] - points[right][0]),
  };
}

export function strengths(measures, neutral) {
  const change = mapValues(measures, (value, part) => value - neutral[part]);
  return mapValues(UNITS, ({ move, slack, full }) => {
    const strength = Math.min(1, positive(move(change) - slack) / (full - slack));
    return Math.round(strength * 1000) / 1000;
  });
}
