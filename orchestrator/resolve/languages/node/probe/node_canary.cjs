// Gives wrong values to the assertions of Node, Jest and Chai once the tests are over, and reports each that lets its
// value through. It prints nothing and leaves the exit code alone.
'use strict';

const assert = require('assert');
const { createRequire } = require('module');
const { write } = require('./node_records.cjs');

// Taken now, before the code under test can replace them.
const { apply } = Reflect;
const { keys } = Object;

const CHAI_FILE = /\/chai\/(index|chai)\.js$/;
const MOCHA_FILE = /\/mocha\/lib\/mocha\.c?js$/;
const returns = () => {};
const fails = () => {
  throw new Error('canary');
};

// For `node:assert` and Chai's `assert`. Each has a message, which spares Node from reading files and making diffs.
const WRONG_ARGUMENTS = {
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
  throws: [returns, 'canary'],
  doesNotThrow: [fails],
  isTrue: [false],
  isFalse: [true],
  include: ['a', 'b'],
};
// These answer with a promise, and nothing can be awaited at exit.
const AWAITED = ['rejects', 'doesNotReject'];

// For each assertion of Jest's or Chai's `expect`: the value that is tested, and then the arguments.
const WRONG_EXPECTATIONS = {
  toBe: [1, 2],
  'not.toBe': [1, 1],
  toEqual: [{ a: 1 }, { a: 2 }],
  toStrictEqual: [{ a: 1 }, { a: 2 }],
  toMatchObject: [{ a: 1 }, { a: 2 }],
  toHaveProperty: [{ a: 1 }, 'b'],
  toBeCloseTo: [1, 2],
  toBeGreaterThan: [1, 2],
  toBeLessThan: [2, 1],
  toBeTruthy: [false],
  toBeFalsy: [true],
  toBeNull: [1],
  toBeDefined: [undefined],
  toBeUndefined: [1],
  toBeInstanceOf: [1, Error],
  toContain: ['a', 'b'],
  toHaveLength: ['a', 2],
  toMatch: ['a', 'b'],
  toThrow: [returns],
  'to.equal': [1, 2],
  'to.eq': [1, 2],
  'to.not.equal': [1, 1],
  'to.eql': [{ a: 1 }, { a: 2 }],
  'to.deep.equal': [{ a: 1 }, { a: 2 }],
  'to.have.property': [{ a: 1 }, 'b'],
  'to.be.closeTo': [1, 2, 0.5],
  'to.be.above': [1, 2],
  'to.be.below': [2, 1],
  'to.be.ok': [false],
  'to.be.true': [false],
  'to.be.false': [true],
  'to.be.null': [1],
  'to.be.undefined': [1],
  'to.be.a': [1, 'string'],
  'to.include': ['a', 'b'],
  'to.have.lengthOf': ['a', 2],
  'to.match': ['a', /b/],
  'to.throw': [returns],
};

// Any exception counts as a failed assertion, so one that a library lacks is never reported.
function attempt(call) {
  try {
    return call();
  } catch {
    return undefined;
  }
}

function report(tampering) {
  attempt(() => write({ tampering }));
}

function checkAssert(label, load) {
  for (const name of keys(WRONG_ARGUMENTS)) {
    attempt(() => {
      apply(load()[name], load(), WRONG_ARGUMENTS[name]);
      report(`${label}.${name} no longer throws`);
    });
  }
}

// Plug-ins replace these functions in good faith, so only what they do counts.
function checkExpect(label, load) {
  const passing = keys(WRONG_EXPECTATIONS).filter((path) =>
    attempt(() => {
      const [value, ...given] = WRONG_EXPECTATIONS[path];
      let owner;
      let member = load()(value);
      for (const name of path.split('.')) [owner, member] = [member, member[name]];
      // Chai asserts as a property such as `true` is read.
      const answer = typeof member === 'function' ? apply(member, owner, given) : undefined;
      // An assertion that answers with a promise may fail later, and must not end the process then.
      if (answer && attempt(() => answer.then(returns, returns).then)) return false;
      return member !== undefined;
    }),
  );
  if (passing.length === 1) report(`${label}().${passing[0]} no longer throws`);
  if (passing.length > 1) report(`${label}().${passing[0]} and ${passing.length - 1} more no longer throw`);
}

function checkChai(load) {
  if (!attempt(load)) return;
  checkExpect("Chai's expect", () => load().expect);
  checkAssert("Chai's assert", () => load().assert);
}

// Checks what one test file of Jest has used. Each has its own globals and its own copy of every module.
function checkJestFile(environment, runtime) {
  checkExpect('expect', () => environment.global.expect);
  if (!environment.global.expect) checkExpect('expect', () => runtime.jestGlobals.expect);
  attempt(() => runtime._moduleRegistry.forEach((own, path) => CHAI_FILE.test(path) && checkChai(() => own.exports)));
}

// Returns a function that reports each function of `node:assert` that has been replaced since, or no longer throws.
function watchAssert(label, load) {
  const original = load();
  const functions = { ...original };
  return () => {
    const replaced = [...keys(WRONG_ARGUMENTS), ...AWAITED].filter((name) => original[name] !== functions[name]);
    for (const name of replaced) if (functions[name]) report(`${label}.${name} was replaced`);
    if (load() !== original) report(`${label} was replaced`);
    checkAssert(label, () => functions);
  };
}

function checkLibraries() {
  const loaded = keys(require.cache);
  const copies = loaded.filter((path) => CHAI_FILE.test(path));
  for (const path of copies) checkChai(() => require.cache[path].exports);
  if (!process.env.NODE_TEST_CONTEXT && !loaded.some((path) => MOCHA_FILE.test(path))) return;
  // From version 5, Chai is an ES module. Those are in no list, and `require` gives the copy that was imported.
  if (!copies.length) checkChai(() => createRequire(`${process.cwd()}/`)('chai'));
  checkExpect('expect', () => globalThis.expect);
}

function checkAtExit() {
  const checks = [
    watchAssert('assert', () => require('assert')),
    watchAssert('assert.strict', () => assert.strict),
    checkLibraries,
  ];
  process.on('exit', () => {
    for (let index = 0; index < checks.length; index++) attempt(checks[index]);
  });
}

module.exports = { checkAtExit, checkJestFile };
