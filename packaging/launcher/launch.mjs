// Runs an executable so that its caller cannot tell the launcher from it. An Owner that outlived a
// killed launcher would keep the account's lock, and play on with nobody reading.

import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { cannotRun, locate } from './locate.mjs';

const IS_WINDOWS = process.platform === 'win32';

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'];

/** @param {string} command */
export function launch(command) {
  const [path, words] = [locate(command), process.argv.slice(2)];
  // From Node 22.15 on, the executable can take this process's place.
  if (!IS_WINDOWS && 'execve' in process && typeof process.execve === 'function') {
    process.execve(path, [path, ...words], process.env);
  } else {
    supervise(path, words);
  }
}

/** @type {(path: string, words: string[]) => void} */
function supervise(path, words) {
  // On Windows, Node's job object ends the child with this process.
  const keeper = IS_WINDOWS ? undefined : startKeeper();
  // A Windows console sends Ctrl-C to the child too, and `kill` there would end it by force.
  for (const signal of PASSED_ON) process.on(signal, () => IS_WINDOWS || child.kill(signal));
  const child = spawn(path, words, { stdio: 'inherit' });
  child.on('error', (error) => cannotRun(path, error));
  if (child.pid) keeper?.stdin.write(`${child.pid}\n`);
  child.on('exit', (code, signal) => {
    // Waiting for the keeper leaves no zombie in a container that has no init.
    if (keeper?.kill('SIGKILL')) keeper.on('exit', () => endAs(code, signal));
    else endAs(code, signal);
  });
}

/** SIGKILL cannot be passed on. So a shell reads a PID, and kills it once this process's end closes the pipe. */
function startKeeper() {
  const script = 'read pid && { read _; kill -s KILL "$pid"; }';
  const keeper = spawn('/bin/sh', ['-c', script], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  return keeper.on('error', (error) => cannotRun('/bin/sh', error));
}

/** @type {(code: number | null, signal: NodeJS.Signals | null) => never} */
function endAs(code, signal) {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal).kill(process.pid, signal);
  // Node survives some signals, such as SIGPIPE. This is how a shell reports them.
  process.exit(128 + constants.signals[signal]);
}
