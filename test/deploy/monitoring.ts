import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ALERTS_FILE = join(__dirname, '../../docker/prometheus-alerts.yaml');
export const DASHBOARD_FILE = join(__dirname, '../../docker/grafana-dashboard.json');

/** The PromQL of each of the dashboard's panels, with Grafana's intervals filled in. */
export const panelQueries = () =>
  JSON.parse(readFileSync(DASHBOARD_FILE, 'utf8'))
    .panels.flatMap(({ targets = [] }) => targets)
    .map(({ expr }) => expr.replaceAll('$__rate_interval', '1m'));
