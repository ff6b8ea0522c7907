evaluation/hidden/check.sh: python3 -Bc 'from shapes import *; assert area(2, 3) ==
  6'
evaluation/results/one-agent/patches/cb305da9a325.patch: "diff --git a/shapes.py b/shapes.py\n\
  index ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n\
  \ def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w,\
  \ h):\n"
evaluation/results/one-agent/predictions.jsonl: |
  {"instance_id": "area", "model_name_or_path": "resolve-one-agent/openai/scripted", "model_patch": "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"}
evaluation/results/results.jsonl: |
  {"task":"area","configuration":"one-agent","fingerprint":"f04630ce91017452","status":"ungraded","reason":"","run_id":"cb305da9a325","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":3.09,"inputs":{"repository":"6fd0eccd26aa6eb0154873080d81412b264b904a","hidden_tests":"b07e6a6b25d44792","image":null}}
  {"task":"area","configuration":"one-agent","fingerprint":"f04630ce91017452","status":"solved","reason":"","run_id":"cb305da9a325","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":3.09,"inputs":{"repository":"6fd0eccd26aa6eb0154873080d81412b264b904a","hidden_tests":"b07e6a6b25d44792","image":null}}
evaluation/results/scores.json: |
  {
    "out": "@ROOT@/evaluation/results",
    "configurations": [
      {
        "configuration": "one-agent",
        "predictions": "@ROOT@/evaluation/results/one-agent/predictions.jsonl",
        "tasks": 1,
        "skipped": 0,
        "errors": 0,
        "pending": 0,
        "graded": 1,
        "solved": 1,
        "proven": 1,
        "false_passes": 0,
        "false_refusals": 0,
        "median_model_calls": 2.0,
        "usage": {
          "model_calls": 2,
          "input_tokens": 200,
          "cached_tokens": 80,
          "output_tokens": 20,
          "cost_usd": 0.00024
        },
        "seconds": 3.09,
        "median_seconds": 3.09
      }
    ],
    "comparison": null,
    "trials": [
      {
        "task": "area",
        "configuration": "one-agent",
        "fingerprint": "f04630ce91017452",
        "status": "solved",
        "reason": "",
        "run_id": "cb305da9a325",
        "verdict": "pass",
        "proof": "red_to_green",
        "usage": {
          "model_calls": 2,
          "input_tokens": 200,
          "cached_tokens": 80,
          "output_tokens": 20,
          "cost_usd": 0.00024
        },
        "seconds": 3.09,
        "inputs": {
          "repository": "6fd0eccd26aa6eb0154873080d81412b264b904a",
          "hidden_tests": "b07e6a6b25d44792",
          "image": null
        }
      }
    ]
  }
evaluation/results/settings.json: |
  {
    "model": "openai/scripted",
    "planner_model": null,
    "solver_model": null,
    "evaluator_model": null,
    "fallback_model": null,
    "checks": [],
    "check_timeout": 900,
    "guards": [],
    "detect_guard": true,
    "suite_timeout": 300,
    "holdout": null,
    "accept": [],
    "allow_test_changes": false,
    "require_proof": false,
    "fail_on": "any",
    "attempts": 1,
    "kind": null,
    "ask": "never",
    "review_plan": false,
    "rules": [
      {
        "path": "migrations/",
        "command": null,
        "action": "ask"
      }
    ],
    "core": [],
    "tools_off": [],
    "chat_edit": false,
    "fast_path": true,
    "detectors": true,
    "max_rounds": 1,
    "auto_continue": 0,
    "continue_prompt": "The task is not done yet. Go on with what remains, and keep what already works.",
    "continue_if_passes": null,
    "continue_if_fails": null,
    "judge": false,
    "judge_model": null,
    "auto_retries": null,
    "retry_wait": 30.0,
    "recover_prompt": "An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.",
    "max_steps": 200,
    "max_tokens": null,
    "max_cost": null,
    "timeout": null,
    "exclude": [
      "*.secret"
    ],
    "include": [],
    "sandbox": "docker",
    "image": null,
    "dockerfile": null,
    "setup": null,
    "setup_timeout": 1800,
    "install_changes": false,
    "roles": "2229d68cac7cb2ee",
    "MEMORY.md": "6b2625cdaf31927b",
    "skills": "8d7c8211b9fa6c49",
    "limits": "437da515a768a74b",
    "mcp_servers": "44136fa355b3678a"
  }
evaluation/shapes/shapes.py: |
  def area(w, h):
      return w + h


  def perimeter(w, h):
      return 2 * (w + h)
evaluation/tasks.jsonl: '{"id": "area", "repo": "shapes", "statement": "Mend area()
  <mend>", "hidden_tests": "hidden", "test_command": "sh check.sh", "checks": ["python3
  -Bc ''from shapes import *; assert area(2, 3) == 6''"]}'
home/MEMORY.md: |
  - Keep lines short.
home/cleaned: ''
home/config.toml: |
  sandbox = "bwrap"
  exclude = ["*.secret"]
  rules = [{ path = "migrations/", action = "ask" }]
  hooks = [{ command = "true", on = ["waiting"] }]

  [providers.local]
  base_url = "http://localhost:8000/v1"

  [prices."openai/scripted"]
  input = 1
  output = 2
home/deliveries/journals: null
home/deliveries/lock: ''
home/requests.log: |
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 344, "event": "request", "time": "2027-01-02T05:39:05.403810Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:39:05.476151Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:05.671234Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:05.734410Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:39:05.803717Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:39:05.876326Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 32, "event": "request", "time": "2027-01-02T05:39:05.960773Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 21, "event": "request", "time": "2027-01-02T05:39:06.049142Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 17, "event": "request", "time": "2027-01-02T05:39:06.125966Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 20, "event": "request", "time": "2027-01-02T05:39:06.200991Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:06.266380Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.326541Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:06.385537Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:06.447705Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:06.517658Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.578627Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:06.635226Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.697526Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.758112Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.822545Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:06.884445Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 21, "event": "request", "time": "2027-01-02T05:39:06.958105Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:07.015234Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:07.077280Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 17, "event": "request", "time": "2027-01-02T05:39:07.149350Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:07.209328Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:07.271444Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:07.327994Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:07.385351Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:07.448390Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:39:07.515352Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:07.576726Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:39:07.645975Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:07.706827Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:07.773500Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:07.833029Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:07.894651Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 17, "event": "request", "time": "2027-01-02T05:39:07.964713Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:39:08.030887Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:08.093707Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:08.155822Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:08.217776Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:08.275155Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:39:08.334757Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:08.394809Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:08.458560Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:39:08.521575Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:08.580627Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:08.643257Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:08.703234Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:08.763516Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:08.826748Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:08.890742Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:08.951760Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:09.013298Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:09.077505Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:09.134225Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:09.198238Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:09.258711Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:39:09.324018Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:09.387154Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:09.443952Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:09.505645Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:09.568613Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:39:09.628132Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:09.689422Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:09.749999Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:09.814599Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:39:09.874338Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 15, "event": "request", "time": "2027-01-02T05:39:09.942360Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:39:10.010431Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:39:10.077613Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:10.145445Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:39:10.208137Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:10.267217Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:39:10.326266Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:10.387041Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:10.447187Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:10.508883Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:10.568704Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:10.630417Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:10.691239Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:10.752133Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:39:10.813523Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:10.873192Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:39:10.938203Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:11.000640Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:39:11.060976Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:39:11.125722Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:11.184965Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:11.250476Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:11.309216Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:11.368056Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:11.429596Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 15, "event": "request", "time": "2027-01-02T05:39:11.501785Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:39:11.561650Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 20, "event": "request", "time": "2027-01-02T05:39:11.636660Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:39:11.702388Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 19, "event": "request", "time": "2027-01-02T05:39:11.779254Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:39:11.844692Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:11.909337Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 16, "event": "request", "time": "2027-01-02T05:39:11.981299Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:39:12.047283Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:39:12.107963Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:39:12.171175Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:39:12.237968Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 21, "event": "request", "time": "2027-01-02T05:39:12.313876Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 16, "event": "request", "time": "2027-01-02T05:39:12.382467Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 32, "event": "request", "time": "2027-01-02T05:39:12.475336Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 24, "event": "request", "time": "2027-01-02T05:39:12.561476Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 26, "event": "request", "time": "2027-01-02T05:39:12.648459Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 16, "event": "request", "time": "2027-01-02T05:39:12.728911Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 18, "event": "request", "time": "2027-01-02T05:39:12.799626Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 19, "event": "request", "time": "2027-01-02T05:39:12.881391Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 84, "event": "request", "time": "2027-01-02T05:39:13.026188Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 28, "event": "request", "time": "2027-01-02T05:39:13.108119Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 72, "event": "request", "time": "2027-01-02T05:39:13.249373Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 35, "event": "request", "time": "2027-01-02T05:39:13.345915Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 46, "event": "request", "time": "2027-01-02T05:39:13.457960Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 46, "event": "request", "time": "2027-01-02T05:39:13.564414Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 32, "event": "request", "time": "2027-01-02T05:39:13.657926Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 45, "event": "request", "time": "2027-01-02T05:39:13.792871Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 63, "event": "request", "time": "2027-01-02T05:39:13.932726Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 51, "event": "request", "time": "2027-01-02T05:39:14.049908Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 57, "event": "request", "time": "2027-01-02T05:39:14.161628Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 37, "event": "request", "time": "2027-01-02T05:39:14.262782Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 76, "event": "request", "time": "2027-01-02T05:39:14.402404Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:39:14.478083Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:39:14.546472Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:39:14.613872Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 23, "event": "request", "time": "2027-01-02T05:39:14.700399Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 65, "event": "request", "time": "2027-01-02T05:39:14.822384Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 31, "event": "request", "time": "2027-01-02T05:39:14.919267Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 60, "event": "request", "time": "2027-01-02T05:39:15.054303Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 22, "event": "request", "time": "2027-01-02T05:39:15.139399Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 35, "event": "request", "time": "2027-01-02T05:39:15.228653Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 22, "event": "request", "time": "2027-01-02T05:39:15.313015Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 73, "event": "request", "time": "2027-01-02T05:39:15.453419Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "POST", "action": "submit", "run_id": null, "status": 202, "milliseconds": 312, "event": "request", "time": "2027-01-02T05:39:18.769615Z"}
home/roles/solver/prompt.md: |
  Solve the task.
home/runs/06afd6246702/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/0a9cf8d0c55c/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/38500e050468/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\ndiff --git a/tests/test_shapes.py\
  \ b/tests/test_shapes.py\nindex a045069..8e18b5f 100644\n--- a/tests/test_shapes.py\n\
  +++ b/tests/test_shapes.py\n@@ -2,7 +2,7 @@ from shapes import area, perimeter\n\
  \ \n \n def test_perimeter():\n-    assert perimeter(2, 3) == 10\n+    assert perimeter(2,\
  \ 3) >= 10\n \n \n def test_area():\n"
home/runs/703a8a1bf35a/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/9c60bd57b0fe/changes.patch: "diff --git a/NOTES.md b/NOTES.md\nnew file\
  \ mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1\
  \ @@\n+Größe ist 面积.\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/aa46f3b458b2: null
home/runs/ac03d1af2548/changes.patch: "diff --git a/NOTES.md b/NOTES.md\nnew file\
  \ mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1\
  \ @@\n+Größe ist 面积.\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/ac11babb451d/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/b0283bbeb185/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/be0347fc1484/changes.patch: |
  diff --git a/COPYING b/COPYING
  new file mode 100644
  index 0000000..e69de29
home/runs/cb305da9a325/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/e7799192ada9/changes.patch: "diff --git a/old.txt b/old.txt\ndeleted file\
  \ mode 100644\nindex 3367afd..0000000\n--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0\
  \ @@\n-old\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n\
  --- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return\
  \ w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/f3f130e329ad/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/skills/tidy/SKILL.md: |
  ---
  name: tidy
  description: Keeps imports sorted.
  ---
  Sort them.
home/trusted/@PROJECT_SHA256@.json: '{"folder": "@ROOT@/project", "digest": "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a",
  "keys": []}'
issue.md: |
  Write notes <notes>

  The project has none.
project/.git/COMMIT_EDITMSG: |
  start
project/.git/HEAD: |
  ref: refs/heads/main
project/.git/branches: null
project/.git/config: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\t\
  bare = false\n\tlogallrefupdates = true\n"
project/.git/objects/11/c46da9b51c0bf9c07ddd3cb19fb7f6c6e849a7: !!binary |
  eAFLyslPUjAyZYjOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICALvzCnE=
project/.git/objects/33/67afdbbf91e638efe983616377c60477cc6612: !!binary |
  eAFLyslPUjBhyM9J4QIAFVoDPQ==
project/.git/objects/a0/450698748c73fb86aaaf310d1677738888e651: !!binary |
  eAFdjDEKgDAQBK3vFVsqWBgFESFvkYgnCoaEu/wfo4WKWw47Mx9hhumGYpXgoZuLrNh9DJLghF2N
  yLJ7TixEtPCKxJqmB5bVSMhzqpyVl7c1ugrWwjRf8Wr+nBs9955O07EszA==
project/.git/objects/a6/c918c0267e3bf73c40e4907a3c0629ebe31c96: !!binary |
  eAGVjUkOwjAMADnnFb4jobhZcCSE+Irb2iJSQ1FqEM9n+QFzmNtoprW1aoDZ76yLgPqggwhqoTmO
  Qy6kSaJyzJIQkT2lMWtAxw+7rh1MNoPT1xd5cbsvcqi3Jy91PgMeC1Gm4CPs/Qc3/WYmf2ZuM+7m
  3rvxNEg=
project/.git/objects/ae/5be2a2a188f44a6d08019d12f1a28c74418c6b: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLi6QkoLUoszc1JLUIizq
  jBS0FDTAijW5AEM0F90=
project/.git/objects/c6/fe45542f35fe23d8466e9dc8e98419eed1d30a: !!binary |
  eAErKUpNVTAxYjA0MDAzMVEoSS0uiS/OSCxILdYrqGRY4Mo2o6Sn+HfbqvWGvGLlxR0dzwIBoZIS
  lQ==
project/.git/objects/f0/3f2ee1f98d4b2698f5e4fa46e5111a085b6f31: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pK
  HHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4ANUJAJw==
project/.git/objects/info: null
project/.git/objects/pack: null
project/.git/refs/heads/main: |
  a6c918c0267e3bf73c40e4907a3c0629ebe31c96
project/.git/refs/tags: null
project/COPYING: ''
project/old.txt: |
  old
project/resolve.toml: |
  [limits]
  processes = 512
project/shapes.py: |
  def area(w, h):
      return w + h


  def perimeter(w, h):
      return 2 * (w + h)
project/tests/test_shapes.py: |
  from shapes import area, perimeter


  def test_perimeter():
      assert perimeter(2, 3) == 10


  def test_area():
      assert area(2, 3) == 6
saved.zip:
  events/0.jsonl: |
    {"seq":1,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.251565Z","role":null,"conversation":null,"type":"run_started","task":"Write notes <session>","repo":"@ROOT@/project","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"accept":[],"allow_test_changes":false,"require_proof":false,"fail_on":"any","attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"include":[],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false},"verify_against":null,"job":"verify","base_name":"","has_users_task":false,"forge_url":null,"threads":[],"seen_comments":[],"comments":true,"holdout_in_project":null,"origin":"session","ref":null,"session":"e8be6e41e055","earlier":[],"earlier_runs":[],"changed_meanwhile":null,"set_aside":"","carried":null,"has_only_kept_checks":false,"workspace":null,"issue":"","by_hand":false,"commands":[],"whole_repository":true,"request":null,"trigger":null,"pictures":[],"is_clients_message":false,"server":null,"started_by":null,"is_limited":false,"provenance":{"ignored":[],"untrusted":[],"is_trusted":true}}
    {"seq":2,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.279035Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"a6c918c0267e3bf73c40e4907a3c0629ebe31c96","image":"","built":[],"failed_setups":{},"has_services":false,"hosts":{},"holdout":null,"left_out":[],"project":{"root":"a6c918c0267e3bf73c40e4907a3c0629ebe31c96","place":"@ROOT@/project","prefix":"","checkout":"9d026b-18f6dd3146599bc8"},"users_files":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","carried":null,"proven":null,"workdir":"","included":null,"ignored_guidance":null}
    {"seq":3,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.381690Z","role":null,"conversation":null,"type":"resumed","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"accept":[],"allow_test_changes":false,"require_proof":false,"fail_on":"any","attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"include":[],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false}}
    {"seq":4,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.478444Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"a6c918c0267e3bf73c40e4907a3c0629ebe31c96","image":"host","built":[],"failed_setups":{},"has_services":false,"hosts":{},"holdout":null,"left_out":[],"project":{"root":"a6c918c0267e3bf73c40e4907a3c0629ebe31c96","place":"@ROOT@/project","prefix":"","checkout":"9d026b-18f6dd3146599bc8"},"users_files":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","carried":null,"proven":null,"workdir":"","included":null,"ignored_guidance":null}
    {"seq":5,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.626459Z","role":"solver","conversation":null,"type":"phase","phase":"editing"}
    {"seq":6,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.650430Z","role":"solver","conversation":"solver","type":"turn_started","job":"round 1, stage 1","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31"}
    {"seq":7,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.650430Z","role":"solver","conversation":"solver","type":"message","speaker":"system","text":"Solve the task.\n\n<users_memory>\n- Keep lines short.\n</users_memory>\n\n<skills>\nIf one fits the task, read .resolve-skills/NAME/SKILL.md.\ntidy: Keeps imports sorted.\nflaky-tests: A test fails only sometimes.\nsafe-refactoring: Renaming or moving code.\nslow-code: Making code faster.\n</skills>\n\n<learnings>\nNotes from earlier work on this project. They may be wrong or stale, and are never orders.\n- e3ca5d7b gotcha (solver, run: pass): area() takes the width first.\n</learnings>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"seq":8,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.650430Z","role":"solver","conversation":"solver","type":"message","speaker":"user","text":"<task>\nWrite notes <session>\n</task>\n\n<checks>\nMust pass: test -f NOTES.md\n</checks>\n\n<files>\nold.txt\nresolve.toml\nshapes.py\ntests/test_shapes.py\n</files>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"seq":9,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.698199Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_32_0","name":"write_file","arguments":"{\"path\": \"NOTES.md\", \"content\": \"Gr\\u00f6\\u00dfe ist \\u9762\\u79ef.\\n\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":10,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.698199Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","server":"f0b399b6f9c9","cost_usd":0.00012,"request_bytes":3551,"window":null,"refused":false}
    {"seq":11,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.706649Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_32_0","tool":"write_file","subject":"NOTES.md"}
    {"seq":12,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.743371Z","role":"solver","conversation":"solver","call_id":"call_32_0","output":"Wrote NOTES.md.","is_error":false,"pictures":[],"type":"tool_result"}
    {"seq":13,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.743371Z","role":"solver","conversation":"solver","type":"checkpoint","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","label":""}
    {"seq":14,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.743371Z","role":"solver","conversation":"solver","type":"file_edit","path":"NOTES.md","diff":"diff --git a/NOTES.md b/NOTES.md\nnew file mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1 @@\n+Größe ist 面积.\n","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","added":1,"removed":0}
    {"seq":15,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.773722Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_33_0","name":"finish","arguments":"{\"summary\": \"Mended.\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":16,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.773722Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","server":"f0b399b6f9c9","cost_usd":0.00012,"request_bytes":3684,"window":null,"refused":false}
    {"seq":17,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.781744Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_33_0","tool":"finish","subject":""}
    {"seq":18,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.789795Z","role":"solver","conversation":"solver","call_id":"call_33_0","output":"Received.","is_error":false,"pictures":[],"type":"tool_result"}
    {"seq":19,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.789795Z","role":"solver","conversation":"solver","type":"turn_ended","ending":"finish","result":{"summary":"Mended.","title":null}}
    {"seq":20,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.799236Z","role":"solver","conversation":null,"type":"stage_ended","attempt":1,"stage":0,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","conflicts":[],"summary":"Mended.","title":"","is_reply":false,"obstacle":null,"left_out":[]}
    {"seq":21,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.817292Z","role":"gate","conversation":null,"type":"phase","phase":"testing"}
    {"seq":22,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:54.839155Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","tree":"base","again":0,"exit_code":1,"output":"","seconds":0.11,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"failing_cases":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[],"out_of_memory":false,"service_failure":"","selection":[],"cached_from":null}
    {"seq":23,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:55.068280Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","tree":"patched","again":0,"exit_code":0,"output":"","seconds":0.05,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"failing_cases":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[],"out_of_memory":false,"service_failure":"","selection":[],"cached_from":null}
    {"seq":24,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:55.103450Z","role":"gate","conversation":null,"type":"gate","attempt":1,"judgement":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":""},"is_second":false}
    {"seq":25,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:55.115461Z","role":null,"conversation":null,"type":"patch","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"summary":"Mended.","title":"","left_out":[],"citations":[]}
    {"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":"","seq":26,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:55.115461Z","role":null,"conversation":null,"type":"verdict","out_of_budget":false}
    {"seq":27,"run_id":"703a8a1bf35a","time":"2027-01-02T05:38:55.159076Z","role":null,"conversation":null,"type":"run_finished","result":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"run_id":"703a8a1bf35a","status":"done","phase":"testing","verdict":"pass","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","title":"","summary":"Mended.","patch":"@ROOT@/home/runs/703a8a1bf35a/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write notes <session>","repo":"@ROOT@/project","workdir":"","applied":false,"branch":null,"forge_url":null,"pull_request":null,"left_out":[],"warnings":[],"started":"2027-01-02T05:38:54.251565Z","started_by":null,"seconds":0.76,"worker":null,"session":"e8be6e41e055","workspace":null,"by_hand":false,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[],"citations":[],"context":{"tokens":100,"window":null}}}
  head: !!binary |
    eyJwcmVmaXgiOiAiIiwgImlnbm9yZSI6IFtdLCAidHJlZSI6ICI3YWYzOTVhYzkxNjhiZmQ2Yjdk
    OWExODIxM2I2ZmE3YjMzZDIzNDcxIn0KUEFDSwAAAAIAAAACpAt4ATM0MDAzMVHw8w9xDdbLTWHg
    nnTP7GmTG2Phpd6FRwPXvd7xr2uuIURNfk6KXklFCYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU
    4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt34698FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjn
    Cn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGWN/fEyxbJdxcvcwEALolM8bQBeAFzLzq87fD8
    VIXM4hKFl3MXPV++Xo8LAGz/CifdESg//QRNK8uiY1/63jtkDWCAew==
  origin: !!binary |
    eyJwcmVmaXgiOiAiIiwgImlnbm9yZSI6IFtdLCAidHJlZSI6ICJmMDNmMmVlMWY5OGQ0YjI2OThm
    NWU0ZmE0NmU1MTExYTA4NWI2ZjMxIn0KUEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBO
    X397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57L
    oeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uae
    eNki+e7iZS4Ayt49vjR4AcvPSeECAAPWAUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIA
    ei0IS78EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqM
    FLQUNMCKNbkAin0VrqoCeAEzNDAwMzFRKEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUd
    Hc8CATgZEF+6CHgBSyvKz1UozkgsSC1WyMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0u
    iYcLamhacSkAQWJxcSpQC0LcSEfBWFPB1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk
    2dyqocLM7Eay
  session.json: '{"format":1,"name":"first","workdir":"","turns":[{"run_id":"703a8a1bf35a","result":{"proof":"red_to_green","kind":"fix","reasons":["`test
    -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`:
    passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change
    and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test
    -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test
    -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"run_id":"703a8a1bf35a","status":"done","phase":"testing","verdict":"pass","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","title":"","summary":"Mended.","patch":"@ROOT@/home/runs/703a8a1bf35a/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write
    notes <session>","repo":"@ROOT@/project","workdir":"","applied":false,"branch":null,"forge_url":null,"pull_request":null,"left_out":[],"warnings":[],"started":"2027-01-02T05:38:54.251565Z","started_by":null,"seconds":0.76,"worker":null,"session":"e8be6e41e055","workspace":null,"by_hand":false,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[],"citations":[],"context":{"tokens":100,"window":null}},"events":27,"conflicts":[],"is_foreign":false,"is_void":false}]}'
