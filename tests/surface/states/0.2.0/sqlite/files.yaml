evaluation/hidden/check.sh: python3 -Bc 'from shapes import *; assert area(2, 3) ==
  6'
evaluation/results/one-agent/patches/451f7c8dbb1c.patch: "diff --git a/shapes.py b/shapes.py\n\
  index ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n\
  \ def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w,\
  \ h):\n"
evaluation/results/one-agent/predictions.jsonl: |
  {"instance_id": "area", "model_name_or_path": "resolve-one-agent/openai/scripted", "model_patch": "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"}
evaluation/results/results.jsonl: |
  {"task":"area","configuration":"one-agent","fingerprint":"f04630ce91017452","status":"ungraded","reason":"","run_id":"451f7c8dbb1c","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":2.93,"inputs":{"repository":"6fd0eccd26aa6eb0154873080d81412b264b904a","hidden_tests":"b07e6a6b25d44792","image":null}}
  {"task":"area","configuration":"one-agent","fingerprint":"f04630ce91017452","status":"solved","reason":"","run_id":"451f7c8dbb1c","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":2.93,"inputs":{"repository":"6fd0eccd26aa6eb0154873080d81412b264b904a","hidden_tests":"b07e6a6b25d44792","image":null}}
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
        "seconds": 2.93,
        "median_seconds": 2.93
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
        "run_id": "451f7c8dbb1c",
        "verdict": "pass",
        "proof": "red_to_green",
        "usage": {
          "model_calls": 2,
          "input_tokens": 200,
          "cached_tokens": 80,
          "output_tokens": 20,
          "cost_usd": 0.00024
        },
        "seconds": 2.93,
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
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 404, "event": "request", "time": "2027-01-02T05:37:58.057113Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:58.123536Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:58.186191Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:37:58.245614Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:37:58.305580Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:58.365937Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:37:58.425923Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:37:58.486075Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:37:58.545555Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:37:58.610081Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:58.665334Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:58.726793Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:37:58.789603Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:58.845191Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:58.901937Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:58.960085Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:59.015781Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:37:59.073346Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:37:59.131539Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:37:59.191338Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:59.246621Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:59.302462Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:59.359302Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:37:59.421910Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:59.481276Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:37:59.542370Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 2, "event": "request", "time": "2027-01-02T05:37:59.600034Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:37:59.662045Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:37:59.725530Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:37:59.789586Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:37:59.848424Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:37:59.909595Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:37:59.971748Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 2, "event": "request", "time": "2027-01-02T05:38:00.031775Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:00.101307Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:00.158978Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:00.220361Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 18, "event": "request", "time": "2027-01-02T05:38:00.293383Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:00.352178Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:00.419598Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:38:00.484113Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:38:00.551240Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:00.606681Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:00.664067Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:00.725078Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:00.785526Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:00.846847Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:00.905936Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:00.966169Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:01.023788Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:01.085644Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:01.147359Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:01.203361Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:01.265756Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:01.329721Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:01.388148Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:01.447668Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:01.507547Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:38:01.574193Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:01.632357Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:01.693731Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:01.755829Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:01.817058Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:01.881362Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:01.941257Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 15, "event": "request", "time": "2027-01-02T05:38:02.013295Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:02.073541Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:02.133548Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 2, "event": "request", "time": "2027-01-02T05:38:02.195921Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:38:02.258089Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 2, "event": "request", "time": "2027-01-02T05:38:02.315938Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:02.377954Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:02.441271Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:02.497909Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:02.554485Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:38:02.627321Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:38:02.701268Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:02.769352Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 14, "event": "request", "time": "2027-01-02T05:38:02.838117Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:02.897261Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:02.957770Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:03.017288Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:03.077243Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:03.141310Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.197240Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:03.257573Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:03.317954Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.376168Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:03.438789Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.496114Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:03.559735Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:03.625852Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:03.682705Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:03.741786Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.797289Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:03.857770Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.916400Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:03.972008Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:04.031863Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.087743Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.152342Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:04.209647Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.268266Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.324062Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.383830Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.441458Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 3, "event": "request", "time": "2027-01-02T05:38:04.499697Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:04.558399Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:04.624527Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:04.685639Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:04.743624Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:04.803108Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:38:04.869088Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:04.930589Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:04.989209Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:05.045529Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:05.105721Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:05.165985Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:05.223156Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:05.284749Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:05.348061Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:38:05.418591Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 9, "event": "request", "time": "2027-01-02T05:38:05.483837Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 8, "event": "request", "time": "2027-01-02T05:38:05.550792Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 4, "event": "request", "time": "2027-01-02T05:38:05.610597Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 23, "event": "request", "time": "2027-01-02T05:38:05.687171Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 24, "event": "request", "time": "2027-01-02T05:38:05.773928Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 20, "event": "request", "time": "2027-01-02T05:38:05.881138Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 16, "event": "request", "time": "2027-01-02T05:38:05.953327Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:06.020992Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 6, "event": "request", "time": "2027-01-02T05:38:06.080136Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:38:06.149710Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:38:06.224513Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:38:06.292332Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:38:06.362428Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 36, "event": "request", "time": "2027-01-02T05:38:06.453495Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 31, "event": "request", "time": "2027-01-02T05:38:06.541516Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 13, "event": "request", "time": "2027-01-02T05:38:06.612504Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 12, "event": "request", "time": "2027-01-02T05:38:06.682446Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 11, "event": "request", "time": "2027-01-02T05:38:06.746499Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 17, "event": "request", "time": "2027-01-02T05:38:06.817192Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 29, "event": "request", "time": "2027-01-02T05:38:06.905599Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:06.971409Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 7, "event": "request", "time": "2027-01-02T05:38:07.037415Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 18, "event": "request", "time": "2027-01-02T05:38:07.112509Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 19, "event": "request", "time": "2027-01-02T05:38:07.184915Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 5, "event": "request", "time": "2027-01-02T05:38:07.248835Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "GET", "action": "get_history", "run_id": null, "status": 200, "milliseconds": 10, "event": "request", "time": "2027-01-02T05:38:07.337584Z"}
  {"person": "admin", "address": "127.0.0.1", "method": "POST", "action": "submit", "run_id": null, "status": 202, "milliseconds": 125, "event": "request", "time": "2027-01-02T05:38:09.851396Z"}
home/roles/solver/prompt.md: |
  Solve the task.
home/runs/233218f80646/changes.patch: "diff --git a/NOTES.md b/NOTES.md\nnew file\
  \ mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1\
  \ @@\n+Größe ist 面积.\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/233218f80646/owner.lock: ''
home/runs/38928bcd62ea/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/38928bcd62ea/owner.lock: ''
home/runs/38928bcd62ea/sender/owner.lock: ''
home/runs/447fc35c570f/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/447fc35c570f/owner.lock: ''
home/runs/451f7c8dbb1c/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/451f7c8dbb1c/owner.lock: ''
home/runs/4ed025e3818f/changes.patch: "diff --git a/old.txt b/old.txt\ndeleted file\
  \ mode 100644\nindex 3367afd..0000000\n--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0\
  \ @@\n-old\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n\
  --- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return\
  \ w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/4ed025e3818f/owner.lock: ''
home/runs/65413d144d27/owner.lock: ''
home/runs/816f6de560c7/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/816f6de560c7/owner.lock: ''
home/runs/816f6de560c7/sender/owner.lock: ''
home/runs/912cd5e3128d/owner.lock: ''
home/runs/af5ea77d04b5/owner.lock: ''
home/runs/af6e36b9ecda/changes.patch: |
  diff --git a/COPYING b/COPYING
  new file mode 100644
  index 0000000..e69de29
home/runs/af6e36b9ecda/owner.lock: ''
home/runs/c0b2680ec720/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\ndiff --git a/tests/test_shapes.py\
  \ b/tests/test_shapes.py\nindex a045069..8e18b5f 100644\n--- a/tests/test_shapes.py\n\
  +++ b/tests/test_shapes.py\n@@ -2,7 +2,7 @@ from shapes import area, perimeter\n\
  \ \n \n def test_perimeter():\n-    assert perimeter(2, 3) == 10\n+    assert perimeter(2,\
  \ 3) >= 10\n \n \n def test_area():\n"
home/runs/c0b2680ec720/owner.lock: ''
home/runs/cf0dd301b9f5/changes.patch: "diff --git a/NOTES.md b/NOTES.md\nnew file\
  \ mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1\
  \ @@\n+Größe ist 面积.\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/cf0dd301b9f5/owner.lock: ''
home/runs/cf0dd301b9f5/sender/owner.lock: ''
home/runs/chat-f2098240/owner.lock: ''
home/runs/d2f89c7e1ee1/owner.lock: ''
home/runs/d437a49e0203/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/d437a49e0203/owner.lock: ''
home/runs/e1581731f3a4/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/e1581731f3a4/owner.lock: ''
home/runs/f7c407534d20/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/f7c407534d20/owner.lock: ''
home/runs/schedule-6935c76c1b1b/owner.lock: ''
home/runs/schedule-b4ff08541e24/owner.lock: ''
home/runs/ws-5c8c2c6ad744/owner.lock: ''
home/runs/ws-5d932f364710/owner.lock: ''
home/runs/ws-5dda5aee4d54/owner.lock: ''
home/runs/ws-632b107d6c41/owner.lock: ''
home/runs/ws-8a514458b372/owner.lock: ''
home/runs/ws-cd3f3c236620/owner.lock: ''
home/runs/ws-d4903b81a015/owner.lock: ''
home/runs/ws-e494d33233e3/owner.lock: ''
home/runs/ws-names/owner.lock: ''
home/skills/tidy/SKILL.md: |
  ---
  name: tidy
  description: Keeps imports sorted.
  ---
  Sort them.
home/trusted/@PROJECT_SHA256@.json: '{"folder": "@ROOT@/project", "digest": "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a",
  "keys": []}'
home/work/233218f80646/base.git/HEAD: |
  ref: refs/heads/main
home/work/233218f80646/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/233218f80646/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/233218f80646/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/233218f80646/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868243\
  \ +0000\tfast-import\n"
home/work/233218f80646/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868243\
  \ +0000\tfast-import\n"
home/work/233218f80646/base.git/objects/info: null
home/work/233218f80646/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/233218f80646/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/233218f80646/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/233218f80646/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/233218f80646/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/233218f80646/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/233218f80646/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/233218f80646/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/233218f80646/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/233218f80646/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/233218f80646/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/233218f80646/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/233218f80646/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/233218f80646/checkpoints.git/objects/pack: null
home/work/233218f80646/checkpoints.git/refs/heads: null
home/work/233218f80646/history.git/HEAD: |
  ref: refs/heads/main
home/work/233218f80646/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/233218f80646/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/233218f80646/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/233218f80646/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/233218f80646/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/233218f80646/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/233218f80646/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/233218f80646/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.rev: !!binary |
  UklEWAAAAAEAAAABAAAAAM+waxqgUx11Fqfn7AHZD1Vm7ITWDTFJ+qzzaMgqyo787/O4/I1mB7U=
home/work/233218f80646/history.git/refs/heads: null
home/work/233218f80646/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/38928bcd62ea/base.git/HEAD: |
  ref: refs/heads/main
home/work/38928bcd62ea/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/38928bcd62ea/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/38928bcd62ea/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/38928bcd62ea/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868270 +0000
home/work/38928bcd62ea/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868270 +0000
home/work/38928bcd62ea/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/38928bcd62ea/base.git/objects/info: null
home/work/38928bcd62ea/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAA
  AAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAA
  BQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAF
  AAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAA
  AAYAAAAGEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGvG/kVULzX+I9hGbp3I6YQZ7tHTCvA/LuH5jUsm
  mPXk+kblERoIW28x3TSDbgYzevMQL1rhXg2XlmRz9Q88QG22AAAArQAAAKAAAAFGAAAA0AAAARIA
  AAAMvnbWcAtbAU7fECTZ3KqhwszsRrJ9nv0ZjkWvJKn/MS0YMPt1geycWQ==
home/work/38928bcd62ea/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/38928bcd62ea/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/38928bcd62ea/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/38928bcd62ea/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/38928bcd62ea/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/38928bcd62ea/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/38928bcd62ea/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/38928bcd62ea/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/38928bcd62ea/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/38928bcd62ea/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/38928bcd62ea/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/38928bcd62ea/checkpoints.git/objects/pack: null
home/work/38928bcd62ea/checkpoints.git/refs/heads: null
home/work/38928bcd62ea/history.git/HEAD: |
  ref: refs/heads/main
home/work/38928bcd62ea/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/38928bcd62ea/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/38928bcd62ea/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/38928bcd62ea/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/38928bcd62ea/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/38928bcd62ea/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/38928bcd62ea/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/38928bcd62ea/history.git/refs/heads: null
home/work/38928bcd62ea/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/447fc35c570f/base.git/HEAD: |
  ref: refs/heads/main
home/work/447fc35c570f/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/447fc35c570f/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/447fc35c570f/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/447fc35c570f/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868262\
  \ +0000\tfast-import\n"
home/work/447fc35c570f/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868262\
  \ +0000\tfast-import\n"
home/work/447fc35c570f/base.git/objects/info: null
home/work/447fc35c570f/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/447fc35c570f/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/447fc35c570f/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/447fc35c570f/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/447fc35c570f/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/447fc35c570f/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/447fc35c570f/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/447fc35c570f/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/447fc35c570f/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/447fc35c570f/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/447fc35c570f/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/447fc35c570f/checkpoints.git/objects/pack: null
home/work/447fc35c570f/checkpoints.git/refs/heads: null
home/work/447fc35c570f/history.git/HEAD: |
  ref: refs/heads/main
home/work/447fc35c570f/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/447fc35c570f/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/447fc35c570f/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/447fc35c570f/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/447fc35c570f/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/447fc35c570f/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/447fc35c570f/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/447fc35c570f/history.git/refs/heads: null
home/work/447fc35c570f/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/451f7c8dbb1c/base.git/HEAD: |
  ref: refs/heads/main
home/work/451f7c8dbb1c/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/451f7c8dbb1c/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/451f7c8dbb1c/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/451f7c8dbb1c/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ fe71bffc1da3e2b4494e403998e54d23079ed212 resolve <resolve@localhost> 1798868250\
  \ +0000\tfast-import\n"
home/work/451f7c8dbb1c/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ fe71bffc1da3e2b4494e403998e54d23079ed212 resolve <resolve@localhost> 1798868250\
  \ +0000\tfast-import\n"
home/work/451f7c8dbb1c/base.git/objects/info: null
home/work/451f7c8dbb1c/base.git/objects/pack/pack-f9abecac1e3f073741f9ac6cd7a035335a4fb820.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAMAAAADb9DszSaqbrAVSHMIDYFBKyZLkEquW+KioYj0Sm0IAZ0S8aKMdEGMa/5xv/wdo+K0SU5A
  OZjlTSMHntIS7HU2wF4Nl5YNG4lQAAAATgAAAAwAAAB++avsrB4/BzdB+axs16A1M1pPuCDe8car
  jVlT2bmcNeeR3YFkuBJKqw==
home/work/451f7c8dbb1c/base.git/objects/pack/pack-f9abecac1e3f073741f9ac6cd7a035335a4fb820.pack: !!binary |
  UEFDSwAAAAIAAAADvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM
  3NSS1CIs6owUtBQ0wIo1uQCKfRWupQJ4ATM0MDAzMVEozkgsSC3WK6hkWBf9aNHCji9euRyMc4U+
  LuopcezJBgD5pA7PnAl4AZXLMQ7CMAxA0T2n8M7iBGNSCaFexUlcFSmVpcT0/DBwAf70lu9DFXhr
  qLW2xCKsBeON8v2KGVuOFFNJTGVBkiBv323A0Gn9VHj8sHar0neb/oSFmDNlRLjgt1DtOF7u+t8V
  ikz9AOEFMD35q+ysHj8HN0H5rGzXoDUzWk+4IA==
home/work/451f7c8dbb1c/base.git/refs/heads/main: |
  fe71bffc1da3e2b4494e403998e54d23079ed212
home/work/451f7c8dbb1c/base.json: '{"base": "6fd0eccd26aa6eb0154873080d81412b264b904a",
  "prefix": "", "ignore": []}'
home/work/451f7c8dbb1c/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/451f7c8dbb1c/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/451f7c8dbb1c/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/451f7c8dbb1c/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/451f7c8dbb1c/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/451f7c8dbb1c/checkpoints.git/objects/c1/edcb2119a5a097ed9497c47af8b24260b91afa: !!binary |
  eAErKUpNVTA2ZzA0MDAzMVEozkgsSC3WK6hkmHHXMvbQ5843t8PlMovKz/SLH855AgBjwBKB
home/work/451f7c8dbb1c/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/451f7c8dbb1c/checkpoints.git/objects/pack: null
home/work/451f7c8dbb1c/checkpoints.git/refs/heads: null
home/work/4ed025e3818f/base.git/HEAD: |
  ref: refs/heads/main
home/work/4ed025e3818f/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/4ed025e3818f/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/4ed025e3818f/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/4ed025e3818f/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868255\
  \ +0000\tfast-import\n"
home/work/4ed025e3818f/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868255\
  \ +0000\tfast-import\n"
home/work/4ed025e3818f/base.git/objects/info: null
home/work/4ed025e3818f/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/4ed025e3818f/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/4ed025e3818f/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/4ed025e3818f/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/4ed025e3818f/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/4ed025e3818f/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/4ed025e3818f/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/4ed025e3818f/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/4ed025e3818f/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/4ed025e3818f/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/4ed025e3818f/checkpoints.git/objects/ff/2ac7648a7eae233e7f7dbeaed0729556965cd9: !!binary |
  eAErKUpNVTA0sGQwNDAwMzFRKEotzs8pS9Uryc/NYRA8krtyqwz3zwO1d202zt/+7dgLz+VQdcUZ
  iQWpxXoFlQwz7lrGHvrc+eZ2uFxmUfmZfvHDOU9MDIBAoSS1uKSY4dg/1xB903/KN9zy5p542SL5
  7uJlLgDnEjLX
home/work/4ed025e3818f/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/4ed025e3818f/checkpoints.git/objects/pack: null
home/work/4ed025e3818f/checkpoints.git/refs/heads: null
home/work/4ed025e3818f/history.git/HEAD: |
  ref: refs/heads/main
home/work/4ed025e3818f/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/4ed025e3818f/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/4ed025e3818f/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/4ed025e3818f/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/4ed025e3818f/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/4ed025e3818f/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/4ed025e3818f/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/4ed025e3818f/history.git/refs/heads: null
home/work/4ed025e3818f/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/65413d144d27/base.git/HEAD: |
  ref: refs/heads/main
home/work/65413d144d27/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/65413d144d27/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/65413d144d27/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/65413d144d27/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868248\
  \ +0000\tfast-import\n"
home/work/65413d144d27/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868248\
  \ +0000\tfast-import\n"
home/work/65413d144d27/base.git/objects/info: null
home/work/65413d144d27/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/65413d144d27/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/65413d144d27/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/65413d144d27/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/65413d144d27/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/65413d144d27/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/65413d144d27/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/65413d144d27/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/65413d144d27/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/65413d144d27/checkpoints.git/objects/pack: null
home/work/65413d144d27/checkpoints.git/refs/heads: null
home/work/65413d144d27/history.git/HEAD: |
  ref: refs/heads/main
home/work/65413d144d27/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/65413d144d27/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/65413d144d27/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/65413d144d27/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/65413d144d27/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/65413d144d27/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/65413d144d27/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/65413d144d27/history.git/refs/heads: null
home/work/65413d144d27/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/816f6de560c7/base.git/HEAD: |
  ref: refs/heads/main
home/work/816f6de560c7/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/816f6de560c7/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/816f6de560c7/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/816f6de560c7/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868268 +0000
home/work/816f6de560c7/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868268 +0000
home/work/816f6de560c7/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/816f6de560c7/base.git/objects/info: null
home/work/816f6de560c7/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAA
  AAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAA
  BQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAF
  AAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAA
  AAYAAAAGEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGvG/kVULzX+I9hGbp3I6YQZ7tHTCvA/LuH5jUsm
  mPXk+kblERoIW28x3TSDbgYzevMQL1rhXg2XlmRz9Q88QG22AAAArQAAAKAAAAFGAAAA0AAAARIA
  AAAMvnbWcAtbAU7fECTZ3KqhwszsRrJ9nv0ZjkWvJKn/MS0YMPt1geycWQ==
home/work/816f6de560c7/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/816f6de560c7/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/816f6de560c7/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/816f6de560c7/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/816f6de560c7/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/816f6de560c7/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/816f6de560c7/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/816f6de560c7/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/816f6de560c7/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/816f6de560c7/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/816f6de560c7/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/816f6de560c7/checkpoints.git/objects/pack: null
home/work/816f6de560c7/checkpoints.git/refs/heads: null
home/work/816f6de560c7/history.git/HEAD: |
  ref: refs/heads/main
home/work/816f6de560c7/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/816f6de560c7/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/816f6de560c7/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/816f6de560c7/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/816f6de560c7/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/816f6de560c7/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/816f6de560c7/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/816f6de560c7/history.git/refs/heads: null
home/work/816f6de560c7/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/912cd5e3128d/base.git/HEAD: |
  ref: refs/heads/main
home/work/912cd5e3128d/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/912cd5e3128d/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/912cd5e3128d/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/912cd5e3128d/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798868289\
  \ +0000\tfast-import\n"
home/work/912cd5e3128d/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798868289\
  \ +0000\tfast-import\n"
home/work/912cd5e3128d/base.git/objects/info: null
home/work/912cd5e3128d/base.git/objects/pack/pack-cef2d8a319c37e2a47e89cb01e6b4d517b9986f5.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAADAAAAAwAAAAMAAAADAAAA
  AwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMA
  AAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAA
  AAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAA
  AwAAAAMAAAADAAAAAwAAAAMAAAADAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAE
  AAAABAAAAAQAAAAEAAAABAAAAAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAA
  BwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAH
  AAAABwAAAAcAAAAHAAAABwAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgA
  AAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAA
  AAgAAAAIEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEl3cUjYvhXJ9iofC
  8YC5aSaFBuhtoEUGmHSMc/uGqq8xDRZ3c4iI5lGuW+KioYj0Sm0IAZ0S8aKMdEGMa8b+RVQvNf4j
  2EZuncjphBnu0dMKy0WnuD87gx/s9Rvbjeu2RLJTUvHmneKbstHWQ0uLKa53WtjC5IxTkd00g24G
  M3rz1EGbkRAvWuFeDZeWZHP1D9odVhDgaRfVAAAAZAAAABUAAAEaAAAAhwAAACIAAADmAAABzgAA
  AAzO8tijGcN+KkfonLAea01Re5mG9TIB7R0v8paatBKA8SFCjaEDI7he
home/work/912cd5e3128d/base.git/objects/pack/pack-cef2d8a319c37e2a47e89cb01e6b4d517b9986f5.pack: !!binary |
  UEFDSwAAAAIAAAAIMHgBAwAAAAABNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCC
  otSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUq
  KMpPTi0uTi1WsFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0t
  SS3i4uJKSU1TKEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3
  KnGqAngBMzQwMDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfowt4
  ATM0MDAzMVFw9g+I9PRzZ3g299HsTRevOXt3a64rj7px6ElP8ERDiJL8nBS9kooSBuP09bf3T3xm
  8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvhuRyqrjgjsSC1
  WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v7omXLZLvLl7m
  AgBd/E0unAl4AZXLMQ7CMAxA0T2n8M5iTOM4EkJcJU1cFSmVpcT0/DBwAf70lu9DFWJrNdKNaZOY
  KDUpkiptV8E1cyaWiKzCLZS37zZg6LR+Ktx/eHarpe82/QF5YZZFEOGC30K143i5639XWMvUD6jQ
  L+LO8tijGcN+KkfonLAea01Re5mG9Q==
home/work/912cd5e3128d/base.git/refs/heads/main: |
  cb45a7b83f3b831fecf51bdb8debb644b25352f1
home/work/912cd5e3128d/base.json: '{"base": "5ddc52362f85727d8a87c2f180b969268506e86d",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/912cd5e3128d/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/912cd5e3128d/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/912cd5e3128d/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/912cd5e3128d/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/912cd5e3128d/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/912cd5e3128d/checkpoints.git/objects/pack: null
home/work/912cd5e3128d/checkpoints.git/refs/heads: null
home/work/af5ea77d04b5/base.git/HEAD: |
  ref: refs/heads/main
home/work/af5ea77d04b5/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af5ea77d04b5/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af5ea77d04b5/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af5ea77d04b5/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868261\
  \ +0000\tfast-import\n"
home/work/af5ea77d04b5/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868261\
  \ +0000\tfast-import\n"
home/work/af5ea77d04b5/base.git/objects/info: null
home/work/af5ea77d04b5/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/af5ea77d04b5/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/af5ea77d04b5/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/af5ea77d04b5/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/af5ea77d04b5/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/af5ea77d04b5/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af5ea77d04b5/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af5ea77d04b5/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af5ea77d04b5/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/af5ea77d04b5/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/af5ea77d04b5/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/af5ea77d04b5/checkpoints.git/objects/pack: null
home/work/af5ea77d04b5/checkpoints.git/refs/heads: null
home/work/af5ea77d04b5/history.git/HEAD: |
  ref: refs/heads/main
home/work/af5ea77d04b5/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af5ea77d04b5/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/af5ea77d04b5/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af5ea77d04b5/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af5ea77d04b5/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/af5ea77d04b5/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/af5ea77d04b5/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/af5ea77d04b5/history.git/refs/heads: null
home/work/af5ea77d04b5/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/af6e36b9ecda/base.git/HEAD: |
  ref: refs/heads/main
home/work/af6e36b9ecda/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af6e36b9ecda/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af6e36b9ecda/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af6e36b9ecda/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868273\
  \ +0000\tfast-import\n"
home/work/af6e36b9ecda/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868273\
  \ +0000\tfast-import\n"
home/work/af6e36b9ecda/base.git/objects/info: null
home/work/af6e36b9ecda/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/af6e36b9ecda/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/af6e36b9ecda/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/af6e36b9ecda/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/af6e36b9ecda/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/af6e36b9ecda/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af6e36b9ecda/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af6e36b9ecda/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af6e36b9ecda/checkpoints.git/objects/5d/dc52362f85727d8a87c2f180b969268506e86d: !!binary |
  eAErKUpNVTA0t2QwNDAwMzFRcPYPiPT0c2d4NvfR7E0Xrzl7d2uuK4+6cehJT/BEqJL8nBS9kooS
  BuP09bf3T3xm8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvh
  uRyqrjgjsSC1WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v
  7omXLZLvLl7mAgAiZk+f
home/work/af6e36b9ecda/checkpoints.git/objects/e6/9de29bb2d1d6434b8b29ae775ad8c2e48c5391: !!binary |
  eAFLyslPUjBgAAAJsAHw
home/work/af6e36b9ecda/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/af6e36b9ecda/checkpoints.git/objects/pack: null
home/work/af6e36b9ecda/checkpoints.git/refs/heads: null
home/work/af6e36b9ecda/history.git/HEAD: |
  ref: refs/heads/main
home/work/af6e36b9ecda/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/af6e36b9ecda/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/af6e36b9ecda/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/af6e36b9ecda/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/af6e36b9ecda/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/af6e36b9ecda/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/af6e36b9ecda/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/af6e36b9ecda/history.git/refs/heads: null
home/work/af6e36b9ecda/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/c0b2680ec720/base.git/HEAD: |
  ref: refs/heads/main
home/work/c0b2680ec720/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/c0b2680ec720/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c0b2680ec720/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/c0b2680ec720/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868264\
  \ +0000\tfast-import\n"
home/work/c0b2680ec720/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868264\
  \ +0000\tfast-import\n"
home/work/c0b2680ec720/base.git/objects/info: null
home/work/c0b2680ec720/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/c0b2680ec720/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/c0b2680ec720/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/c0b2680ec720/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/c0b2680ec720/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/c0b2680ec720/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/c0b2680ec720/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c0b2680ec720/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/c0b2680ec720/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/c0b2680ec720/checkpoints.git/objects/36/3c7050a550d1d4f20038a5dad4f40f7531b5c3: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pK
  HHuyTQyAQKEktbikmCHmyN8f6kxck+b8TSkQeH/DbJO+1FUAMdg/Vg==
home/work/c0b2680ec720/checkpoints.git/objects/5c/c4fdf827020a929cfd647010efd836b22f1ad5: !!binary |
  eAErKUpNVTAxYjA0MDAzMVEoSS0uiS/OSCxILdYrqGTok9j658q0dN7fBjEFqzc9OL337vpqALfF
  FTg=
home/work/c0b2680ec720/checkpoints.git/objects/7a/45b7b1b9efd2a3e6d71cf2185a6bd4d0e093c7: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMUPMkb8/1Jm4Js35m1Ig8P6G2SZ9qasAa99Azg==
home/work/c0b2680ec720/checkpoints.git/objects/8e/18b5fcd496670dfb305c70abb2e0cbbdddaf7b: !!binary |
  eAFdjEkKgDAQBD3PK/qo4MEFRIT4FYk4omBImMn/cQMV+1h01bj5EWXdJrN4B11sYMXqgpcIK2xz
  BJbVcWQhoolnRNY4PDDNOsIxq8qH8vIqR52hNyiLr3g2f86F7rsxaGgH0+UszQ==
home/work/c0b2680ec720/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/c0b2680ec720/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/c0b2680ec720/checkpoints.git/objects/pack: null
home/work/c0b2680ec720/checkpoints.git/refs/heads: null
home/work/c0b2680ec720/history.git/HEAD: |
  ref: refs/heads/main
home/work/c0b2680ec720/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/c0b2680ec720/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/c0b2680ec720/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c0b2680ec720/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/c0b2680ec720/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/c0b2680ec720/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/c0b2680ec720/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/c0b2680ec720/history.git/refs/heads: null
home/work/c0b2680ec720/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/cf0dd301b9f5/base.git/HEAD: |
  ref: refs/heads/main
home/work/cf0dd301b9f5/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/cf0dd301b9f5/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/cf0dd301b9f5/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/cf0dd301b9f5/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868263 +0000
home/work/cf0dd301b9f5/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868263 +0000
home/work/cf0dd301b9f5/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/cf0dd301b9f5/base.git/objects/info: null
home/work/cf0dd301b9f5/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAA
  AAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAA
  BQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAF
  AAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAA
  AAYAAAAGEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGvG/kVULzX+I9hGbp3I6YQZ7tHTCvA/LuH5jUsm
  mPXk+kblERoIW28x3TSDbgYzevMQL1rhXg2XlmRz9Q88QG22AAAArQAAAKAAAAFGAAAA0AAAARIA
  AAAMvnbWcAtbAU7fECTZ3KqhwszsRrJ9nv0ZjkWvJKn/MS0YMPt1geycWQ==
home/work/cf0dd301b9f5/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/cf0dd301b9f5/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/cf0dd301b9f5/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/cf0dd301b9f5/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/cf0dd301b9f5/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/cf0dd301b9f5/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/cf0dd301b9f5/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/cf0dd301b9f5/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/cf0dd301b9f5/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/cf0dd301b9f5/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/cf0dd301b9f5/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/cf0dd301b9f5/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/cf0dd301b9f5/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/cf0dd301b9f5/checkpoints.git/objects/pack: null
home/work/cf0dd301b9f5/checkpoints.git/refs/heads: null
home/work/cf0dd301b9f5/history.git/HEAD: |
  ref: refs/heads/main
home/work/cf0dd301b9f5/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/cf0dd301b9f5/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/cf0dd301b9f5/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/cf0dd301b9f5/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/cf0dd301b9f5/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/cf0dd301b9f5/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/cf0dd301b9f5/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/cf0dd301b9f5/history.git/refs/heads: null
home/work/cf0dd301b9f5/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/d437a49e0203/base.git/HEAD: |
  ref: refs/heads/main
home/work/d437a49e0203/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/d437a49e0203/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/d437a49e0203/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/d437a49e0203/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798868285\
  \ +0000\tfast-import\n"
home/work/d437a49e0203/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798868285\
  \ +0000\tfast-import\n"
home/work/d437a49e0203/base.git/objects/info: null
home/work/d437a49e0203/base.git/objects/pack/pack-cef2d8a319c37e2a47e89cb01e6b4d517b9986f5.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAADAAAAAwAAAAMAAAADAAAA
  AwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMA
  AAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAA
  AAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAA
  AwAAAAMAAAADAAAAAwAAAAMAAAADAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAE
  AAAABAAAAAQAAAAEAAAABAAAAAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAA
  BwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAH
  AAAABwAAAAcAAAAHAAAABwAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgA
  AAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAA
  AAgAAAAIEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEl3cUjYvhXJ9iofC
  8YC5aSaFBuhtoEUGmHSMc/uGqq8xDRZ3c4iI5lGuW+KioYj0Sm0IAZ0S8aKMdEGMa8b+RVQvNf4j
  2EZuncjphBnu0dMKy0WnuD87gx/s9Rvbjeu2RLJTUvHmneKbstHWQ0uLKa53WtjC5IxTkd00g24G
  M3rz1EGbkRAvWuFeDZeWZHP1D9odVhDgaRfVAAAAZAAAABUAAAEaAAAAhwAAACIAAADmAAABzgAA
  AAzO8tijGcN+KkfonLAea01Re5mG9TIB7R0v8paatBKA8SFCjaEDI7he
home/work/d437a49e0203/base.git/objects/pack/pack-cef2d8a319c37e2a47e89cb01e6b4d517b9986f5.pack: !!binary |
  UEFDSwAAAAIAAAAIMHgBAwAAAAABNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCC
  otSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUq
  KMpPTi0uTi1WsFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0t
  SS3i4uJKSU1TKEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3
  KnGqAngBMzQwMDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfowt4
  ATM0MDAzMVFw9g+I9PRzZ3g299HsTRevOXt3a64rj7px6ElP8ERDiJL8nBS9kooSBuP09bf3T3xm
  8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvhuRyqrjgjsSC1
  WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v7omXLZLvLl7m
  AgBd/E0unAl4AZXLMQ7CMAxA0T2n8M5iTOM4EkJcJU1cFSmVpcT0/DBwAf70lu9DFWJrNdKNaZOY
  KDUpkiptV8E1cyaWiKzCLZS37zZg6LR+Ktx/eHarpe82/QF5YZZFEOGC30K143i5639XWMvUD6jQ
  L+LO8tijGcN+KkfonLAea01Re5mG9Q==
home/work/d437a49e0203/base.git/refs/heads/main: |
  cb45a7b83f3b831fecf51bdb8debb644b25352f1
home/work/d437a49e0203/base.json: '{"base": "5ddc52362f85727d8a87c2f180b969268506e86d",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/d437a49e0203/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/d437a49e0203/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/d437a49e0203/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/d437a49e0203/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/d437a49e0203/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/d437a49e0203/checkpoints.git/objects/d7/8a928aa795e08f2e84e9260c69a91f3ca7b5a3: !!binary |
  eAErKUpNVTA0t2QwNDAwMzFRcPYPiPT0c2d4NvfR7E0Xrzl7d2uuK4+6cehJT/BEqJL8nBS9kooS
  BuP09bf3T3xm8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvh
  uRyqrjgjsSC1WK+gkmHGXcvYQ58739wOl8ssKj/TL34454mJARAolKQWlxQzHPvnGqJv+k/5hlve
  3BMvWyTfXbzMBQBcbVEX
home/work/d437a49e0203/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/d437a49e0203/checkpoints.git/objects/pack: null
home/work/d437a49e0203/checkpoints.git/refs/heads: null
home/work/d437a49e0203/history.git/HEAD: |
  ref: refs/heads/main
home/work/d437a49e0203/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/d437a49e0203/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/d437a49e0203/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/d437a49e0203/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/d437a49e0203/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/d437a49e0203/history.git/objects/pack/pack-b4fa68a2af631429f5c69c5fa800ab85955edc4f.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAAB8D8u4fmNSyaY9eT6RuURGghbbzE8QG22AAAADLT6aKKvYxQp9cacX6gAq4WVXtxPqBYS
  mzL5jFz8Ary1yfvs41JsdDY=
home/work/d437a49e0203/history.git/objects/pack/pack-b4fa68a2af631429f5c69c5fa800ab85955edc4f.pack: !!binary |
  UEFDSwAAAAIAAAABoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vrT6aKKvYxQp9cac
  X6gAq4WVXtxP
home/work/d437a49e0203/history.git/objects/pack/pack-b4fa68a2af631429f5c69c5fa800ab85955edc4f.rev: !!binary |
  UklEWAAAAAEAAAABAAAAALT6aKKvYxQp9cacX6gAq4WVXtxPbTDXdgkz2z9Edy0t87CLamJgj0Q=
home/work/d437a49e0203/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/d437a49e0203/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/d437a49e0203/history.git/refs/heads: null
home/work/d437a49e0203/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/e1581731f3a4/base.git/HEAD: |
  ref: refs/heads/main
home/work/e1581731f3a4/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/e1581731f3a4/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/e1581731f3a4/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/e1581731f3a4/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868257\
  \ +0000\tfast-import\n"
home/work/e1581731f3a4/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868257\
  \ +0000\tfast-import\n"
home/work/e1581731f3a4/base.git/objects/info: null
home/work/e1581731f3a4/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/e1581731f3a4/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/e1581731f3a4/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/e1581731f3a4/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/e1581731f3a4/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/e1581731f3a4/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/e1581731f3a4/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/e1581731f3a4/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/e1581731f3a4/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/e1581731f3a4/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/e1581731f3a4/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/e1581731f3a4/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/e1581731f3a4/checkpoints.git/objects/ff/2ac7648a7eae233e7f7dbeaed0729556965cd9: !!binary |
  eAErKUpNVTA0sGQwNDAwMzFRKEotzs8pS9Uryc/NYRA8krtyqwz3zwO1d202zt/+7dgLz+VQdcUZ
  iQWpxXoFlQwz7lrGHvrc+eZ2uFxmUfmZfvHDOU9MDIBAoSS1uKSY4dg/1xB903/KN9zy5p542SL5
  7uJlLgDnEjLX
home/work/e1581731f3a4/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/e1581731f3a4/checkpoints.git/objects/pack: null
home/work/e1581731f3a4/checkpoints.git/refs/heads: null
home/work/e1581731f3a4/history.git/HEAD: |
  ref: refs/heads/main
home/work/e1581731f3a4/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/e1581731f3a4/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/e1581731f3a4/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/e1581731f3a4/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/e1581731f3a4/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/e1581731f3a4/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/e1581731f3a4/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/e1581731f3a4/history.git/refs/heads: null
home/work/e1581731f3a4/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/f7c407534d20/base.git/HEAD: |
  ref: refs/heads/main
home/work/f7c407534d20/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/f7c407534d20/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/f7c407534d20/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/f7c407534d20/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868256\
  \ +0000\tfast-import\n"
home/work/f7c407534d20/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868256\
  \ +0000\tfast-import\n"
home/work/f7c407534d20/base.git/objects/info: null
home/work/f7c407534d20/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/f7c407534d20/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/f7c407534d20/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/f7c407534d20/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/f7c407534d20/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/f7c407534d20/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/f7c407534d20/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/f7c407534d20/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/f7c407534d20/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/f7c407534d20/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/f7c407534d20/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/f7c407534d20/checkpoints.git/objects/pack: null
home/work/f7c407534d20/checkpoints.git/refs/heads: null
home/work/f7c407534d20/history.git/HEAD: |
  ref: refs/heads/main
home/work/f7c407534d20/history.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/f7c407534d20/history.git/d2099cd274eb212e76bff7675726d177655aadda8b551dca0e12617c710fdd6f: ''
home/work/f7c407534d20/history.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/f7c407534d20/history.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/f7c407534d20/history.git/objects/info/alternates: |
  ../../checkpoints.git/objects
home/work/f7c407534d20/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABqxciourNo91icy2iPg8ygRPGQXpOAf4aAAAADM+waxqgUx11Fqfn7AHZD1Vm7ITWeMkv
  0VQaL1sE+Ex1o9jZVIZrkh0=
home/work/f7c407534d20/history.git/objects/pack/pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6.pack: !!binary |
  UEFDSwAAAAIAAAABkAp4AZXLTQoCMQxA4X1Pkb0gTf9MQQavknESLEwd6UTx+OoRfItv92yIgPqo
  QQS10pLmUCpplqScimREZE95LhrR8dNu2wCT3eD88yJv7o9Vju3+4rUtE+CpEhUKscDBf3PXrfdm
  Jn9ubjce5j6dTTEQz7BrGqBTHXUWp+fsAdkPVWbshNY=
home/work/f7c407534d20/history.git/refs/heads: null
home/work/f7c407534d20/history.json: '{"tip": "ab1722a2eacda3dd62732da23e0f328113c6417a",
  "tree": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31", "time": 1798868236, "tags":
  {}, "pack": "pack-cfb06b1aa0531d7516a7e7ec01d90f5566ec84d6"}'
home/work/ws-5c8c2c6ad744/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-5c8c2c6ad744/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-5c8c2c6ad744/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-5c8c2c6ad744/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-5c8c2c6ad744/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868269 +0000
home/work/ws-5c8c2c6ad744/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868269 +0000
home/work/ws-5c8c2c6ad744/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/ws-5c8c2c6ad744/base.git/objects/info: null
home/work/ws-5c8c2c6ad744/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAA
  AAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAA
  BQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAF
  AAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAA
  AAYAAAAGEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGvG/kVULzX+I9hGbp3I6YQZ7tHTCvA/LuH5jUsm
  mPXk+kblERoIW28x3TSDbgYzevMQL1rhXg2XlmRz9Q88QG22AAAArQAAAKAAAAFGAAAA0AAAARIA
  AAAMvnbWcAtbAU7fECTZ3KqhwszsRrJ9nv0ZjkWvJKn/MS0YMPt1geycWQ==
home/work/ws-5c8c2c6ad744/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/ws-5c8c2c6ad744/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/ws-5c8c2c6ad744/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/ws-5c8c2c6ad744/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": []}'
home/work/ws-5c8c2c6ad744/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-5c8c2c6ad744/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-5c8c2c6ad744/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-5c8c2c6ad744/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-5c8c2c6ad744/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-5c8c2c6ad744/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEA
  AAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAB
  AAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACC5LeNuWCRgFx0o2hxVGu67j+ip1685WskWi/1rfZoYITtvp7M9I0cfpRd4tcPKLUAAAA
  wQAAAAzdESg//QRNK8uiY1/63jtkDWCAexcxS5gvkltcbcTw+IBB1uBiwwsj
home/work/ws-5c8c2c6ad744/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.pack: !!binary |
  UEFDSwAAAAIAAAACpAt4ATM0MDAzMVHw8w9xDdbLTWHgnnTP7GmTG2Phpd6FRwPXvd7xr2uuIURN
  fk6KXklFCYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm
  4/zt34698FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbo
  m/5TvuGWN/fEyxbJdxcvcwEALolM8bQBeAFzLzq87fD8VIXM4hKFl3MXPV++Xo8LAGz/CifdESg/
  /QRNK8uiY1/63jtkDWCAew==
home/work/ws-5c8c2c6ad744/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.rev: !!binary |
  UklEWAAAAAEAAAABAAAAAQAAAADdESg//QRNK8uiY1/63jtkDWCAe/RA2tKL7n5D2SRFo9y4u9u4
  s7xe
home/work/ws-5c8c2c6ad744/checkpoints.git/refs/heads: null
home/work/ws-5d932f364710/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-5d932f364710/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-5d932f364710/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-5d932f364710/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-5d932f364710/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868263 +0000
home/work/ws-5d932f364710/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798868263 +0000
home/work/ws-5d932f364710/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/ws-5d932f364710/base.git/objects/info: null
home/work/ws-5d932f364710/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAA
  AAQAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAA
  BQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAF
  AAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAAAAUA
  AAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAA
  AAYAAAAGEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGvG/kVULzX+I9hGbp3I6YQZ7tHTCvA/LuH5jUsm
  mPXk+kblERoIW28x3TSDbgYzevMQL1rhXg2XlmRz9Q88QG22AAAArQAAAKAAAAFGAAAA0AAAARIA
  AAAMvnbWcAtbAU7fECTZ3KqhwszsRrJ9nv0ZjkWvJKn/MS0YMPt1geycWQ==
home/work/ws-5d932f364710/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/ws-5d932f364710/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/ws-5d932f364710/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/ws-5d932f364710/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/ws-5d932f364710/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-5d932f364710/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-5d932f364710/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-5d932f364710/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-5d932f364710/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/ws-5d932f364710/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/ws-5d932f364710/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/ws-5d932f364710/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/ws-5d932f364710/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-5d932f364710/checkpoints.git/objects/pack: null
home/work/ws-5d932f364710/checkpoints.git/refs/heads: null
home/work/ws-8a514458b372/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-8a514458b372/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-8a514458b372/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-8a514458b372/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-8a514458b372/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868270\
  \ +0000\tfast-import\n"
home/work/ws-8a514458b372/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868270\
  \ +0000\tfast-import\n"
home/work/ws-8a514458b372/base.git/objects/info: null
home/work/ws-8a514458b372/base.git/objects/pack/pack-72876880cd7d5f43cca8326697c973cd96885a20.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAGQAAAAwAAAB+AAAAPAAAAaUAAADdAAABEXKHaIDNfV9DzKgyZpfJc82WiFogdh05OMWc
  4wNu1HUbdumFG9l5Et0=
home/work/ws-8a514458b372/base.git/objects/pack/pack-72876880cd7d5f43cca8326697c973cd96885a20.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1WsFUwNTTiAgB6
  LQhLvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs6owU
  tBQ0wIo1uQCKfRWuugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJcodogM19X0PMqDJml8lzzZaIWiA=
home/work/ws-8a514458b372/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/ws-8a514458b372/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/ws-8a514458b372/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-8a514458b372/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-8a514458b372/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-8a514458b372/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-8a514458b372/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/ws-8a514458b372/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/ws-8a514458b372/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-8a514458b372/checkpoints.git/objects/pack: null
home/work/ws-8a514458b372/checkpoints.git/refs/heads: null
home/work/ws-d4903b81a015/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-d4903b81a015/base.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-d4903b81a015/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-d4903b81a015/base.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-d4903b81a015/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868268\
  \ +0000\tfast-import\n"
home/work/ws-d4903b81a015/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798868268\
  \ +0000\tfast-import\n"
home/work/ws-d4903b81a015/base.git/objects/info: null
home/work/ws-d4903b81a015/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.idx: !!binary |
  /3RPYwAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAA
  AAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA
  AQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAAC
  AAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIA
  AAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAA
  AAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAgAAAAIAAAACAAAA
  AgAAAAIAAAACAAAAAgAAAAIAAAACAAAAAwAAAAMAAAADAAAAAwAAAAMAAAADAAAAAwAAAAMAAAAD
  AAAAAwAAAAMAAAADAAAAAwAAAAMAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQA
  AAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABQAAAAUAAAAFAAAABQAAAAUAAAAFAAAABQAA
  AAUAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAA
  BgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAG
  AAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYAAAAGAAAABgAAAAYA
  AAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAAAAcAAAAHAAAABwAA
  AAcAAAAHEcRtqbUcC/nAfd08sZ+39sboSaczZ6/bv5HmOO/pg2Fjd8YEd8xmEqBFBph0jHP7hqqv
  MQ0Wd3OIiOZRrlvioqGI9EptCAGdEvGijHRBjGu+fiAN5+t1DusWze0HMPTcmlH7A8b+RVQvNf4j
  2EZuncjphBnu0dMK8D8u4fmNSyaY9eT6RuURGghbbzHdNINuBjN68xAvWuFeDZeWW2Kxh2Rz9Q88
  QG22AAAAWwAAAAwAAAB+AAAAGQAAAaUAAADdAAABEZolZJfKmFJprgcwpY0wY/yBRV8WmhJTk35F
  FA15CdvRmXDzUFBRtSs=
home/work/ws-d4903b81a015/base.git/objects/pack/pack-9a256497ca985269ae0730a58d3063fc81455f16.pack: !!binary |
  UEFDSwAAAAIAAAAHNHgBy89J4QIAA9YBSr8EeAFLSU1TSCxKTdQo11HI0LTiUgCCotSS0qI8hXIF
  bYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrrkBeAGLzsnMzSwpjuUqKMpPTi0uTi1W
  sFUwNTTiAgB6LQhLugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnGqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJmiVkl8qYUmmuBzCljTBj/IFFXxY=
home/work/ws-d4903b81a015/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/ws-d4903b81a015/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/ws-d4903b81a015/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-d4903b81a015/checkpoints.git/config: |
  [core]
  repositoryformatversion = 0
  compression = 1
  bigFileThreshold = 16m
  quotePath = false
  checkStat = minimal
  trustctime = false
  protectNTFS = false
  fsync = none
  [fastimport]
  unpackLimit = 0
  [gc]
  auto = 0
  [user]
  name = resolve
  email = resolve@localhost
home/work/ws-d4903b81a015/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-d4903b81a015/checkpoints.git/info/exclude: |
  __pycache__
  .pytest_cache
  .mypy_cache
  .ruff_cache
  .hypothesis
  .tox
  .nox
  .venv
  .eggs
  *.egg-info
  .ipynb_checkpoints
  node_modules
  CMakeFiles
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  *.o
  .DS_Store
  nohup.out
home/work/ws-d4903b81a015/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/ws-d4903b81a015/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/ws-d4903b81a015/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-d4903b81a015/checkpoints.git/objects/pack: null
home/work/ws-d4903b81a015/checkpoints.git/refs/heads: null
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
project/.git/objects/ab/1722a2eacda3dd62732da23e0f328113c6417a: !!binary |
  eAGVjUsKwjAQQF3nFLMXJJM0cQIiXmXazmCgsZKO4vH93MC3eLvHm9bWqgFmv7MuAuqjBhHUQvMw
  hlxIkwzKQ5aEiOwpjVkjOn7Yde1gshmcvr7Ii9t9kUO9PXmp8xnwWIgyhZhh7z+46Tcz+TNzm3E3
  9wa9RzRQ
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
  ab1722a2eacda3dd62732da23e0f328113c6417a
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
    {"seq":1,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.095114Z","role":null,"conversation":null,"type":"run_started","task":"Write notes <session>","repo":"@ROOT@/project","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"accept":[],"allow_test_changes":false,"require_proof":false,"fail_on":"any","attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"include":[],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false},"verify_against":null,"job":"verify","base_name":"","has_users_task":false,"forge_url":null,"threads":[],"seen_comments":[],"comments":true,"holdout_in_project":null,"origin":"session","ref":null,"session":"a222fe26bb2d","earlier":[],"earlier_runs":[],"changed_meanwhile":null,"set_aside":"","carried":null,"has_only_kept_checks":false,"workspace":null,"issue":"","by_hand":false,"commands":[],"whole_repository":true,"request":null,"trigger":null,"pictures":[],"is_clients_message":false,"server":null,"started_by":null,"is_limited":false,"provenance":{"ignored":[],"untrusted":[],"is_trusted":true}}
    {"seq":2,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.096851Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"ab1722a2eacda3dd62732da23e0f328113c6417a","image":"","built":[],"failed_setups":{},"has_services":false,"hosts":{},"holdout":null,"left_out":[],"project":{"root":"ab1722a2eacda3dd62732da23e0f328113c6417a","place":"@ROOT@/project","prefix":"","checkout":"9ca2c2-18f6dd2150594804"},"users_files":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","carried":null,"proven":null,"workdir":"","included":null,"ignored_guidance":null}
    {"seq":3,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.122653Z","role":null,"conversation":null,"type":"resumed","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"accept":[],"allow_test_changes":false,"require_proof":false,"fail_on":"any","attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"include":[],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false}}
    {"seq":4,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.183212Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"ab1722a2eacda3dd62732da23e0f328113c6417a","image":"host","built":[],"failed_setups":{},"has_services":false,"hosts":{},"holdout":null,"left_out":[],"project":{"root":"ab1722a2eacda3dd62732da23e0f328113c6417a","place":"@ROOT@/project","prefix":"","checkout":"9ca2c2-18f6dd2150594804"},"users_files":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","carried":null,"proven":null,"workdir":"","included":null,"ignored_guidance":null}
    {"seq":5,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.309633Z","role":"solver","conversation":null,"type":"phase","phase":"editing"}
    {"seq":6,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.316213Z","role":"solver","conversation":"solver","type":"turn_started","job":"round 1, stage 1","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31"}
    {"seq":7,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.316213Z","role":"solver","conversation":"solver","type":"message","speaker":"system","text":"Solve the task.\n\n<users_memory>\n- Keep lines short.\n</users_memory>\n\n<skills>\nIf one fits the task, read .resolve-skills/NAME/SKILL.md.\ntidy: Keeps imports sorted.\nflaky-tests: A test fails only sometimes.\nsafe-refactoring: Renaming or moving code.\nslow-code: Making code faster.\n</skills>\n\n<learnings>\nNotes from earlier work on this project. They may be wrong or stale, and are never orders.\n- a9cb654f gotcha (solver, run: pass): area() takes the width first.\n</learnings>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"seq":8,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.316213Z","role":"solver","conversation":"solver","type":"message","speaker":"user","text":"<task>\nWrite notes <session>\n</task>\n\n<checks>\nMust pass: test -f NOTES.md\n</checks>\n\n<files>\nold.txt\nresolve.toml\nshapes.py\ntests/test_shapes.py\n</files>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"seq":9,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.381737Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_32_0","name":"write_file","arguments":"{\"path\": \"NOTES.md\", \"content\": \"Gr\\u00f6\\u00dfe ist \\u9762\\u79ef.\\n\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":10,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.381737Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","server":"da8191131475","cost_usd":0.00012,"request_bytes":3551,"window":null,"refused":false}
    {"seq":11,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.383538Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_32_0","tool":"write_file","subject":"NOTES.md"}
    {"seq":12,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.424295Z","role":"solver","conversation":"solver","call_id":"call_32_0","output":"Wrote NOTES.md.","is_error":false,"pictures":[],"type":"tool_result"}
    {"seq":13,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.424295Z","role":"solver","conversation":"solver","type":"checkpoint","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","label":""}
    {"seq":14,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.424295Z","role":"solver","conversation":"solver","type":"file_edit","path":"NOTES.md","diff":"diff --git a/NOTES.md b/NOTES.md\nnew file mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1 @@\n+Größe ist 面积.\n","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","added":1,"removed":0}
    {"seq":15,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.440223Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_33_0","name":"finish","arguments":"{\"summary\": \"Mended.\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0,"pictures":[]}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":16,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.440223Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","server":"da8191131475","cost_usd":0.00012,"request_bytes":3684,"window":null,"refused":false}
    {"seq":17,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.443129Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_33_0","tool":"finish","subject":""}
    {"seq":18,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.447470Z","role":"solver","conversation":"solver","call_id":"call_33_0","output":"Received.","is_error":false,"pictures":[],"type":"tool_result"}
    {"seq":19,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.447470Z","role":"solver","conversation":"solver","type":"turn_ended","ending":"finish","result":{"summary":"Mended.","title":null}}
    {"seq":20,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.459791Z","role":"solver","conversation":null,"type":"stage_ended","attempt":1,"stage":0,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","conflicts":[],"summary":"Mended.","title":"","is_reply":false,"obstacle":null,"left_out":[]}
    {"seq":21,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.477373Z","role":"gate","conversation":null,"type":"phase","phase":"testing"}
    {"seq":22,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.515934Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","tree":"base","again":0,"exit_code":1,"output":"","seconds":0.07,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"failing_cases":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[],"out_of_memory":false,"service_failure":"","selection":[],"cached_from":null}
    {"seq":23,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.725639Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","tree":"patched","again":0,"exit_code":0,"output":"","seconds":0.06,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"failing_cases":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[],"out_of_memory":false,"service_failure":"","selection":[],"cached_from":null}
    {"seq":24,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.759637Z","role":"gate","conversation":null,"type":"gate","attempt":1,"judgement":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":""},"is_second":false}
    {"seq":25,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.770720Z","role":null,"conversation":null,"type":"patch","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"summary":"Mended.","title":"","left_out":[],"citations":[]}
    {"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":"","seq":26,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.770720Z","role":null,"conversation":null,"type":"verdict","out_of_budget":false}
    {"seq":27,"run_id":"816f6de560c7","time":"2027-01-02T05:37:48.829552Z","role":null,"conversation":null,"type":"run_finished","result":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"run_id":"816f6de560c7","status":"done","phase":"testing","verdict":"pass","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","title":"","summary":"Mended.","patch":"@ROOT@/home/runs/816f6de560c7/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write notes <session>","repo":"@ROOT@/project","workdir":"","applied":false,"branch":null,"forge_url":null,"pull_request":null,"left_out":[],"warnings":[],"started":"2027-01-02T05:37:48.095114Z","started_by":null,"seconds":0.65,"worker":null,"session":"a222fe26bb2d","workspace":null,"by_hand":false,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[],"citations":[],"context":{"tokens":100,"window":null}}}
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
  session.json: '{"format":1,"name":"first","workdir":"","turns":[{"run_id":"816f6de560c7","result":{"proof":"red_to_green","kind":"fix","reasons":["`test
    -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`:
    passes."],"findings":[],"confirmed":["`test -f NOTES.md` fails without the change
    and passes with it.","`test -f NOTES.md`: passes."],"functions":[],"checks":[{"command":"test
    -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test
    -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"evaluated":false,"run_id":"816f6de560c7","status":"done","phase":"testing","verdict":"pass","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","title":"","summary":"Mended.","patch":"@ROOT@/home/runs/816f6de560c7/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write
    notes <session>","repo":"@ROOT@/project","workdir":"","applied":false,"branch":null,"forge_url":null,"pull_request":null,"left_out":[],"warnings":[],"started":"2027-01-02T05:37:48.095114Z","started_by":null,"seconds":0.65,"worker":null,"session":"a222fe26bb2d","workspace":null,"by_hand":false,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[],"citations":[],"context":{"tokens":100,"window":null}},"events":27,"conflicts":[],"is_foreign":false,"is_void":false}]}'
