GET /healthz:
  '200':
    application/json:
      '{}': string
GET /metrics:
  '200':
    text/plain: string
GET /v1/runs:
  '200':
    application/json:
      runs:
        '[]': Result
      next: string | null
POST /v1/runs:
  '202':
    application/json: Result
GET /v1/runs/{}:
  '200':
    application/json: Result
DELETE /v1/runs/{}:
  '204': {}
GET /v1/runs/{}/log:
  '200':
    application/json:
      result: Result
      events:
        '[]': Event
      descriptions:
        '{}':
          '[]':
            kind: '"task" | "user" | "turn" | "prompt" | "reasoning" | "reply" | "summary" | "plan" | "call" | "read" | "tool" | "result" | "tool_error" | "command" | "edit" | "check" | "gate" | "round" | "review" | "rollback" | "sign_off" | "note" | "status" | "verdict" | "outcome"'
            title: string
            subject: string
            status: string
            text: string
            tone: '"plain" | "muted" | "active" | "good" | "warning" | "bad"'
            body:
              '[]':
                text: string
                tone: '"plain" | "muted" | "active" | "good" | "warning" | "bad"'
                is_bullet: boolean
            detail: string
            detail_kind: '"output" | "diff" | "arguments" | "summary" | "feedback"'
            call_id: string | null
            seconds: number | null
            who: string
            is_hidden: boolean
GET /v1/runs/{}/transcripts/{}:
  '200':
    application/json:
      messages:
        '[]': object
GET /v1/runs/{}/patch:
  '200':
    text/x-diff: string
GET /v1/runs/{}/events:
  '200':
    text/event-stream: string
POST /v1/runs/{}/cancel:
  '200':
    application/json: Result
POST /v1/runs/{}/resume:
  '202':
    application/json: Result
GET /v1/runs/{}/delivery:
  '200':
    application/json:
      can_apply: boolean
      can_undo: boolean
      can_open_pull_request: boolean
      why_not_apply: string | null
      why_not_pull_request: string | null
POST /v1/runs/{}/apply: &POST-v1-runs-apply-3
  '200':
    application/json:
      run_id: string
      repo: string
      files:
        '[]': string
      unchanged:
        '[]': string
      applied: boolean
      warning: string | null
POST /v1/runs/{}/undo: *POST-v1-runs-apply-3
POST /v1/runs/{}/pull-request:
  '200':
    application/json: Result
POST /v1/runs/{}/follow-up: &POST-v1-runs-follow-up-3
  '202':
    application/json: &POST-v1-runs-follow-up
      run_id: string
      result: Result
      events: integer
      conflicts:
        '[]': string
      is_foreign: boolean
      is_void: boolean
POST /v1/runs/{}/messages:
  '202':
    application/json: Result
GET /v1/runs/{}/reviews:
  '200':
    application/json:
      reviews:
        '[]':
          type review_request:
            review: string
            about: '"edit" | "command" | "plan" | "continuation" | "start"'
            risk: '"low" | "medium" | "high"'
            reasons:
              '[]': string
            before: string
            files: &files-2
              '[]':
                path: string
                added: integer
                removed: integer
                risk: '"low" | "medium" | "high"'
                change: '"added" | "modified" | "deleted" | "renamed"'
                old_path: string | null
                binary: boolean
                concerns:
                  '[]': string
                importers: integer
                collateral: boolean
            command: string | null
            plan:
              steps:
                '[]':
                  goal: string
                  files:
                    '[]': string
                  after:
                    '[]': integer
                    (or): 'null'
              checks:
                '[]': string
              risk: '"low" | "medium" | "high" | null'
              kind: '"fix" | "feature" | "refactor" | "docs" | "tests" | "question" | null'
              (or): 'null'
            seq: integer
            run_id: string
            time: string
            role: string | null
            conversation: string | null
            checkpoint: string | null
            diff: string
            call_id: string | null
POST /v1/runs/{}/reviews/{}:
  '200':
    application/json: Result
POST /v1/runs/{}/accept:
  '200':
    application/json: Result
GET /v1/runs/{}/checkpoints:
  '200':
    application/json:
      checkpoints:
        '[]':
          number: integer
          checkpoint: string
          seq: integer
          time: string
          label: string
          files:
            '[]': string
          is_current: boolean
      is_cleaned: boolean
POST /v1/runs/{}/rollback:
  '200':
    application/json: Result
GET /v1/runs/{}/packs/{}:
  '200':
    application/octet-stream: string
GET /v1/runs/{}/conversation:
  '200':
    application/json:
      messages: &messages
        '[]': *POST-v1-runs-follow-up
      why_not_follow_up: string | null
GET /v1/runs/{}/cited-file:
  '200':
    application/json:
      path: string
      text: string
GET /v1/sessions:
  '200':
    application/json:
      sessions: &sessions-2
        '[]':
          index: integer
          id: string
          name: string | null
          repo: string
          title: string
          messages: integer
          used: string
POST /v1/sessions: &POST-v1-sessions-3
  '201': &POST-v1-sessions-2
    application/json:
      id: string
      name: string | null
      repo: string
      workspace: string
      turns: *messages
      cost: &cost
        model_calls: integer
        input_tokens: integer
        cached_tokens: integer
        output_tokens: integer
        cost_usd: number | null
      can_undo: boolean
      can_undo_rollback: boolean
POST /v1/sessions/file: *POST-v1-sessions-3
GET /v1/sessions/{}: &GET-v1-sessions-4
  '200': *POST-v1-sessions-2
DELETE /v1/sessions/{}:
  '204': {}
GET /v1/sessions/{}/runs/{}/events:
  '200':
    application/json:
      events:
        '[]': Event
GET /v1/sessions/{}/changes: &GET-v1-sessions-changes-3
  '200':
    application/json: &GET-v1-sessions-changes
      files: *files-2
      doubts:
        '[]': string
GET /v1/sessions/{}/patch:
  '200':
    text/x-diff: string
GET /v1/sessions/{}/export:
  '200':
    text/markdown: string
GET /v1/sessions/{}/file:
  '200':
    application/zip: string
POST /v1/sessions/{}/messages: *POST-v1-runs-follow-up-3
POST /v1/sessions/{}/accept: *GET-v1-sessions-changes-3
POST /v1/sessions/{}/undo: *GET-v1-sessions-changes-3
POST /v1/sessions/{}/rollback:
  '200':
    application/json:
      id: string
      name: string | null
      repo: string
      workspace: string
      turns: *messages
      cost: *cost
      can_undo: boolean
      can_undo_rollback: boolean
      reverted_files:
        '[]': string
      kept_files:
        '[]': string
POST /v1/sessions/{}/clear: *GET-v1-sessions-4
POST /v1/sessions/{}/save: *POST-v1-sessions-3
GET /v1/learnings:
  '200':
    application/json:
      learnings:
        '[]': &learnings
          id: string
          project:
            root: string | null
            place: string
            prefix: string
            checkout: string | null
          kind: '"pattern" | "gotcha" | "decision" | "error-fix"'
          text: string
          author: string
          run_id: string | null
          verdict: '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked" | null'
          time: string
POST /v1/learnings:
  '201': &POST-v1-learnings
    application/json: *learnings
PATCH /v1/learnings/{}:
  '200': *POST-v1-learnings
DELETE /v1/learnings/{}:
  '204': {}
GET /v1/workspaces:
  '200':
    application/json:
      workspaces:
        '[]':
          id: string
          name: string
          repositories:
            '[]':
              name: string
              place: string
              base: string
              prefix: string
          commits:
            '{}': string
          settings: object
          issue:
            title: string
            text: string
            url: string | null
            (or): 'null'
          sessions: *sessions-2
          last_run: Result | null
          cost: *cost
POST /v1/workspaces:
  '201': &POST-v1-workspaces-2
    application/json:
      id: string
      name: string
      repositories:
        '[]':
          name: string
          place: string
          base: string
          prefix: string
      commits:
        '{}': string
      settings: object
      issue:
        title: string
        text: string
        url: string | null
        (or): 'null'
      sessions: *sessions-2
      last_run: Result | null
      cost: *cost
      changes: *GET-v1-sessions-changes
      can_undo: boolean
GET /v1/workspaces/{}: &GET-v1-workspaces-4
  '200': *POST-v1-workspaces-2
PATCH /v1/workspaces/{}: *GET-v1-workspaces-4
DELETE /v1/workspaces/{}:
  '204': {}
GET /v1/workspaces/{}/patch:
  '200':
    text/x-diff: string
POST /v1/workspaces/{}/messages: *POST-v1-runs-follow-up-3
POST /v1/workspaces/{}/sessions: *POST-v1-sessions-3
POST /v1/workspaces/{}/update:
  '200':
    application/json:
      moved:
        '{}': string
      conflicts:
        '[]': string
POST /v1/workspaces/{}/accept: *GET-v1-sessions-changes-3
POST /v1/workspaces/{}/undo: *GET-v1-sessions-changes-3
GET /v1/workspaces/{}/tree:
  '200':
    application/json:
      paths:
        '[]': string
      changed:
        '[]': string
GET /v1/workspaces/{}/file:
  '200':
    application/json:
      path: string
      text: string | null
      why_not: string | null
GET /v1/workspaces/{}/costs:
  '200':
    application/json:
      curve:
        '[]':
          time: string
          roles:
            '{}': *cost
GET /v1/schedules:
  '200':
    application/json:
      schedules:
        '[]': &schedules
          name: string
          enabled: boolean
          next_run: string | null
          why_off: string | null
          cron: string | null
          at: string | null
          tz: string
          message: string
          repo: string
          workspace: string | null
          gate: string | null
          needs_approval: boolean
          options: object
          last:
            slot: string
            started: string
            ended: string | null
            status: '"success" | "failure" | "skipped" | null'
            reason: string
            run_id: string | null
            verdict: string | null
            cost_usd: number | null
            (or): 'null'
          started_by: string | null
POST /v1/schedules:
  '201': &POST-v1-schedules
    application/json: *schedules
GET /v1/schedules/{}/history:
  '200':
    application/json:
      history: &history-2
        '[]':
          slot: string
          started: string
          ended: string | null
          status: '"success" | "failure" | "skipped" | null'
          reason: string
          run_id: string | null
          verdict: string | null
          cost_usd: number | null
      under_way: *history-2
POST /v1/schedules/{}/enable: &POST-v1-schedules-enable
  '200': *POST-v1-schedules
POST /v1/schedules/{}/disable: *POST-v1-schedules-enable
DELETE /v1/schedules/{}:
  '204': {}
GET /v1/chat/threads:
  '200':
    application/json:
      threads:
        '[]':
          id: string
          subject:
            repo: string
            workspace: string | null
          title: string
          used: string
          questions: integer
          usage: *cost
      subject:
        repo: string
        workspace: string | null
      chat_edit: boolean
POST /v1/chat/threads:
  '201': &POST-v1-chat-threads-2
    application/json:
      id: string
      subject:
        repo: string
        workspace: string | null
      title: string
      exclude:
        '[]': string
      used: string
      turns:
        '[]':
          question:
            text: string
            files:
              '[]': string
            quotes:
              '[]': string
          asked_by: string | null
          status: '"running" | "done" | "interrupted" | "error"'
          steps:
            '[]':
              tool: string
              subject: string
              output: string
              is_error: boolean
          answer: string
          error: string | null
          citations:
            '[]':
              text: string
              path: string
              start: integer
              end: integer
              fault: string | null
          edits:
            '[]': &edits
              id: string
              path: string
              line: integer
              diff: string
              state: '"waiting" | "applied" | "rejected" | "undone"'
              offset: integer
              old: string
              new: string
              before: string
              after: string
              secret_lengths:
                '{}': integer
          usage: *cost
      usage: *cost
GET /v1/chat/files:
  '200':
    application/json:
      paths:
        '[]': string
GET /v1/chat/file:
  '200':
    application/json:
      path: string
      text: string
GET /v1/chat/threads/{}: &GET-v1-chat-threads-4
  '200': *POST-v1-chat-threads-2
PATCH /v1/chat/threads/{}: *GET-v1-chat-threads-4
DELETE /v1/chat/threads/{}:
  '204': {}
POST /v1/chat/threads/{}/questions: *GET-v1-chat-threads-4
POST /v1/chat/threads/{}/change: *POST-v1-runs-follow-up-3
POST /v1/chat/edits/{}/{}:
  '200':
    application/json: *edits
GET /v1/providers:
  '200':
    application/json:
      providers:
        '[]':
          name: string
          is_set_up: boolean
          key_env: string
          has_key: boolean
      model: string | null
GET /v1/providers/{}/models:
  '200':
    application/json:
      provider: string
      models:
        '[]': string
      fetched: string
      stale: string | null
POST /v1/render/markdown:
  '200':
    application/json:
      tag: string
      attributes:
        '{}': string
      children:
        '[]': the same again | string
POST /v1/render/code:
  '200':
    application/json:
      lines:
        '[]':
          '[]':
            '[]': string
POST /v1/render/diff:
  '200':
    application/json:
      files:
        '[]':
          path: string
          lines:
            '[]':
              kind: '"hunk" | "same" | "added" | "removed"'
              old: integer | null
              new: integer | null
              spans:
                '[]':
                  '[]': string
GET /v1/server:
  '200':
    application/json:
      person:
        name: string
        scope: '"read" | "submit" | "approve" | "admin"'
        repos:
          '[]': string
      repositories:
        '[]':
          name: string
          path: string
          is_writable: boolean
      git_urls:
        '[]': string
      can_open_terminal: boolean
      workers: integer
      settings:
        '{}': boolean | integer | number | string
      limits:
        ceilings:
          '{}': boolean | integer | number | string
        allowed_models:
          '[]': string
          (or): 'null'
        max_runs_per_person: integer | null
        daily_budget_per_person: number | null
        spent_today: number
        daily_budget: number | null
        spent_today_by_everyone: number | null
GET /v1/tables:
  '200':
    application/json:
      roles:
        '[]':
          name: string
          takes_part: string
          model_key: string
      options:
        '{}':
          description: string
          default: any
          choices:
            '[]': string
            (or): 'null'
          minimum: number | null
          maximum: number | null
          is_integer: boolean
      statuses:
        '[]': '"queued" | "running" | "waiting" | "done" | "cancelled" | "interrupted" | "error"'
      active_statuses:
        '[]': '"queued" | "running" | "waiting" | "done" | "cancelled" | "interrupted" | "error"'
      tones:
        '{}': '"plain" | "muted" | "active" | "good" | "warning" | "bad"'
      verdicts:
        '{}': '"pass" | "answered" | "unverified" | "partial" | "fail" | "blocked"'
GET /v1/audit:
  '200':
    application/json:
      entries:
        '[]':
          number: integer
          time: string
          person: string
          action: string
          subject: string
      next: integer | null
metrics:
  resolve_runs: gauge
  resolve_model_calls: gauge
  resolve_input_tokens: gauge
  resolve_output_tokens: gauge
  resolve_cost_usd: gauge
  resolve_seconds: gauge
  resolve_chat_model_calls: gauge
  resolve_chat_input_tokens: gauge
  resolve_chat_output_tokens: gauge
  resolve_chat_cost_usd: gauge
  resolve_queue_length: gauge
  resolve_queue_wait_seconds: gauge
  resolve_busy_workers: gauge
  resolve_live_workers: gauge
  resolve_worker_jobs: gauge
  resolve_spend_model_calls_total: counter
  resolve_spend_input_tokens_total: counter
  resolve_spend_output_tokens_total: counter
  resolve_spend_cost_usd_total: counter
a refusal:
  detail: string
