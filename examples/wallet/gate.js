// What a request must pass before it may touch money.
const { Webhook } = require('standardwebhooks');
const { refusal } = require('./accounts');

const TYPES = ['balance', 'debit', 'credit', 'rollback'];

const isText = (value) => typeof value === 'string' && value !== '';

function isWellFormed({ type, playerId, currency, transactionId, debitId, amount }) {
  if (!TYPES.includes(type) || !isText(playerId) || !isText(currency)) return false;
  if (type === 'balance') return true;
  if (type === 'rollback' && !isText(debitId)) return false;
  return isText(transactionId) && Number.isSafeInteger(amount) && amount >= 0;
}

class Gate {
  /** Takes several secrets, so that one can be replaced without a gap. */
  constructor(secrets) {
    this.webhooks = secrets.map((secret) => new Webhook(secret));
  }

  /** Gives `{ call }`, or `{ refused }` with the answer. `body` is the text exactly as it came. */
  admit(request) {
    if (!this.isSigned(request)) return { refused: refusal(401, 'bad_signature') };
    const call = parse(request.body);
    const isGood = call && isWellFormed(call) && this.isOnItsRoute(call, request);
    return isGood ? { call } : { refused: refusal(400, 'invalid_request') };
  }

  /** The library also refuses a timestamp that is more than five minutes off. */
  isSigned({ body, headers }) {
    return this.webhooks.some((webhook) => {
      try {
        webhook.verify(body, headers, { jsonParse: false });
        return true;
      } catch {
        return false;
      }
    });
  }

  /** The signature does not cover the path, so a debit could otherwise be replayed as a credit. */
  isOnItsRoute(call, { path }) {
    return path === `/${call.type}`;
  }
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

module.exports = { Gate };
