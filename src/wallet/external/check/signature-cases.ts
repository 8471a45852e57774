import { type Endpoint, newSecret } from '../../../infra/http';
import { type Call, rollbackOf, sign, type SignedCall } from '../protocol';
import { creditOf } from './calls';
import { type Cases, type CheckRun, STAKE } from './check-run';

type Forgery = (to: Endpoint, call: Call) => SignedCall;

const HOUR_MS = 3_600_000;

/** Tries every route, each with a call that would succeed if it were properly signed. */
async function expectForgeryRefused(check: CheckRun, forge: Forgery): Promise<void> {
  const bet = check.bet();
  await check.expectMove(bet, -STAKE);
  const enquiry: Call = { type: 'balance', ...check.account };
  for (const call of [enquiry, check.bet(), creditOf(bet, STAKE), rollbackOf(bet)]) {
    await check.expectRefusal(call, `the call to /${call.type}`, forge(check.endpoint, call));
  }
  await check.expectBalance(-STAKE, 'after those calls');
}

export const SIGNATURE_CASES: Cases = {
  'refuses a call without a signature': (check) =>
    expectForgeryRefused(check, (to, call) => {
      const request = sign(to, call);
      delete request.headers['webhook-signature'];
      return request;
    }),
  'refuses a call signed with another secret': (check) =>
    expectForgeryRefused(check, (to, call) => sign({ ...to, secret: newSecret() }, call)),
  'refuses a call whose body is not the one signed': (check) =>
    expectForgeryRefused(check, (to, call) => ({
      ...sign(to, { ...call, playerId: `${call.playerId}-2` }),
      body: JSON.stringify(call),
    })),
  'refuses a call signed an hour ago': (check) =>
    expectForgeryRefused(check, (to, call) => sign(to, call, new Date(Date.now() - HOUR_MS))),
  'refuses a signed debit that is sent to /credit': async (check) => {
    const bet = check.bet();
    await check.expectMove(bet, -STAKE);
    const debit = { ...check.bet(), roundId: bet.roundId };
    const request = { ...sign(check.endpoint, debit), url: `${check.endpoint.url}/credit` };
    await check.expectRefusal(debit, 'the call', request);
    await check.expectBalance(-STAKE, 'after the call');
  },
};
