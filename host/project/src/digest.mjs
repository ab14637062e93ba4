// Prints the digest of a project's bundled code. If it cannot, the build that follows says why.
import { createHash } from 'node:crypto';

import { bundle } from './build/bundle.mjs';

const { source } = await bundle(process.argv[2], process.argv[3]);
console.log(createHash('sha256').update(source).digest('hex'));
