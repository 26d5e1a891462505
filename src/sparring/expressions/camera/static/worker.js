// Runs Face Mesh off the game's thread. It is served as /face/worker.js, beside the package's files, and is a
// classic script because the package loads its parts with importScripts.

// For each pass, in face widths. They loosen because on some faces the model never comes fully to rest.
const TOLERANCES = [0.015, 0.02, 0.02, 0.025, 0.03, 0.035, 0.04, 0.05];
const [NOSE_TIP, RIGHT_EAR, LEFT_EAR] = [1, 234, 454];

let mesh, found;
let faces = [];

const fail = (failure) => postMessage({ failure });
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const widthOf = (face) => distance(face[RIGHT_EAR], face[LEFT_EAR]);
const shift = (face, before) => Math.max(...face.map((point, index) => distance(point, before[index]))) / widthOf(face);
// After a quick move the model can follow the same face twice.
const areApart = (one, other) => distance(one[NOSE_TIP], other[NOSE_TIP]) > widthOf(one) / 2;

async function load() {
  if (!self.OffscreenCanvas || !new OffscreenCanvas(1, 1).getContext("webgl")) return fail("noWebGL");
  try {
    importScripts("face_mesh.js");
  } catch {
    return fail("noModel");
  }
  mesh = new FaceMesh();
  // A second face is sought only to refuse it. Inference stays off the GPU, which the game draws with.
  mesh.setOptions({ maxNumFaces: 2, refineLandmarks: true, useCpuInference: true });
  mesh.onResults(({ image, multiFaceLandmarks }) => {
    image?.close();
    found = multiFaceLandmarks ?? [];
  });
  await mesh.initialize();
  // In a worker the package makes its canvas (l) but forgets to keep the context (J). The names are minified,
  // and hold for the pinned version only.
  mesh.g.J = mesh.g.l.getContext("webgl");
  mesh.g.l.addEventListener("webglcontextlost", () => fail("broken"));
  postMessage({});
}

async function findFaces(image) {
  found = [];
  await mesh.send({ image });
  // The model gives shares of the frame, which would stretch a tilted face.
  return found.map((face) => face.map(({ x, y, z }) => [x * image.width, y * image.height, z * image.width]));
}

// The model looks for a face where it last was, and until it has caught up with a move, its errors pass for
// strong expressions. So it is shown the same frame until it gives the same answer twice.
async function examine(image) {
  for (const tolerance of TOLERANCES) {
    const before = faces;
    faces = await findFaces(image);
    if (faces.length !== before.length) continue;
    if (faces.length === 0) return { gap: "noFace" };
    if (faces.length === 1 && shift(faces[0], before[0]) < tolerance) return { face: faces[0] };
    if (faces.length === 2 && areApart(...faces)) return { gap: "twoFaces" };
  }
  return { gap: "settling" };
}

onmessage = async ({ data: image }) => {
  postMessage(await examine(image));
  image.close();
};
onunhandledrejection = () => fail("broken");
load();
