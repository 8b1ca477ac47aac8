// The socket to the server. Each reply goes to the listener of its request, if it still has one.

const listeners = new Map();
let socket = null;
let waiting = [];
let lastId = 0;
let mostBytes = Infinity;

export function limitMessages(bytes) {
  mostBytes = bytes;
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/jobs`);
  socket.onopen = () => {
    for (const text of waiting.splice(0)) socket.send(text);
  };
  socket.onmessage = ({ data }) => {
    const reply = JSON.parse(data);
    listeners.get(reply.id)?.(reply);
  };
  socket.onclose = () => {
    socket = null;
    waiting = [];
    for (const listener of [...listeners.values()]) listener({ lost: true });
  };
}

function send(text) {
  if (!socket) connect();
  if (socket.readyState === WebSocket.OPEN) socket.send(text);
  else waiting.push(text);
}

/** Start a job. The function returned ends it, and no reply comes after that. */
export function request(job, inputs, listener) {
  const id = ++lastId;
  const text = JSON.stringify({ job, id, inputs });
  listeners.set(id, listener);
  if (new Blob([text]).size <= mostBytes) {
    send(text);
  } else {
    const error = { kind: "error", message: "the text is larger than the workbench's limit" };
    queueMicrotask(() => listeners.get(id)?.({ error }));
  }
  return () => {
    listeners.delete(id);
    if (socket) send(JSON.stringify({ id }));
  };
}
