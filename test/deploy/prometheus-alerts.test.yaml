# Run with `promtool test rules`. Each check lists all the alerts that fire, so every other alert must be quiet.
rule_files: [../../docker/prometheus-alerts.yaml]
evaluation_interval: 1m

tests:
  - name: An edit gives one alert, however many servers see it
    interval: 1m
    input_series:
      - series: ventuno_log_faults{job="ventuno", instance="a"}
        values: 0 1 0
      - series: ventuno_log_faults{job="ventuno", instance="b"}
        values: 0 1 0
    promql_expr_test:
      - eval_time: 0m
        expr: &firing count without (job, severity, alertstate) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoLogEdited"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: An edited rollup
    interval: 1m
    input_series:
      - series: ventuno_sums_unlike_rows{job="ventuno", instance="a"}
        values: 0 1 0
      - series: ventuno_sums_unlike_rows{job="ventuno", instance="b"}
        values: 0 1 0
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoRollupEdited"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: Only a new faulty round alerts, even if a server has just started
    interval: 1m
    input_series:
      - series: ventuno_stretches_amiss{job="ventuno", instance="a"}
        values: 2x9 3x70
      - series: ventuno_stretches_amiss{job="ventuno", instance="b"}
        values: _x10 3x70
    promql_expr_test:
      - { eval_time: 9m, expr: *firing, exp_samples: [] }
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoRoundFaulty"}', value: 1 }
      - { eval_time: 75m, expr: *firing, exp_samples: [] }
  - name: The sweep may be a day behind
    interval: 1m
    input_series:
      - series: ventuno_sweep_lag_seconds{job="ventuno", instance="a"}
        values: 86400 86401 86400
      - series: ventuno_sweep_lag_seconds{job="ventuno", instance="b"}
        values: 86400 86401 86400
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoSweepBehind"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: Damage names its server
    interval: 1m
    input_series:
      - series: ventuno_damaged_files{job="ventuno", instance="a"}
        values: 0 0
      - series: ventuno_damaged_files{job="ventuno", instance="b"}
        values: 0 1
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoFilesDamaged", instance="b"}', value: 1 }
  - name: Sealing may be ten seconds behind
    interval: 1m
    input_series:
      - series: ventuno_sealing_lag_seconds{job="ventuno", instance="a"}
        values: 10 11 10
      - series: ventuno_sealing_lag_seconds{job="ventuno", instance="b"}
        values: 10 11 10
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoSealingBehind"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: A witness refuses
    interval: 1m
    input_series:
      - series: ventuno_witness_refusals{job="ventuno", instance="a"}
        values: 0 1 0
      - series: ventuno_witness_refusals{job="ventuno", instance="b"}
        values: 0 1 0
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWitnessRefuses"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: A witness may be away for ten minutes
    interval: 1m
    input_series:
      - series: ventuno_witness_lag_seconds{job="ventuno", instance="a"}
        values: 600 601 600
      - series: ventuno_witness_lag_seconds{job="ventuno", instance="b"}
        values: 600 601 600
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWitnessAway"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: A call may be stuck for five minutes, and one server without the database hides nothing
    interval: 1m
    input_series:
      - series: ventuno_operator_stuck_wallet_calls{job="ventuno", instance="a", operator="acme"}
        values: 0 2x9
      - series: ventuno_operator_stuck_wallet_calls{job="ventuno", operator="acme", instance="b"}
        values: 0 2 NaN NaN NaN NaN NaN NaN
      - series: ventuno_operator_stuck_wallet_calls{job="ventuno", instance="a", operator="roma"}
        values: 0 1 1 1 0x6
    promql_expr_test:
      - { eval_time: 5m, expr: *firing, exp_samples: [] }
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWalletCallsStuck", operator="acme"}', value: 1 }
  - name: One failure alerts, and a restart does not
    interval: 1m
    input_series:
      - series: ventuno_wallet_call_failures_total{job="ventuno", instance="a", operator="acme"}
        values: 0x2 1x10
      - series: ventuno_wallet_call_failures_total{job="ventuno", instance="a", operator="roma"}
        values: 7 7 0x10
    promql_expr_test:
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWalletFailing", operator="acme"}', value: 1 }
      - { eval_time: 9m, expr: *firing, exp_samples: [] }
  - name: Only the slow wallet alerts
    interval: 1m
    input_series:
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="acme", le="1"}
        values: 0+100x5 590+90x5
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="acme", le="2.5"}
        values: 0+100x11
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="acme", le="+Inf"}
        values: 0+100x11
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="roma", le="1"}
        values: 0+100x11
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="roma", le="2.5"}
        values: 0+100x11
      - series: ventuno_wallet_call_seconds_bucket{job="ventuno", instance="a", operator="roma", le="+Inf"}
        values: 0+100x11
    promql_expr_test:
      - { eval_time: 5m, expr: *firing, exp_samples: [] }
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWalletSlow", operator="acme"}', value: 1 }
  - name: A disabled webhook names its operator
    interval: 1m
    input_series:
      - series: ventuno_operator_disabled_webhooks{job="ventuno", instance="a", operator="acme"}
        values: 0 1 0
      - series: ventuno_operator_disabled_webhooks{job="ventuno", instance="a", operator="roma"}
        values: 0 0 0
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoWebhookDisabled", operator="acme"}', value: 1 }
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
  - name: Voids add up over servers, and a busy operator may have more
    interval: 1m
    input_series:
      - series: ventuno_operator_rounds_total{job="ventuno", instance="a", operator="acme", status="void"}
        values: 0x60 4x9
      - series: ventuno_operator_rounds_total{job="ventuno", operator="acme", status="void", instance="b"}
        values: 0x65 4x4
      - series: ventuno_operator_rounds_total{job="ventuno", instance="a", operator="acme", status="settled"}
        values: 0+1x70
      - series: ventuno_operator_rounds_total{job="ventuno", instance="a", operator="roma", status="void"}
        values: 0x60 20x9
      - series: ventuno_operator_rounds_total{job="ventuno", instance="a", operator="roma", status="settled"}
        values: 0+100x70
    promql_expr_test:
      - { eval_time: 63m, expr: *firing, exp_samples: [] }
      - eval_time: 68m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoManyVoids", operator="acme"}', value: 1 }
  - name: A server may miss one scrape
    interval: 1m
    input_series:
      - series: up{job="ventuno", instance="a"}
        values: 1 0 1 1 1
      - series: up{job="ventuno", instance="b"}
        values: 1 1 1 0 0
    promql_expr_test:
      - { eval_time: 1m, expr: *firing, exp_samples: [] }
      - { eval_time: 3m, expr: *firing, exp_samples: [] }
      - eval_time: 4m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoServerDown", instance="b"}', value: 1 }
  - name: A server may fail to read the database once
    interval: 1m
    input_series:
      - series: ventuno_log_faults{job="ventuno", instance="a"}
        values: 0 NaN 0 0 0
      - series: ventuno_log_faults{job="ventuno", instance="b"}
        values: 0 0 0 NaN NaN
    promql_expr_test:
      - { eval_time: 1m, expr: *firing, exp_samples: [] }
      - { eval_time: 3m, expr: *firing, exp_samples: [] }
      - eval_time: 4m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoDatabaseAway", instance="b"}', value: 1 }
  - name: A deadline may be overdue for a moment
    interval: 1m
    input_series:
      - series: ventuno_overdue_deadlines{job="ventuno", instance="a"}
        values: 0 1 0 1 1
    promql_expr_test:
      - { eval_time: 1m, expr: *firing, exp_samples: [] }
      - { eval_time: 3m, expr: *firing, exp_samples: [] }
      - eval_time: 4m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoDeadlinesOverdue"}', value: 1 }
  - name: A refusal is no failure
    interval: 1m
    input_series:
      - series: ventuno_request_seconds_count{job="ventuno", instance="a", status="400"}
        values: 0+50x10
      - series: ventuno_request_seconds_count{job="ventuno", instance="a", status="503"}
        values: 0x10
      - series: ventuno_request_seconds_count{job="ventuno", instance="a", status="500"}
        values: 0x2 1x7
    promql_expr_test:
      - { eval_time: 2m, expr: *firing, exp_samples: [] }
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoRequestsFailing", status="500"}', value: 1 }
      - { eval_time: 9m, expr: *firing, exp_samples: [] }
  - name: A slow search is not slow play
    interval: 1m
    input_series:
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/rounds", le="0.5"}
        values: 0+100x5 590+90x5
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/rounds", le="1"}
        values: 0+100x11
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/rounds", le="+Inf"}
        values: 0+100x11
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/audit/rounds", le="0.5"}
        values: 0x11
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/audit/rounds", le="1"}
        values: 0+100x11
      - series: ventuno_request_seconds_bucket{job="ventuno", instance="a", route="/audit/rounds", le="+Inf"}
        values: 0+100x11
    promql_expr_test:
      - { eval_time: 5m, expr: *firing, exp_samples: [] }
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoPlaySlow"}', value: 1 }
  - name: A backlog names its server
    interval: 1m
    input_series:
      - series: ventuno_backlog{job="ventuno", instance="a"}
        values: 100 100
      - series: ventuno_backlog{job="ventuno", instance="b"}
        values: 100 101
    promql_expr_test:
      - { eval_time: 0m, expr: *firing, exp_samples: [] }
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="VentunoBacklog", instance="b"}', value: 1 }
