# Each server gives the same value for a gauge that comes from the database, so those rules take the `max`.
# A counter has only what its own server did, so those rules take the `sum`.
# Each rule groups by `job`, so that staging and production can share a Prometheus.
groups:
  - name: ventuno-evidence
    rules:
      - alert: VentunoLogEdited
        expr: max by (job) (ventuno_log_faults) > 0
        labels: { severity: critical }
        annotations:
          summary: The sealer found edited data
          description: >-
            Treat this as a break-in. "ventuno log faults" lists what was edited.
            See docs/reference/operations.md#when-the-sealer-finds-an-edit

      - alert: VentunoRollupEdited
        expr: max by (job) (ventuno_sums_unlike_rows) > 0
        labels: { severity: critical }
        annotations:
          summary: A rollup or its rows were edited
          description: >-
            Treat this as a break-in. See docs/reference/operations.md#when-a-rollup-is-wrong

      # A faulty round stays faulty, so this alerts only for an hour after the number rises.
      - alert: VentunoRoundFaulty
        expr: max by (job) (ventuno_stretches_amiss) > min by (job) (min_over_time(ventuno_stretches_amiss[1h]))
        labels: { severity: critical }
        annotations:
          summary: A round differs from the ledger or the log
          description: The reconciliation names the round.

      - alert: VentunoSweepBehind
        expr: max by (job) (ventuno_sweep_lag_seconds) > 86400
        labels: { severity: warning }
        annotations:
          summary: A rollup was not compared with its rows for {{ $value | humanizeDuration }}
          description: >-
            An edit of old rows can go unseen for that long. The lag grows with the database,
            so set this rule's limit to what you accept.

      - alert: VentunoFilesDamaged
        expr: ventuno_damaged_files > 0
        labels: { severity: critical }
        annotations:
          summary: The files of {{ $labels.instance }} are not those of its build
          description: >-
            The server's log names the files. See docs/reference/operations.md#the-self-check

      - alert: VentunoSealingBehind
        expr: max by (job) (ventuno_sealing_lag_seconds) > 10
        labels: { severity: warning }
        annotations:
          summary: Ended rounds are not reaching the log
          description: >-
            The oldest round has waited {{ $value | humanizeDuration }}.
            Look for a lock or a timeout in the sealer's way.

      - alert: VentunoWitnessRefuses
        expr: max by (job) (ventuno_witness_refusals) > 0
        labels: { severity: critical }
        annotations:
          summary: A witness refuses to cosign
          description: >-
            The log has forked, or the witness does not know the log.
            See docs/reference/operations.md#witnesses

      - alert: VentunoWitnessAway
        expr: max by (job) (ventuno_witness_lag_seconds) > 600
        labels: { severity: warning }
        annotations:
          summary: A witness is away
          description: The witness has not cosigned for {{ $value | humanizeDuration }}. Play goes on.

  - name: ventuno-operators
    rules:
      - alert: VentunoWalletCallsStuck
        expr: max by (job, operator) (ventuno_operator_stuck_wallet_calls) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Players of {{ $labels.operator }} are owed money
          description: >-
            ventuno_wallet_owed says how much. The console's page Now lists the calls.

      - alert: VentunoWalletFailing
        expr: sum by (job, operator) (rate(ventuno_wallet_call_failures_total[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: The wallet of {{ $labels.operator }} is failing
          description: Tell the operator. A refused debit does not count as a failure.

      - alert: VentunoWalletSlow
        expr: histogram_quantile(0.99, sum by (job, operator, le) (rate(ventuno_wallet_call_seconds_bucket[5m]))) > 1
        labels: { severity: warning }
        annotations:
          summary: The wallet of {{ $labels.operator }} is slow
          description: One call in a hundred takes over a second, and players wait for each debit.

      - alert: VentunoWebhookDisabled
        expr: max by (job, operator) (ventuno_operator_disabled_webhooks) > 0
        labels: { severity: warning }
        annotations:
          summary: A webhook of {{ $labels.operator }} is disabled
          description: >-
            The endpoint gets no events. The operator's GET /audit/status says why.
            See docs/reference/webhooks.md#when-an-endpoint-is-down

      - alert: VentunoManyVoids
        expr: >-
          sum by (job, operator) (increase(ventuno_operator_rounds_total{status="void"}[1h])) > 5
          > 0.01 * sum by (job, operator) (increase(ventuno_operator_rounds_total[1h]))
        labels: { severity: warning }
        annotations:
          summary: Someone is voiding rounds at {{ $labels.operator }}
          description: >-
            In the last hour, more than five rounds were voided, and more than one round in a hundred.
            The revenue report names the key of each void.

  - name: ventuno-servers
    rules:
      - alert: VentunoServerDown
        expr: up{job=~"ventuno.*"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Prometheus cannot reach {{ $labels.instance }}
          description: The server has stopped, or VENTUNO_METRICS_HOST is not an address that Prometheus can reach.

      # The gauge is NaN while the database is away, and only NaN differs from itself.
      - alert: VentunoDatabaseAway
        expr: ventuno_log_faults != ventuno_log_faults
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot read the database'
          description: >-
            While no server can read the database, the alerts about evidence and stuck calls are silent.
            See docs/reference/operations.md#when-the-database-fails

      - alert: VentunoDeadlinesOverdue
        expr: max by (job) (ventuno_overdue_deadlines) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Betting is not closing, or timeouts are not played
          description: Look for errors in the servers' logs, and for locks in the database.

      - alert: VentunoRequestsFailing
        expr: sum by (job, status) (rate(ventuno_request_seconds_count{status=~"5.."}[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Requests get the status {{ $labels.status }}
          description: A 500 is a fault. A 503 is overload, or a database or wallet that is away.

      - alert: VentunoPlaySlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(ventuno_request_seconds_bucket{route=~"/rounds.*"}[5m]))) > 0.5
        labels: { severity: warning }
        annotations:
          summary: Play is slow
          description: One request in a hundred takes over half a second. Look at the backlog and at the wallets.

      - alert: VentunoBacklog
        expr: ventuno_backlog > 100
        labels: { severity: warning }
        annotations:
          summary: Requests are queueing for the database at {{ $labels.instance }}
          description: More requests will soon be refused. See docs/reference/scaling.md
