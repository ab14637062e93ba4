import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';

/** What the SDK requires in order to run the author's files. */
export const ENTRY = 'ccl:entry';
/** The SDK's files go by names in a namespace, so that where it is installed leaves no trace in a module. */
export const SDK_NAMESPACE = 'ccl-sdk';

const SDK_SOURCE = new URL('../src/', import.meta.url);
const ENTRY_POINTS = ['behavior-plugin', 'perception-plugin', 'trigger-plugin', 'module-input'];
const SDK_IMPORT = /^(?:ccl-sdk|@myclaw163\/clawclaw-cli)(?:\/(.*))?$/;
const NO_SYSTEM = 'A module runs in a sandbox with no files, network or processes, so it can use only pure JavaScript.';

/** @param {string} file below the SDK's `src` */
export const sdkPath = (file) => `${SDK_NAMESPACE}:${file}`;

/** @param {string} text */
const refuse = (text) => ({ errors: [{ text }] });

/**
 * Decides what each import means.
 * @param {string} root the project's folder
 * @param {string} entry its first source file
 * @returns {import('esbuild').Plugin}
 */
export function importsPlugin(root, entry) {
  return {
    name: 'ccl',
    setup(build) {
      build.onResolve({ filter: /./, namespace: SDK_NAMESPACE }, ({ path, importer }) => {
        if (path === ENTRY) return { namespace: 'ccl', path: 'entry' };
        return { namespace: SDK_NAMESPACE, path: posix.join(posix.dirname(importer), path) };
      });
      build.onResolve({ filter: /^ccl-sdk:/ }, ({ path }) => ({
        namespace: SDK_NAMESPACE,
        path: path.slice(sdkPath('').length),
      }));
      build.onLoad({ filter: /./, namespace: SDK_NAMESPACE }, async ({ path }) => ({
        contents: await readFile(new URL(path, SDK_SOURCE)),
        loader: 'ts',
      }));
      // Naming the default export here makes its absence an error of the build.
      build.onLoad({ filter: /./, namespace: 'ccl' }, () => ({
        contents: `import exported from './${entry}';
          import { starting } from '${sdkPath('module.ts')}';
          starting.exported = exported;`,
        resolveDir: root,
      }));

      build.onResolve({ filter: SDK_IMPORT }, ({ path }) => {
        const name = SDK_IMPORT.exec(path)?.[1] ?? '';
        if (ENTRY_POINTS.includes(name)) return { namespace: SDK_NAMESPACE, path: `${name}.ts` };
        return refuse(
          `A module cannot import "${path}". The entry points are ${ENTRY_POINTS.map((point) => `ccl-sdk/${point}`).join(', ')}.`,
        );
      });

      build.onResolve({ filter: /\.(node|wasm)$/ }, ({ path }) => refuse(`"${path}" is compiled code. ${NO_SYSTEM}`));
      build.onResolve({ filter: /^(https?:)?\/\// }, ({ path }) =>
        refuse(`"${path}" is a URL. Add the package with \`npm install\`.`),
      );
      build.onResolve({ filter: /^[a-z]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (!isBuiltin(path) || pluginData === 'probe') return null;
        // An npm package may have the same name, as `events` has, or a `browser` field may replace it.
        const { errors } = await build.resolve(path, { kind, resolveDir, importer, pluginData: 'probe' });
        return errors.length === 0 ? null : refuse(`"${path}" is part of Node. ${NO_SYSTEM}`);
      });
    },
  };
}
