import { parentPort } from 'node:worker_threads';

import { decide, decideOnPacked } from './logic.mjs';

function decideOnJson(json) {
  const frame = JSON.parse(json);
  return decide(frame, frame.events);
}

parentPort.on('message', (frame) => {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a port has no origin
  parentPort.postMessage(typeof frame === 'string' ? decideOnJson(frame) : decideOnPacked(frame));
});
