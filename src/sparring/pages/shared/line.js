// A line to the server that comes back by itself.

const RETRY_MS = 1000;

/** Gives the function that sends. A message sent while the line is down is dropped. */
export function connect(path, { opened, heard, lost }) {
  const address = new URL(path, location.href.replace("http", "ws"));
  let socket;
  let last = Promise.resolve();
  const inTurn = (act) => (last = last.then(act).catch(reportError)); // `heard` may be async; later events wait for it
  const dial = () => {
    socket = new WebSocket(address);
    socket.onopen = opened;
    socket.onmessage = ({ data }) => inTurn(() => heard(JSON.parse(data)));
    socket.onclose = () => inTurn(() => lost() !== false && setTimeout(dial, RETRY_MS));
  };
  dial();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
