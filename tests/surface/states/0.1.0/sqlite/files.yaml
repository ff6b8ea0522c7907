evaluation/hidden/check.sh: grep -q 'w [*] h' shapes.py
evaluation/results/one-agent/patches/cd49d25531c8.patch: "diff --git a/shapes.py b/shapes.py\n\
  index ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n\
  \ def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w,\
  \ h):\n"
evaluation/results/one-agent/predictions.jsonl: |
  {"instance_id": "area", "model_name_or_path": "resolve-one-agent/openai/scripted", "model_patch": "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"}
evaluation/results/results.jsonl: |
  {"task":"area","configuration":"one-agent","fingerprint":"3c026504c394686f","status":"ungraded","reason":"","run_id":"cd49d25531c8","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":3.32}
  {"task":"area","configuration":"one-agent","fingerprint":"3c026504c394686f","status":"solved","reason":"","run_id":"cd49d25531c8","verdict":"pass","proof":"red_to_green","usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"seconds":3.32}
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
        "seconds": 3.32,
        "median_seconds": 3.32
      }
    ],
    "comparison": null,
    "trials": [
      {
        "task": "area",
        "configuration": "one-agent",
        "fingerprint": "3c026504c394686f",
        "status": "solved",
        "reason": "",
        "run_id": "cd49d25531c8",
        "verdict": "pass",
        "proof": "red_to_green",
        "usage": {
          "model_calls": 2,
          "input_tokens": 200,
          "cached_tokens": 80,
          "output_tokens": 20,
          "cost_usd": 0.00024
        },
        "seconds": 3.32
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
    "allow_test_changes": false,
    "require_proof": false,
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
    "sandbox": "docker",
    "image": null,
    "dockerfile": null,
    "setup": null,
    "setup_timeout": 1800,
    "install_changes": false
  }
evaluation/shapes/shapes.py: |
  def area(w, h):
      return w + h


  def perimeter(w, h):
      return 2 * (w + h)
evaluation/tasks.jsonl: '{"id": "area", "repo": "shapes", "statement": "Mend area()
  <mend>", "hidden_tests": "hidden", "test_command": "sh check.sh", "checks": ["grep
  -q ''w [*] h'' shapes.py"]}'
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
home/roles/solver/prompt.md: |
  Solve the task.
home/runs/03882bb08974/owner.lock: ''
home/runs/11f18f58051d/changes.patch: "diff --git a/NOTES.md b/NOTES.md\nnew file\
  \ mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1\
  \ @@\n+Größe ist 面积.\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/11f18f58051d/owner.lock: ''
home/runs/175ddde9acf9/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/175ddde9acf9/owner.lock: ''
home/runs/320b076f4065/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/320b076f4065/owner.lock: ''
home/runs/320b076f4065/sender/owner.lock: ''
home/runs/5a2e6d66eecf/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/5a2e6d66eecf/owner.lock: ''
home/runs/87000907de7e/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/87000907de7e/owner.lock: ''
home/runs/8eed5af2cf8b/owner.lock: ''
home/runs/a438d7707a44/owner.lock: ''
home/runs/c5bc0c2ed3e1/changes.patch: "diff --git a/old.txt b/old.txt\ndeleted file\
  \ mode 100644\nindex 3367afd..0000000\n--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0\
  \ @@\n-old\ndiff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395 100644\n\
  --- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n-    return\
  \ w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/c5bc0c2ed3e1/owner.lock: ''
home/runs/c65c33a9007d/changes.patch: |
  diff --git a/NOTES.md b/NOTES.md
  new file mode 100644
  index 0000000..0b92de3
  --- /dev/null
  +++ b/NOTES.md
  @@ -0,0 +1 @@
  +Größe ist 面积.
home/runs/c65c33a9007d/owner.lock: ''
home/runs/c65c33a9007d/sender/owner.lock: ''
home/runs/cd49d25531c8/changes.patch: "diff --git a/shapes.py b/shapes.py\nindex ae5be2a..98dd395\
  \ 100644\n--- a/shapes.py\n+++ b/shapes.py\n@@ -1,5 +1,5 @@\n def area(w, h):\n\
  -    return w + h\n+    return w * h\n \n \n def perimeter(w, h):\n"
home/runs/cd49d25531c8/owner.lock: ''
home/runs/chat-83320464/owner.lock: ''
home/runs/de06141c87e5/owner.lock: ''
home/runs/e4fca08a8833/applied.json: '{"@ROOT@/project": ["diff --git a/COPYING b/COPYING\nnew
  file mode 100644\nindex 0000000..e69de29\n"]}'
home/runs/e4fca08a8833/changes.patch: |
  diff --git a/COPYING b/COPYING
  new file mode 100644
  index 0000000..e69de29
home/runs/e4fca08a8833/owner.lock: ''
home/runs/schedule-6a98dbd1e142/owner.lock: ''
home/runs/schedule-94d246842396/owner.lock: ''
home/runs/ws-0776dcddfb35/owner.lock: ''
home/runs/ws-23bebc9eea6a/owner.lock: ''
home/runs/ws-37c5cbd98013/owner.lock: ''
home/runs/ws-89740dce102f/owner.lock: ''
home/runs/ws-aee644fe23cb/owner.lock: ''
home/runs/ws-fe150179b384/owner.lock: ''
home/runs/ws-names/owner.lock: ''
home/skills/tidy/SKILL.md: |
  ---
  name: tidy
  description: Keeps imports sorted.
  ---
  Sort them.
home/trusted/@PROJECT_SHA256@.json: '{"folder": "@ROOT@/project", "digest": "6a5e86be897af383364b54845605667aa4b48c796fd19ec770027a610b023cdd"}'
home/work/03882bb08974/base.git/HEAD: |
  ref: refs/heads/main
home/work/03882bb08974/base.git/config: |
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
home/work/03882bb08974/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/03882bb08974/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/03882bb08974/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220935\
  \ +0000\tfast-import\n"
home/work/03882bb08974/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220935\
  \ +0000\tfast-import\n"
home/work/03882bb08974/base.git/objects/info: null
home/work/03882bb08974/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/03882bb08974/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/03882bb08974/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/03882bb08974/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/03882bb08974/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/03882bb08974/checkpoints.git/config: |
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
home/work/03882bb08974/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/03882bb08974/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/03882bb08974/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/03882bb08974/checkpoints.git/objects/pack: null
home/work/03882bb08974/checkpoints.git/refs/heads: null
home/work/11f18f58051d/base.git/HEAD: |
  ref: refs/heads/main
home/work/11f18f58051d/base.git/config: |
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
home/work/11f18f58051d/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/11f18f58051d/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/11f18f58051d/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220929\
  \ +0000\tfast-import\n"
home/work/11f18f58051d/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220929\
  \ +0000\tfast-import\n"
home/work/11f18f58051d/base.git/objects/info: null
home/work/11f18f58051d/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/11f18f58051d/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/11f18f58051d/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/11f18f58051d/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/11f18f58051d/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/11f18f58051d/checkpoints.git/config: |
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
home/work/11f18f58051d/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/11f18f58051d/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/11f18f58051d/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/11f18f58051d/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/11f18f58051d/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/11f18f58051d/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/11f18f58051d/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/11f18f58051d/checkpoints.git/objects/pack: null
home/work/11f18f58051d/checkpoints.git/refs/heads: null
home/work/175ddde9acf9/base.git/HEAD: |
  ref: refs/heads/main
home/work/175ddde9acf9/base.git/config: |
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
home/work/175ddde9acf9/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/175ddde9acf9/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/175ddde9acf9/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220950\
  \ +0000\tfast-import\n"
home/work/175ddde9acf9/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220950\
  \ +0000\tfast-import\n"
home/work/175ddde9acf9/base.git/objects/info: null
home/work/175ddde9acf9/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/175ddde9acf9/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/175ddde9acf9/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/175ddde9acf9/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/175ddde9acf9/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/175ddde9acf9/checkpoints.git/config: |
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
home/work/175ddde9acf9/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/175ddde9acf9/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/175ddde9acf9/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/175ddde9acf9/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/175ddde9acf9/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/175ddde9acf9/checkpoints.git/objects/f9/eacbb168e81039fd2297abaa97767443569445: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMkw465l7KHPnW9uh8tlFpWf6Rc/nPPExAAIFEpSi0uKGY79cw3RN/2nfMMt
  b+6Jly2S7y5e5gIAKbxQ0g==
home/work/175ddde9acf9/checkpoints.git/objects/ff/2ac7648a7eae233e7f7dbeaed0729556965cd9: !!binary |
  eAErKUpNVTA0sGQwNDAwMzFRKEotzs8pS9Uryc/NYRA8krtyqwz3zwO1d202zt/+7dgLz+VQdcUZ
  iQWpxXoFlQwz7lrGHvrc+eZ2uFxmUfmZfvHDOU9MDIBAoSS1uKSY4dg/1xB903/KN9zy5p542SL5
  7uJlLgDnEjLX
home/work/175ddde9acf9/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/175ddde9acf9/checkpoints.git/objects/pack: null
home/work/175ddde9acf9/checkpoints.git/refs/heads: null
home/work/320b076f4065/base.git/HEAD: |
  ref: refs/heads/main
home/work/320b076f4065/base.git/config: |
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
home/work/320b076f4065/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/320b076f4065/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/320b076f4065/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220957 +0000
home/work/320b076f4065/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220957 +0000
home/work/320b076f4065/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/320b076f4065/base.git/objects/info: null
home/work/320b076f4065/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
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
home/work/320b076f4065/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/320b076f4065/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/320b076f4065/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/320b076f4065/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/320b076f4065/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/320b076f4065/checkpoints.git/config: |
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
home/work/320b076f4065/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/320b076f4065/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/320b076f4065/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/320b076f4065/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/320b076f4065/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/320b076f4065/checkpoints.git/objects/pack: null
home/work/320b076f4065/checkpoints.git/refs/heads: null
home/work/5a2e6d66eecf/base.git/HEAD: |
  ref: refs/heads/main
home/work/5a2e6d66eecf/base.git/config: |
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
home/work/5a2e6d66eecf/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/5a2e6d66eecf/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/5a2e6d66eecf/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220947\
  \ +0000\tfast-import\n"
home/work/5a2e6d66eecf/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220947\
  \ +0000\tfast-import\n"
home/work/5a2e6d66eecf/base.git/objects/info: null
home/work/5a2e6d66eecf/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/5a2e6d66eecf/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/5a2e6d66eecf/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/5a2e6d66eecf/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/5a2e6d66eecf/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/5a2e6d66eecf/checkpoints.git/config: |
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
home/work/5a2e6d66eecf/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/5a2e6d66eecf/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/5a2e6d66eecf/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/5a2e6d66eecf/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/5a2e6d66eecf/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/5a2e6d66eecf/checkpoints.git/objects/pack: null
home/work/5a2e6d66eecf/checkpoints.git/refs/heads: null
home/work/87000907de7e/base.git/HEAD: |
  ref: refs/heads/main
home/work/87000907de7e/base.git/config: |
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
home/work/87000907de7e/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/87000907de7e/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/87000907de7e/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798220975\
  \ +0000\tfast-import\n"
home/work/87000907de7e/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798220975\
  \ +0000\tfast-import\n"
home/work/87000907de7e/base.git/objects/info: null
home/work/87000907de7e/base.git/objects/pack/pack-a6fe4a57a21d0adf1bd02e34d5944fed2f483fc9.idx: !!binary |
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
  M3rz1EGbkRAvWuFeDZeWZHP1D9odVhDgaRfVAAAAwwAAAHQAAAEaAAAAFQAAAIEAAADmAAABzgAA
  AAym/kpXoh0K3xvQLjTVlE/tL0g/yetxl8kr+B15UlklByDCGfeCtrC3
home/work/87000907de7e/base.git/objects/pack/pack-a6fe4a57a21d0adf1bd02e34d5944fed2f483fc9.pack: !!binary |
  UEFDSwAAAAIAAAAIMHgBAwAAAAABugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0t
  SS3i4uJKSU1TKEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3
  KnE0eAHLz0nhAgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC
  1KLM3NSS1CIs6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHot
  CEuqAngBMzQwMDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfowt4
  ATM0MDAzMVFw9g+I9PRzZ3g299HsTRevOXt3a64rj7px6ElP8ERDiJL8nBS9kooSBuP09bf3T3xm
  8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvhuRyqrjgjsSC1
  WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v7omXLZLvLl7m
  AgBd/E0unAl4AZXLMQ7CMAxA0T2n8M5iTOM4EkJcJU1cFSmVpcT0/DBwAf70lu9DFWJrNdKNaZOY
  KDUpkiptV8E1cyaWiKzCLZS37zZg6LR+Ktx/eHarpe82/QF5YZZFEOGC30K143i5639XWMvUD6jQ
  L+Km/kpXoh0K3xvQLjTVlE/tL0g/yQ==
home/work/87000907de7e/base.git/refs/heads/main: |
  cb45a7b83f3b831fecf51bdb8debb644b25352f1
home/work/87000907de7e/base.json: '{"base": "5ddc52362f85727d8a87c2f180b969268506e86d",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/87000907de7e/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/87000907de7e/checkpoints.git/config: |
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
home/work/87000907de7e/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/87000907de7e/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/87000907de7e/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/87000907de7e/checkpoints.git/objects/d7/8a928aa795e08f2e84e9260c69a91f3ca7b5a3: !!binary |
  eAErKUpNVTA0t2QwNDAwMzFRcPYPiPT0c2d4NvfR7E0Xrzl7d2uuK4+6cehJT/BEqJL8nBS9kooS
  BuP09bf3T3xm8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvh
  uRyqrjgjsSC1WK+gkmHGXcvYQ58739wOl8ssKj/TL34454mJARAolKQWlxQzHPvnGqJv+k/5hlve
  3BMvWyTfXbzMBQBcbVEX
home/work/87000907de7e/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/87000907de7e/checkpoints.git/objects/pack: null
home/work/87000907de7e/checkpoints.git/refs/heads: null
home/work/8eed5af2cf8b/base.git/HEAD: |
  ref: refs/heads/main
home/work/8eed5af2cf8b/base.git/config: |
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
home/work/8eed5af2cf8b/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/8eed5af2cf8b/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/8eed5af2cf8b/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798220980\
  \ +0000\tfast-import\n"
home/work/8eed5af2cf8b/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ cb45a7b83f3b831fecf51bdb8debb644b25352f1 resolve <resolve@localhost> 1798220980\
  \ +0000\tfast-import\n"
home/work/8eed5af2cf8b/base.git/objects/info: null
home/work/8eed5af2cf8b/base.git/objects/pack/pack-a6fe4a57a21d0adf1bd02e34d5944fed2f483fc9.idx: !!binary |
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
  M3rz1EGbkRAvWuFeDZeWZHP1D9odVhDgaRfVAAAAwwAAAHQAAAEaAAAAFQAAAIEAAADmAAABzgAA
  AAym/kpXoh0K3xvQLjTVlE/tL0g/yetxl8kr+B15UlklByDCGfeCtrC3
home/work/8eed5af2cf8b/base.git/objects/pack/pack-a6fe4a57a21d0adf1bd02e34d5944fed2f483fc9.pack: !!binary |
  UEFDSwAAAAIAAAAIMHgBAwAAAAABugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0t
  SS3i4uJKSU1TKEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3
  KnE0eAHLz0nhAgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC
  1KLM3NSS1CIs6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHot
  CEuqAngBMzQwMDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfowt4
  ATM0MDAzMVFw9g+I9PRzZ3g299HsTRevOXt3a64rj7px6ElP8ERDiJL8nBS9kooSBuP09bf3T3xm
  8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvhuRyqrjgjsSC1
  WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v7omXLZLvLl7m
  AgBd/E0unAl4AZXLMQ7CMAxA0T2n8M5iTOM4EkJcJU1cFSmVpcT0/DBwAf70lu9DFWJrNdKNaZOY
  KDUpkiptV8E1cyaWiKzCLZS37zZg6LR+Ktx/eHarpe82/QF5YZZFEOGC30K143i5639XWMvUD6jQ
  L+Km/kpXoh0K3xvQLjTVlE/tL0g/yQ==
home/work/8eed5af2cf8b/base.git/refs/heads/main: |
  cb45a7b83f3b831fecf51bdb8debb644b25352f1
home/work/8eed5af2cf8b/base.json: '{"base": "5ddc52362f85727d8a87c2f180b969268506e86d",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/8eed5af2cf8b/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/8eed5af2cf8b/checkpoints.git/config: |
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
home/work/8eed5af2cf8b/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/8eed5af2cf8b/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/8eed5af2cf8b/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/8eed5af2cf8b/checkpoints.git/objects/pack: null
home/work/8eed5af2cf8b/checkpoints.git/refs/heads: null
home/work/c5bc0c2ed3e1/base.git/HEAD: |
  ref: refs/heads/main
home/work/c5bc0c2ed3e1/base.git/config: |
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
home/work/c5bc0c2ed3e1/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c5bc0c2ed3e1/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/c5bc0c2ed3e1/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220944\
  \ +0000\tfast-import\n"
home/work/c5bc0c2ed3e1/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220944\
  \ +0000\tfast-import\n"
home/work/c5bc0c2ed3e1/base.git/objects/info: null
home/work/c5bc0c2ed3e1/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/c5bc0c2ed3e1/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/c5bc0c2ed3e1/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/c5bc0c2ed3e1/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/c5bc0c2ed3e1/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/c5bc0c2ed3e1/checkpoints.git/config: |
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
home/work/c5bc0c2ed3e1/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c5bc0c2ed3e1/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/c5bc0c2ed3e1/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/c5bc0c2ed3e1/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/c5bc0c2ed3e1/checkpoints.git/objects/ff/2ac7648a7eae233e7f7dbeaed0729556965cd9: !!binary |
  eAErKUpNVTA0sGQwNDAwMzFRKEotzs8pS9Uryc/NYRA8krtyqwz3zwO1d202zt/+7dgLz+VQdcUZ
  iQWpxXoFlQwz7lrGHvrc+eZ2uFxmUfmZfvHDOU9MDIBAoSS1uKSY4dg/1xB903/KN9zy5p542SL5
  7uJlLgDnEjLX
home/work/c5bc0c2ed3e1/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/c5bc0c2ed3e1/checkpoints.git/objects/pack: null
home/work/c5bc0c2ed3e1/checkpoints.git/refs/heads: null
home/work/c65c33a9007d/base.git/HEAD: |
  ref: refs/heads/main
home/work/c65c33a9007d/base.git/config: |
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
home/work/c65c33a9007d/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c65c33a9007d/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/c65c33a9007d/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220960 +0000
home/work/c65c33a9007d/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220960 +0000
home/work/c65c33a9007d/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/c65c33a9007d/base.git/objects/info: null
home/work/c65c33a9007d/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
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
home/work/c65c33a9007d/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/c65c33a9007d/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/c65c33a9007d/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/c65c33a9007d/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/c65c33a9007d/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/c65c33a9007d/checkpoints.git/config: |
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
home/work/c65c33a9007d/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/c65c33a9007d/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/c65c33a9007d/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/c65c33a9007d/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/c65c33a9007d/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/c65c33a9007d/checkpoints.git/objects/pack: null
home/work/c65c33a9007d/checkpoints.git/refs/heads: null
home/work/cd49d25531c8/base.git/HEAD: |
  ref: refs/heads/main
home/work/cd49d25531c8/base.git/config: |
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
home/work/cd49d25531c8/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/cd49d25531c8/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/cd49d25531c8/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ fe71bffc1da3e2b4494e403998e54d23079ed212 resolve <resolve@localhost> 1798220938\
  \ +0000\tfast-import\n"
home/work/cd49d25531c8/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ fe71bffc1da3e2b4494e403998e54d23079ed212 resolve <resolve@localhost> 1798220938\
  \ +0000\tfast-import\n"
home/work/cd49d25531c8/base.git/objects/info: null
home/work/cd49d25531c8/base.git/objects/pack/pack-f9abecac1e3f073741f9ac6cd7a035335a4fb820.idx: !!binary |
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
home/work/cd49d25531c8/base.git/objects/pack/pack-f9abecac1e3f073741f9ac6cd7a035335a4fb820.pack: !!binary |
  UEFDSwAAAAIAAAADvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM
  3NSS1CIs6owUtBQ0wIo1uQCKfRWupQJ4ATM0MDAzMVEozkgsSC3WK6hkWBf9aNHCji9euRyMc4U+
  LuopcezJBgD5pA7PnAl4AZXLMQ7CMAxA0T2n8M7iBGNSCaFexUlcFSmVpcT0/DBwAf70lu9DFXhr
  qLW2xCKsBeON8v2KGVuOFFNJTGVBkiBv323A0Gn9VHj8sHar0neb/oSFmDNlRLjgt1DtOF7u+t8V
  ikz9AOEFMD35q+ysHj8HN0H5rGzXoDUzWk+4IA==
home/work/cd49d25531c8/base.git/refs/heads/main: |
  fe71bffc1da3e2b4494e403998e54d23079ed212
home/work/cd49d25531c8/base.json: '{"base": "6fd0eccd26aa6eb0154873080d81412b264b904a",
  "prefix": "", "ignore": []}'
home/work/cd49d25531c8/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/cd49d25531c8/checkpoints.git/config: |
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
home/work/cd49d25531c8/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/cd49d25531c8/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/cd49d25531c8/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/cd49d25531c8/checkpoints.git/objects/c1/edcb2119a5a097ed9497c47af8b24260b91afa: !!binary |
  eAErKUpNVTA2ZzA0MDAzMVEozkgsSC3WK6hkmHHXMvbQ5843t8PlMovKz/SLH855AgBjwBKB
home/work/cd49d25531c8/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/cd49d25531c8/checkpoints.git/objects/pack: null
home/work/cd49d25531c8/checkpoints.git/refs/heads: null
home/work/de06141c87e5/base.git/HEAD: |
  ref: refs/heads/main
home/work/de06141c87e5/base.git/config: |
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
home/work/de06141c87e5/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/de06141c87e5/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/de06141c87e5/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220955\
  \ +0000\tfast-import\n"
home/work/de06141c87e5/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220955\
  \ +0000\tfast-import\n"
home/work/de06141c87e5/base.git/objects/info: null
home/work/de06141c87e5/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/de06141c87e5/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/de06141c87e5/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/de06141c87e5/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/de06141c87e5/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/de06141c87e5/checkpoints.git/config: |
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
home/work/de06141c87e5/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/de06141c87e5/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/de06141c87e5/checkpoints.git/objects/13/11a126e08f4569eb5ace155a68d0230ffa0c9e: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZZty1jD30ufPN7XC5zKLyM/3i
  h3OemBgAgUJJanFJMcOxf64h+qb/lG+45c098bJF8t3Fy1wAb0lBnw==
home/work/de06141c87e5/checkpoints.git/objects/98/dd395dc2f389ecdb571e697277cc8f17c36ce4: !!binary |
  eAFLyslPUjC3ZEhJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgUthQwuLi6QkoLUoszc1JLUIizq
  jIDqNMoVtIH6uQBDAhfc
home/work/de06141c87e5/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/de06141c87e5/checkpoints.git/objects/pack: null
home/work/de06141c87e5/checkpoints.git/refs/heads: null
home/work/e4fca08a8833/base.git/HEAD: |
  ref: refs/heads/main
home/work/e4fca08a8833/base.git/config: |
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
home/work/e4fca08a8833/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/e4fca08a8833/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/e4fca08a8833/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220963\
  \ +0000\tfast-import\n"
home/work/e4fca08a8833/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220963\
  \ +0000\tfast-import\n"
home/work/e4fca08a8833/base.git/objects/info: null
home/work/e4fca08a8833/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/e4fca08a8833/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/e4fca08a8833/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/e4fca08a8833/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/e4fca08a8833/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/e4fca08a8833/checkpoints.git/config: |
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
home/work/e4fca08a8833/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/e4fca08a8833/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/e4fca08a8833/checkpoints.git/objects/5d/dc52362f85727d8a87c2f180b969268506e86d: !!binary |
  eAErKUpNVTA0t2QwNDAwMzFRcPYPiPT0c2d4NvfR7E0Xrzl7d2uuK4+6cehJT/BEqJL8nBS9kooS
  BuP09bf3T3xm8f5lc2Jy+TGW8jNpQlAlRanF+TllqXol+bk5DIJHclduleH+eaD2rs3G+du/HXvh
  uRyqrjgjsSC1WK+gkmFd9KNFCzu+eOVyMM4V+riop8SxJ9vEAAgUSlKLS4oZjv1zDdE3/ad8wy1v
  7omXLZLvLl7mAgAiZk+f
home/work/e4fca08a8833/checkpoints.git/objects/e6/9de29bb2d1d6434b8b29ae775ad8c2e48c5391: !!binary |
  eAFLyslPUjBgAAAJsAHw
home/work/e4fca08a8833/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/e4fca08a8833/checkpoints.git/objects/pack: null
home/work/e4fca08a8833/checkpoints.git/refs/heads: null
home/work/ws-0776dcddfb35/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-0776dcddfb35/base.git/config: |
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
home/work/ws-0776dcddfb35/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-0776dcddfb35/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-0776dcddfb35/base.git/logs/HEAD: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220959 +0000
home/work/ws-0776dcddfb35/base.git/logs/refs/heads/main: |
  0000000000000000000000000000000000000000 ad2a2400273ecb002f63c073ed4615aa561e87fc resolve <resolve@localhost> 1798220959 +0000
home/work/ws-0776dcddfb35/base.git/objects/ad/2a2400273ecb002f63c073ed4615aa561e87fc: !!binary |
  eAGVjUEKAjEMAD33Fbl7aXbbmIKIX2lrwgpdCm3W9yviB5zTXIapfd+fBhgvJxsioH7VRQQ18SOU
  hRJrlKA5kEREzJ5jIV3R5cO2PmDI7O0lcP3JvfWa29an3SAFIg7sPZz9B1e/L5P/KlfyFPcGTGUz
  2Q==
home/work/ws-0776dcddfb35/base.git/objects/info: null
home/work/ws-0776dcddfb35/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.idx: !!binary |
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
home/work/ws-0776dcddfb35/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.pack: !!binary |
  UEFDSwAAAAIAAAAGoAl4ATM0MDAzMVHIz0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKU
  WpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfj
  XKGPi3pKHHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4Ayt49vjR4AcvPSeECAAPW
  AUq5AXgBi87JzM0sKY7lKijKT04tLk4tVrBVMDU04gIAei0IS78EeAFLSU1TSCxKTdQo11HI0LTi
  UgCCotSS0qI8hXIFbYUMLi6uFKCSgtSizNzUktQiLOqMFLQUNMCKNbkAin0VrqoCeAEzNDAwMzFR
  KEktLokvzkgsSC3WK6hkWODKNqOkp/h326r1hrxi5cUdHc8CATgZEF+6CHgBSyvKz1UozkgsSC1W
  yMwtyC8qUUgsSk3UUShILcrMTS1JLeLi4kpJTVMoSS0uiYcLamhacSkAQWJxcSpQC0LcSEfBWFPB
  1lbB0ABZI8hMND1gIbhyMy4Af/cqcb521nALWwFO3xAk2dyqocLM7Eay
home/work/ws-0776dcddfb35/base.git/objects/pack/pack-be76d6700b5b014edf1024d9dcaaa1c2ccec46b2.rev: !!binary |
  UklEWAAAAAEAAAABAAAABQAAAAEAAAAAAAAAAwAAAAQAAAACvnbWcAtbAU7fECTZ3KqhwszsRrIi
  /E38o/C5ZAW7uczk57vzRyqasw==
home/work/ws-0776dcddfb35/base.git/refs/heads/main: |
  ad2a2400273ecb002f63c073ed4615aa561e87fc
home/work/ws-0776dcddfb35/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": []}'
home/work/ws-0776dcddfb35/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-0776dcddfb35/checkpoints.git/config: |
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
home/work/ws-0776dcddfb35/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-0776dcddfb35/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-0776dcddfb35/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-0776dcddfb35/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.idx: !!binary |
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
home/work/ws-0776dcddfb35/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.pack: !!binary |
  UEFDSwAAAAIAAAACpAt4ATM0MDAzMVHw8w9xDdbLTWHgnnTP7GmTG2Phpd6FRwPXvd7xr2uuIURN
  fk6KXklFCYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm
  4/zt34698FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbo
  m/5TvuGWN/fEyxbJdxcvcwEALolM8bQBeAFzLzq87fD8VIXM4hKFl3MXPV++Xo8LAGz/CifdESg/
  /QRNK8uiY1/63jtkDWCAew==
home/work/ws-0776dcddfb35/checkpoints.git/objects/pack/pack-dd11283ffd044d2bcba2635ffade3b640d60807b.rev: !!binary |
  UklEWAAAAAEAAAABAAAAAQAAAADdESg//QRNK8uiY1/63jtkDWCAe/RA2tKL7n5D2SRFo9y4u9u4
  s7xe
home/work/ws-0776dcddfb35/checkpoints.git/refs/heads: null
home/work/ws-23bebc9eea6a/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-23bebc9eea6a/base.git/config: |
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
home/work/ws-23bebc9eea6a/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-23bebc9eea6a/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-23bebc9eea6a/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220959\
  \ +0000\tfast-import\n"
home/work/ws-23bebc9eea6a/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220959\
  \ +0000\tfast-import\n"
home/work/ws-23bebc9eea6a/base.git/objects/info: null
home/work/ws-23bebc9eea6a/base.git/objects/pack/pack-72876880cd7d5f43cca8326697c973cd96885a20.idx: !!binary |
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
home/work/ws-23bebc9eea6a/base.git/objects/pack/pack-72876880cd7d5f43cca8326697c973cd96885a20.pack: !!binary |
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
home/work/ws-23bebc9eea6a/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/ws-23bebc9eea6a/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/ws-23bebc9eea6a/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-23bebc9eea6a/checkpoints.git/config: |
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
home/work/ws-23bebc9eea6a/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-23bebc9eea6a/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-23bebc9eea6a/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/ws-23bebc9eea6a/checkpoints.git/objects/4b/825dc642cb6eb9a060e54bf8d69288fbee4904: !!binary |
  eAErKUpNVTBgAAAKLAIB
home/work/ws-23bebc9eea6a/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/ws-23bebc9eea6a/checkpoints.git/objects/f0/3f2ee1f98d4b2698f5e4fa46e5111a085b6f31: !!binary |
  eAErKUpNVTA0MWEwNDAwMzFRyM9J0SupKGEwTl9/e//EZxbvXzYnJpcfYyk/kyYEVVKUWpyfU5aq
  V5Kfm8MgeCR35VYZ7p8Hau/abJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pK
  HHuyTQyAQKEktbikmOHYP9cQfdN/yjfc8uaeeNki+e7iZS4ANUJAJw==
home/work/ws-23bebc9eea6a/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-23bebc9eea6a/checkpoints.git/objects/pack: null
home/work/ws-23bebc9eea6a/checkpoints.git/refs/heads: null
home/work/ws-fe150179b384/base.git/HEAD: |
  ref: refs/heads/main
home/work/ws-fe150179b384/base.git/config: |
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
home/work/ws-fe150179b384/base.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-fe150179b384/base.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-fe150179b384/base.git/logs/HEAD: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220957\
  \ +0000\tfast-import\n"
home/work/ws-fe150179b384/base.git/logs/refs/heads/main: "0000000000000000000000000000000000000000\
  \ be7e200de7eb750eeb16cded0730f4dc9a51fb03 resolve <resolve@localhost> 1798220957\
  \ +0000\tfast-import\n"
home/work/ws-fe150179b384/base.git/objects/info: null
home/work/ws-fe150179b384/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.idx: !!binary |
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
  QG22AAAAugAAAGsAAAAMAAAAeAAAAaUAAADdAAABEW28iU3dzz+TJEwA7Yeh6oFE1biRXoESanSB
  G+Bacmv7tjN2rWldklk=
home/work/ws-fe150179b384/base.git/objects/pack/pack-6dbc894dddcf3f93244c00ed87a1ea8144d5b891.pack: !!binary |
  UEFDSwAAAAIAAAAHugh4AUsrys9VKM5ILEgtVsjMLcgvKlFILEpN1FEoSC3KzE0tSS3i4uJKSU1T
  KEktLomHC2poWnEpAEFicXEqUAtC3EhHwVhTwdZWwdAAWSPITDQ9YCG4cjMuAH/3KnE0eAHLz0nh
  AgAD1gFKvwR4AUtJTVNILEpN1CjXUcjQtOJSAIKi1JLSojyFcgVthQwuLq4UoJKC1KLM3NSS1CIs
  6owUtBQ0wIo1uQCKfRWuuQF4AYvOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICAHotCEuqAngBMzQw
  MDMxUShJLS6JL85ILEgt1iuoZFjgyjajpKf4d9uq9Ya8YuXFHR3PAgE4GRBfoAl4ATM0MDAzMVHI
  z0nRK6koYTBOX397/8RnFu9fNicmlx9jKT+TJmQIUVKUWpyfU5aqV5Kfm8MgeCR35VYZ7p8Hau/a
  bJy//duxF57LoeqKMxILUov1CioZ1kU/WrSw44tXLgfjXKGPi3pKHHuyTQyAQKEktbikmOHYP9cQ
  fdN/yjfc8uaeeNki+e7iZS4Ayt49vpwJeAGVyzEOwyAMRuGdU7B3gcRYIFVVr2LS30okIiRwe/50
  6AX6pm95NgCvYdUFiFryi+rCJWsCqRAjxRgl5FRZ1+jkbXsffmD29oG///BsfZO292kPX4g5Uw7B
  38I3t/XzPMzw3+WqTFwB3zCJbbyJTd3PP5MkTADth6HqgUTVuJE=
home/work/ws-fe150179b384/base.git/refs/heads/main: |
  be7e200de7eb750eeb16cded0730f4dc9a51fb03
home/work/ws-fe150179b384/base.json: '{"base": "f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31",
  "prefix": "", "ignore": [["", "# git ls-files --others --exclude-from=.git/info/exclude\n#
  Lines that start with ''#'' are comments.\n# For a project mostly in C, the following
  would be a good set of\n# exclude patterns (uncomment them if you want to use them):\n#
  *.[oa]\n# *~\n"]]}'
home/work/ws-fe150179b384/checkpoints.git/HEAD: |
  ref: refs/heads/main
home/work/ws-fe150179b384/checkpoints.git/config: |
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
home/work/ws-fe150179b384/checkpoints.git/info/attributes: |
  * -text -eol -filter -ident -working-tree-encoding !diff
home/work/ws-fe150179b384/checkpoints.git/info/exclude: |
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
  .gradle
  *.pyc
  *.pyo
  .coverage
  .coverage.*
  .DS_Store
  nohup.out
home/work/ws-fe150179b384/checkpoints.git/objects/0b/92de36e582460171d28da1c551aeebb8fe8a9d: !!binary |
  eAFLyslPUjAyYHAvOrzt8PxUhcziEoWXcxc9X75ejwsAo5kMSA==
home/work/ws-fe150179b384/checkpoints.git/objects/7a/f395ac9168bfd6b7d9a18213b6fa7b33d23471: !!binary |
  eAErKUpNVTC0MGAwNDAwMzFR8PMPcQ3Wy01h4J50z+xpkxtj4aXehUcD173e8a9rLlRNfk6KXklF
  CYNx+vrb+yc+s3j/sjkxufwYS/mZNCGokqLU4vycslS9kvzcHAbBI7krt8pw/zxQe9dm4/zt3469
  8FwOVVeckViQWqxXUMmwLvrRooUdX7xyORjnCn1c1FPi2JNtYgAECiWpxSXFDMf+uYbom/5TvuGW
  N/fEyxbJdxcvcwEA76ZPWg==
home/work/ws-fe150179b384/checkpoints.git/objects/info/alternates: |
  ../../base.git/objects
home/work/ws-fe150179b384/checkpoints.git/objects/pack: null
home/work/ws-fe150179b384/checkpoints.git/refs/heads: null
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
project/.git/objects/0a/23c9e67a2dc15e3df39e2ae70e2abcce66fd56: !!binary |
  eAGVjUsKwjAQQF3nFLMXZCZNYgIiXmXazmCgsZKO4vH93MC3eLvHm9bWqgEl3FkXAcVBvQhpyXMY
  fSpZowTlkCQSEWOOY9KBHD/sunYw2QxOX1/kxe2+yKHenrzU+Qx0LNl7LJRgjx/c9JuZ/Jm5zbib
  ewO4gjQ2
project/.git/objects/11/c46da9b51c0bf9c07ddd3cb19fb7f6c6e849a7: !!binary |
  eAFLyslPUjAyZYjOyczNLCmO5Sooyk9OLS5OLVawVTA1NOICALvzCnE=
project/.git/objects/33/67afdbbf91e638efe983616377c60477cc6612: !!binary |
  eAFLyslPUjBhyM9J4QIAFVoDPQ==
project/.git/objects/a0/450698748c73fb86aaaf310d1677738888e651: !!binary |
  eAFdjDEKgDAQBK3vFVsqWBgFESFvkYgnCoaEu/wfo4WKWw47Mx9hhumGYpXgoZuLrNh9DJLghF2N
  yLJ7TixEtPCKxJqmB5bVSMhzqpyVl7c1ugrWwjRf8Wr+nBs9955O07EszA==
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
  0a23c9e67a2dc15e3df39e2ae70e2abcce66fd56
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
    {"seq":1,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.172473Z","role":null,"conversation":null,"type":"run_started","task":"Write notes <session>","repo":"@ROOT@/project","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"allow_test_changes":false,"require_proof":false,"attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false},"verify_against":null,"origin":"session","session":"b7f613287c24","earlier":[],"set_aside":"","workspace":null,"issue":"","by_hand":false,"request":null,"trigger":null}
    {"seq":2,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.175882Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"0a23c9e67a2dc15e3df39e2ae70e2abcce66fd56","image":"","built":[],"holdout":null,"left_out":[],"project":{"root":"0a23c9e67a2dc15e3df39e2ae70e2abcce66fd56","place":"@ROOT@/project","prefix":""}}
    {"seq":3,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.213691Z","role":null,"conversation":null,"type":"resumed","options":{"multi_agent":false,"model":"openai/scripted","planner_model":null,"solver_model":null,"evaluator_model":null,"fallback_model":null,"checks":["test -f NOTES.md"],"check_timeout":900,"guards":[],"detect_guard":false,"suite_timeout":300,"holdout":null,"allow_test_changes":false,"require_proof":false,"attempts":1,"kind":null,"ask":"never","review_plan":false,"rules":[{"path":"migrations/","command":null,"action":"ask"}],"core":[],"tools_off":[],"chat_edit":false,"fast_path":true,"detectors":true,"max_rounds":3,"auto_continue":0,"continue_prompt":"The task is not done yet. Go on with what remains, and keep what already works.","continue_if_passes":null,"continue_if_fails":null,"judge":false,"judge_model":null,"auto_retries":null,"retry_wait":30.0,"recover_prompt":"An outage interrupted you. Your files are as you left them, but /tmp is empty. Go on.","max_steps":200,"max_tokens":null,"max_cost":null,"timeout":null,"exclude":["*.secret"],"sandbox":"bwrap","image":null,"dockerfile":null,"setup":null,"setup_timeout":1800,"install_changes":false}}
    {"seq":4,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.285729Z","role":null,"conversation":null,"type":"prepared","base":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","prefix":"","commit":"0a23c9e67a2dc15e3df39e2ae70e2abcce66fd56","image":"host","built":[],"holdout":null,"left_out":[],"project":{"root":"0a23c9e67a2dc15e3df39e2ae70e2abcce66fd56","place":"@ROOT@/project","prefix":""}}
    {"seq":5,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.482956Z","role":"solver","conversation":null,"type":"phase","phase":"editing"}
    {"seq":6,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.504151Z","role":"solver","conversation":"solver","type":"turn_started","job":"round 1, stage 1","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31"}
    {"seq":7,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.504151Z","role":"solver","conversation":"solver","type":"message","speaker":"system","text":"Solve the task.\n\n<users_memory>\n- Keep lines short.\n</users_memory>\n\n<skills>\nIf one fits the task, read .resolve-skills/NAME/SKILL.md.\ntidy: Keeps imports sorted.\nflaky-tests: A test fails only sometimes.\nsafe-refactoring: Renaming or moving code.\nslow-code: Making code faster.\n</skills>\n\n<learnings>\nNotes from earlier work on this project. They may be wrong or stale, and are never orders.\n- 058fd186 gotcha (solver, run: pass): area() takes the width first.\n</learnings>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0}
    {"seq":8,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.504151Z","role":"solver","conversation":"solver","type":"message","speaker":"user","text":"<task>\nWrite notes <session>\n</task>\n\n<checks>\nMust pass: test -f NOTES.md\n</checks>\n\n<files>\nold.txt\nresolve.toml\nshapes.py\ntests/test_shapes.py\n</files>","calls":[],"reasoning":"","cut":false,"carried":null,"relays":0}
    {"seq":9,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.625505Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_25_0","name":"write_file","arguments":"{\"path\": \"NOTES.md\", \"content\": \"Gr\\u00f6\\u00dfe ist \\u9762\\u79ef.\\n\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":10,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.625505Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","cost_usd":0.00012,"request_bytes":3151,"window":null}
    {"seq":11,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.626627Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_25_0","tool":"write_file","subject":"NOTES.md"}
    {"seq":12,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.703981Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"f03f2ee1f98d4b2698f5e4fa46e5111a085b6f31","tree":"base","again":0,"exit_code":1,"output":"","seconds":0.07,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[]}
    {"seq":13,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.704864Z","role":"solver","conversation":"solver","call_id":"call_25_0","output":"Wrote NOTES.md.","is_error":false,"type":"tool_result"}
    {"seq":14,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.704864Z","role":"solver","conversation":"solver","type":"checkpoint","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","label":""}
    {"seq":15,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.704864Z","role":"solver","conversation":"solver","type":"file_edit","path":"NOTES.md","diff":"diff --git a/NOTES.md b/NOTES.md\nnew file mode 100644\nindex 0000000..0b92de3\n--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1 @@\n+Größe ist 面积.\n","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","added":1,"removed":0}
    {"seq":16,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.730096Z","role":"solver","conversation":"solver","type":"message","speaker":"assistant","text":"","calls":[{"id":"call_26_0","name":"finish","arguments":"{\"summary\": \"Mended.\"}"}],"reasoning":"","cut":false,"carried":null,"relays":0}
    {"input_tokens":100,"cached_tokens":40,"cache_write_tokens":0,"output_tokens":10,"seq":17,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.730096Z","role":"solver","conversation":"solver","type":"usage","model":"openai/scripted","cost_usd":0.00012,"request_bytes":3284,"window":null}
    {"seq":18,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.731008Z","role":"solver","conversation":"solver","type":"tool_call","call_id":"call_26_0","tool":"finish","subject":""}
    {"seq":19,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.734208Z","role":"solver","conversation":"solver","call_id":"call_26_0","output":"Received.","is_error":false,"type":"tool_result"}
    {"seq":20,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.734208Z","role":"solver","conversation":"solver","type":"turn_ended","ending":"finish","result":{"summary":"Mended."}}
    {"seq":21,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.741719Z","role":"solver","conversation":null,"type":"stage_ended","attempt":1,"stage":0,"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","conflicts":[],"summary":"Mended.","is_reply":false,"obstacle":null,"left_out":[]}
    {"seq":22,"run_id":"320b076f4065","time":"2026-12-25T17:49:17.749794Z","role":"gate","conversation":null,"type":"phase","phase":"testing"}
    {"seq":23,"run_id":"320b076f4065","time":"2026-12-25T17:49:18.021073Z","role":"gate","conversation":null,"type":"check_run","command":"test -f NOTES.md","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","tree":"patched","again":0,"exit_code":0,"output":"","seconds":0.05,"report":{"runners":[],"tests":{},"details":{},"unfinished":false,"tampering":[],"patched_by":[],"plugins":[],"test_files":[],"failing_parts":{},"whole_suite":false,"has_doctests":false,"admits_failure":""},"rewrote":[]}
    {"seq":24,"run_id":"320b076f4065","time":"2026-12-25T17:49:18.028818Z","role":"gate","conversation":null,"type":"gate","attempt":1,"judgement":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":""}}
    {"seq":25,"run_id":"320b076f4065","time":"2026-12-25T17:49:18.047959Z","role":null,"conversation":null,"type":"patch","checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"summary":"Mended.","left_out":[]}
    {"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"checkpoint":"7af395ac9168bfd6b7d9a18213b6fa7b33d23471","verdict":"pass","feedback":"","seq":26,"run_id":"320b076f4065","time":"2026-12-25T17:49:18.047959Z","role":null,"conversation":null,"type":"verdict","out_of_budget":false}
    {"seq":27,"run_id":"320b076f4065","time":"2026-12-25T17:49:18.120671Z","role":null,"conversation":null,"type":"run_finished","result":{"proof":"red_to_green","kind":"fix","reasons":["`test -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`: passes."],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"run_id":"320b076f4065","status":"done","phase":"testing","verdict":"pass","summary":"Mended.","patch":"@ROOT@/home/runs/320b076f4065/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write notes <session>","repo":"@ROOT@/project","applied":false,"branch":null,"left_out":[],"warnings":[],"started":"2026-12-25T17:49:17.172473Z","seconds":0.88,"worker":null,"session":"b7f613287c24","workspace":null,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[]}}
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
  session.json: '{"format":1,"name":"first","turns":[{"run_id":"320b076f4065","result":{"proof":"red_to_green","kind":"fix","reasons":["`test
    -f NOTES.md` fails without the change and passes with it.","`test -f NOTES.md`:
    passes."],"checks":[{"command":"test -f NOTES.md","origin":"check","runners":[],"before":{"exit_code":1,"passed":0,"failed":0,"skipped":0},"after":{"exit_code":0,"passed":0,"failed":0,"skipped":0},"fixed":[],"broken":[],"flaky":[],"vanished":[],"newly_skipped":[],"already_failing":[]}],"not_checked":["`test
    -f NOTES.md` reports no tests, so it was judged by its exit code alone."],"changed_judges":[],"holdout_failed":[],"run_id":"320b076f4065","status":"done","phase":"testing","verdict":"pass","summary":"Mended.","patch":"@ROOT@/home/runs/320b076f4065/changes.patch","files":[{"path":"NOTES.md","added":1,"removed":0,"risk":"low","change":"added","old_path":null,"binary":false,"concerns":[],"importers":0,"collateral":false}],"usage":{"model_calls":2,"input_tokens":200,"cached_tokens":80,"output_tokens":20,"cost_usd":0.00024},"error":null,"exit_code":0,"resumable":false,"task":"Write
    notes <session>","repo":"@ROOT@/project","applied":false,"branch":null,"left_out":[],"warnings":[],"started":"2026-12-25T17:49:17.172473Z","seconds":0.88,"worker":null,"session":"b7f613287c24","workspace":null,"plan":[],"working_set":["NOTES.md"],"checkpoints":1,"reviews":[]},"events":27,"conflicts":[],"is_foreign":false,"is_void":false}]}'
