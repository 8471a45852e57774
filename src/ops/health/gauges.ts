import { Gauge, type Registry } from 'prom-client';
import { withTimeout } from '../../infra/common';

const TIMEOUT_MS = 2000;

/** Gives `fallback` if the read fails or is late, because the other metrics matter most while the database is away. */
export function readInTime<Value>(read: Value | Promise<Value>, fallback: Value): Promise<Value> {
  return withTimeout(read, TIMEOUT_MS, fallback).catch(() => fallback);
}

/** A row for each series of a gauge. */
export type Series<Label extends string> = Record<Label, string> & { value: number };

/** Its series are NaN while `read` fails or is late, because their last values would look current. */
export function addLabelledGauge<Label extends string>(
  registry: Registry,
  options: { name: string; help: string; labelNames: Label[] },
  read: () => Promise<Series<Label>[]>,
): void {
  let known: Series<Label>[] = [];
  const gauge: Gauge = new Gauge({
    ...options,
    registers: [registry],
    collect: async () => {
      known = await readInTime(
        read(),
        known.map((series) => ({ ...series, value: NaN })),
      );
      gauge.reset();
      for (const series of known)
        gauge.labels(...options.labelNames.map((label) => series[label])).set(series.value);
    },
  });
}
