// Loaded into every Node process of a gate run. It sets the canary, and hooks into a test runner as that loads.
'use strict';

const { existsSync } = require('fs');
const Module = require('module');

const JEST_FRAMEWORK = /^\/.*\/(jest-circus\/(build\/)?runner|jest-jasmine2\/build\/index)\.js$/;

function adjustProgram() {
  const [, program = '', ...given] = process.argv;
  if (/\/vitest(\.mjs)?$/.test(program)) {
    process.argv.splice(2, Infinity, ...require('./node_vitest.cjs').vitestArguments(given));
  }
  if (/\/_?mocha(\.js)?$/.test(program)) {
    process.argv.splice(2, Infinity, ...given.filter((word) => word !== '--watch' && word !== '-w'));
  }
  // Yarn has its scripts call this path, past the wrapper that would put the probe back into NODE_OPTIONS.
  const wrapper = `${process.env.RESOLVE_PROBE}/bin/node`;
  if (/\/yarn(pkg)?(-[^/]*)?(\.c?js)?$/.test(program) && existsSync(wrapper)) process.execPath = wrapper;
}

function hookIntoRunners(isOutermost) {
  const load = Module._load;
  const watched = new WeakSet();
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    // Jest's workers count as inside a test, and need the canary too.
    if (JEST_FRAMEWORK.test(request)) return require('./node_jest.cjs').withCanary(loaded);
    if (!isOutermost) return loaded;
    if (request === '@jest/core' && loaded.runCLI) return require('./node_jest.cjs').watchJest(loaded);
    const isMocha = /\bmocha\b/.test(request) && typeof loaded === 'function' && loaded.Runner && loaded.prototype.run;
    if (isMocha && !watched.has(loaded)) {
      watched.add(loaded);
      require('./node_mocha.cjs').watchMocha(loaded);
    }
    return loaded;
  };
}

if (process.env.RESOLVE_PROBE) {
  require('./node_canary.cjs').checkAtExit();
  const isOutermost = !require('./node_records.cjs').isInsideTest();
  if (isOutermost) adjustProgram();
  if (isOutermost || process.env.JEST_WORKER_ID) hookIntoRunners(isOutermost);
}
