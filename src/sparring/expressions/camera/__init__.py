"""Reading a face in the browser. `model` installs MediaPipe Face Mesh, and `routes` serves it with `static/`.

A page imports `expressions/face.js` for the consent card, and `expressions/recorder.js` to send readings.
"""
