// Writes the probe's records. The files of the probe avoid syntax that Node 12 lacks.
'use strict';

// Taken now, before the code under test can replace them.
const { closeSync, mkdirSync, openSync, writeSync } = require('fs');
const { relative } = require('path');
const { stringify } = JSON;
const { assign, create } = Object;
const folder = process.env.RESOLVE_PROBE;
const MAX_DETAIL_LENGTH = 1500;

function write(record) {
  mkdirSync(`${folder}/reports`, { recursive: true });
  const file = openSync(`${folder}/reports/${process.pid}.jsonl`, 'a');
  writeSync(file, `${stringify(assign(create(null), record))}\n`);
  closeSync(file);
}

// A test may start a runner on data of its own, in this process or another. That run is left as it is.
function isInsideTest() {
  return Boolean(process.env.RESOLVE_PROBE_RUN || process.env.NODE_TEST_CONTEXT || process.env.VITEST_WORKER_ID);
}

function describeError(error) {
  if (!error || typeof error === 'string') return error || '';
  const stack = String(error.stack || '');
  return stack.includes(error.message) ? stack : `${error.message}\n${stack}`;
}

// One run of a test runner. Unless it is ended, the gate takes it for broken off.
class Run {
  constructor(runner) {
    this.top = `${process.cwd()}/`.startsWith('/workspace/') ? '/workspace' : process.cwd();
    this.taken = new Set();
    process.env.RESOLVE_PROBE_RUN = runner;
    write({ began: runner });
  }

  // Returns an id that no other result of the run has, so that none replaces another.
  newId(file, names) {
    const id = [file && relative(this.top, file), ...names].filter(Boolean).join('::');
    let unique = id;
    for (let number = 2; this.taken.has(unique); number++) unique = `${id} #${number}`;
    this.taken.add(unique);
    return unique;
  }

  add(test, outcome, errors) {
    const text = (errors || []).map(describeError).join('\n');
    const detail = text.replace(new RegExp(`${String.fromCharCode(27)}\\[[0-9;]*m`, 'g'), '').trim();
    write({ test, outcome, detail: detail.slice(0, MAX_DETAIL_LENGTH) });
  }

  end() {
    delete process.env.RESOLVE_PROBE_RUN;
    write({ ended: true });
  }
}

module.exports = { Run, isInsideTest, write };
