// Ways in which a correct wallet, or the network before it, still lets a call down.

const JSON_TYPE = { 'content-type': 'application/json' };

/** What the caller gets instead of its answer. */
const FAULTS = {
  silence: () => undefined,
  error: (response) => response.writeHead(500).end('Internal Server Error'),
  nonsense: (response) => response.writeHead(200, JSON_TYPE).end('{"balance":"plenty"}'),
  drop: (response) => response.destroy(),
  redirect: (response) => response.writeHead(307, { location: response.req.url }).end(),
  flood: (response) =>
    response.writeHead(200, JSON_TYPE).end(`{"balance":0,"more":"${'x'.repeat(2 ** 20)}"}`),
};

/** When the call takes effect: not at all, before the fault, or a while after it. */
const EFFECTS = ['never', 'first', 'late'];

/** A `faultFor` that spoils about this share of the calls. */
function randomFaults(share, kinds = Object.keys(FAULTS), random = Math.random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  return () => (random() < share ? { kind: pick(kinds), effect: pick(EFFECTS) } : undefined);
}

module.exports = { FAULTS, JSON_TYPE, randomFaults };
