const { setTimeout: sleep } = require('node:timers/promises');

/** Ten callers ask for `path` again and again during `work`. Adds the megabytes that they got, and how many got any. */
async function beside(operator, path, work) {
  const leaving = new AbortController();
  const options = {
    headers: { Authorization: `Bearer ${operator.credential}` },
    signal: leaving.signal,
  };
  const bytes = Array(10).fill(0);
  const ask = async (_, caller) => {
    for (;;) {
      const { status, body } = await fetch(operator.url + path, options);
      if (status !== 200) throw new Error(`${path} gave ${status}`);
      for await (const chunk of body) bytes[caller] += chunk.length;
    }
  };
  const asking = Promise.allSettled(bytes.map(ask));
  await sleep(300);
  bytes.fill(0);
  const result = await work().finally(() => leaving.abort());
  for (const { reason } of await asking) if (reason.name !== 'AbortError') throw reason;
  return {
    ...result,
    megabytes: bytes.reduce((a, b) => a + b) / 2 ** 20,
    served: bytes.filter(Boolean).length,
  };
}

module.exports = { beside };
