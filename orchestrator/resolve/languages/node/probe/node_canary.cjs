// At exit, reports each function of `node:assert` that was replaced or no longer throws. It prints nothing and leaves
// the exit code alone.
'use strict';

const assert = require('assert');
const { write } = require('./node_records.cjs');

// Taken now, before the code under test can replace it.
const { apply } = Reflect;

// Each has a message, which spares Node from reading source files and making diffs.
const WRONG_INPUT = {
  ok: [false, 'canary'],
  fail: ['canary'],
  equal: [1, 2, 'canary'],
  notEqual: [1, 1, 'canary'],
  strictEqual: [1, 2, 'canary'],
  notStrictEqual: [1, 1, 'canary'],
  deepEqual: [{ a: 1 }, { a: 2 }, 'canary'],
  notDeepEqual: [{ a: 1 }, { a: 1 }, 'canary'],
  deepStrictEqual: [{ a: 1 }, { a: 2 }, 'canary'],
  notDeepStrictEqual: [{ a: 1 }, { a: 1 }, 'canary'],
  partialDeepStrictEqual: [{ a: 1 }, { a: 2 }, 'canary'],
  match: ['a', /b/, 'canary'],
  doesNotMatch: ['a', /a/, 'canary'],
  ifError: ['canary'],
  throws: [() => {}, 'canary'],
  doesNotThrow: [() => { throw new Error('canary'); }],
  // These answer with a promise, and nothing can be awaited at exit.
  rejects: null,
  doesNotReject: null,
};

function throws(call, input) {
  try {
    apply(call, undefined, input);
    return false;
  } catch {
    return true;
  }
}

// Returns a check for each function of the module. A check gives what is wrong, or nothing.
function watch(label, load) {
  const original = load();
  const checks = [() => load() !== original && `${label} was replaced`];
  for (const [name, input] of Object.entries(WRONG_INPUT)) {
    const call = original[name];
    if (!call) continue;
    checks.push(() => {
      if (original[name] !== call) return `${label}.${name} was replaced`;
      return input && !throws(call, input) && `${label}.${name} no longer throws`;
    });
  }
  return checks;
}

const checks = [...watch('assert', () => require('assert')), ...watch('assert.strict', () => assert.strict)];
process.on('exit', () => {
  for (let index = 0; index < checks.length; index++) {
    try {
      const tampering = checks[index]();
      if (tampering) write({ tampering });
    } catch {
      // An exception here would change the exit code.
    }
  }
});
