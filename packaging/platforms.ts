/** As npm's `package.json` says it. */
export interface Platform {
  os: string;
  cpu: string;
  libc?: string;
}

/** By Rust's name for the target. The release workflow builds each. */
export const PLATFORMS = new Map<string, Platform>([
  ['x86_64-unknown-linux-gnu', { os: 'linux', cpu: 'x64', libc: 'glibc' }],
  ['aarch64-unknown-linux-gnu', { os: 'linux', cpu: 'arm64', libc: 'glibc' }],
  ['x86_64-apple-darwin', { os: 'darwin', cpu: 'x64' }],
  ['aarch64-apple-darwin', { os: 'darwin', cpu: 'arm64' }],
  ['x86_64-pc-windows-msvc', { os: 'win32', cpu: 'x64' }],
]);
