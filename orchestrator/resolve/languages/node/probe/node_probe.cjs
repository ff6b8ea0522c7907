// Loaded into every Node process of a gate run. It sets the canary, and hooks into a test runner as that loads.
'use strict';

const Module = require('module');

function hookIntoRunners() {
  const { watchJest } = require('./node_jest.cjs');
  const { watchMocha } = require('./node_mocha.cjs');
  const { vitestArguments } = require('./node_vitest.cjs');
  const [, program = '', ...given] = process.argv;
  if (/\/vitest(\.mjs)?$/.test(program)) process.argv.splice(2, Infinity, ...vitestArguments(given));
  if (/\/_?mocha(\.js)?$/.test(program)) {
    process.argv.splice(2, Infinity, ...given.filter((word) => word !== '--watch' && word !== '-w'));
  }

  const load = Module._load;
  const watched = new WeakSet();
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (request === '@jest/core' && loaded.runCLI) return watchJest(loaded);
    const isMocha = /\bmocha\b/.test(request) && typeof loaded === 'function' && loaded.Runner && loaded.prototype.run;
    if (isMocha && !watched.has(loaded)) {
      watched.add(loaded);
      watchMocha(loaded);
    }
    return loaded;
  };
}

if (process.env.RESOLVE_PROBE) {
  require('./node_canary.cjs');
  if (!require('./node_records.cjs').isInsideTest()) hookIntoRunners();
}
