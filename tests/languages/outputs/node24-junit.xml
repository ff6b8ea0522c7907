<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds" time="0.003755" classname="test" file="/workspace/mixed.test.js"/>
	<testcase name="breaks" time="0.002319" classname="test" file="/workspace/mixed.test.js" failure="Expected values to be strictly equal:&#10;&#10;1 !== 2&#10;">
		<failure type="testCodeFailure" message="Expected values to be strictly equal:&#10;&#10;1 !== 2">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

1 !== 2
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  1 !== 2
  
      at TestContext.&lt;anonymous> (/workspace/mixed.test.js:4:29)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async startSubtestAfterBootstrap (node:internal/test_runner/harness:385:3) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 1,
    expected: 2,
    operator: 'strictEqual',
    diff: 'simple'
  }
}
		</failure>
	</testcase>
	<testcase name="later" time="0.000202" classname="test" file="/workspace/mixed.test.js">
		<skipped type="skipped" message="not now"/>
	</testcase>
	<testcase name="wish" time="0.000456" classname="test" file="/workspace/mixed.test.js" failure="no">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: no
      at TestContext.&lt;anonymous> (/workspace/mixed.test.js:6:43)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:897:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
		</failure>
	</testcase>
	<testcase name="granted" time="0.000234" classname="test" file="/workspace/mixed.test.js">
		<skipped type="todo" message="true"/>
	</testcase>
	<testsuite name="suite" time="0.002123" disabled="0" errors="0" tests="3" failures="1" skipped="0">
		<testcase name="twin" time="0.000496" classname="test" file="/workspace/mixed.test.js" failure="first twin">
			<failure type="testCodeFailure" message="first twin">
Error [ERR_TEST_FAILURE]: first twin
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: first twin
      at TestContext.&lt;anonymous> (/workspace/mixed.test.js:9:27)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Test.start (node:internal/test_runner/test:1177:17)
      at node:internal/test_runner/test:1769:71
      at node:internal/per_context/primordials:466:82
      at new Promise (&lt;anonymous>)
      at new SafePromise (node:internal/per_context/primordials:435:3)
      at node:internal/per_context/primordials:466:9
      at Array.map (&lt;anonymous>) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
		<testcase name="twin" time="0.000180" classname="test" file="/workspace/mixed.test.js"/>
		<testsuite name="inner" time="0.000638" disabled="0" errors="0" tests="1" failures="0" skipped="0">
			<testcase name="has # SKIP and \ (1ms)" time="0.000305" classname="test" file="/workspace/mixed.test.js"/>
		</testsuite>
	</testsuite>
	<testcase name="empty" time="0.000141" classname="test" file="/workspace/mixed.test.js"/>
	<testcase name="off" time="0.000114" classname="test" file="/workspace/mixed.test.js">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testsuite name="parent" time="0.001022" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="child" time="0.000357" classname="test" file="/workspace/mixed.test.js"/>
	</testsuite>
	<!-- tests 10 -->
	<!-- suites 4 -->
	<!-- pass 5 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 2 -->
	<!-- duration_ms 253.564026 -->
</testsuites>
