// The second half of from-git.sh, which names the folder that cargo installed into.

import assert from 'node:assert/strict';
import { checkInstalled } from './checks.ts';
import { executablesIn } from './support.ts';

const folder = process.env.CCL_BIN_DIR ?? assert.fail('Run tests/packages/from-git.sh.');
checkInstalled(() => executablesIn(folder));
