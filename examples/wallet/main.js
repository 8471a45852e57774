// Runs the example wallet: node examples/wallet/main.js --help
const { Command, InvalidArgumentError, Option } = require('commander');
const { FAULTS, randomFaults } = require('./faults');
const { FLAWS } = require('./flaws');
const { startWallet } = require('./server');

const upTo = (max) => (text) => {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
};

const program = new Command('node examples/wallet/main.js')
  .description('An operator wallet in memory. It reads its secrets from VENTUNO_WALLET_SECRET.')
  .option('--port <number>', 'where to listen on 127.0.0.1', upTo(65_535), 4000)
  .option('--balance <amount>', 'what each player starts with', upTo(10 ** 15), 100_000)
  .option('--bonus <amount>', 'how much of that balance is bonus money', upTo(10 ** 15))
  .option('--expired <references...>', 'references whose sessions have ended')
  .option('--fail <percent>', 'the share of calls to spoil', upTo(100), 0)
  .addOption(new Option('--fault <kinds...>', 'how (default: all)').choices(Object.keys(FAULTS)))
  .addOption(new Option('--flaw <names...>', 'mistakes to make').choices(Object.keys(FLAWS)))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();

/** A reference is a secret. */
const print = (entry) =>
  console.log(JSON.stringify(entry, (name, value) => (name === 'reference' ? '…' : value)));

async function main({ port, balance, bonus, expired = [], fail, fault: kinds, flaw: flaws = [] }) {
  const secrets = process.env.VENTUNO_WALLET_SECRET?.match(/\S+/g);
  if (!secrets) throw new Error('VENTUNO_WALLET_SECRET is not set');
  if (bonus > balance) throw new Error('--bonus is more than --balance');
  const nextFault = randomFaults(fail / 100, kinds);
  const wallet = await startWallet({
    secrets,
    port,
    balance,
    bonus,
    faultFor(call) {
      const fault = nextFault();
      if (fault) print({ call, fault });
      return fault;
    },
    onAnswer: (call, answer) => print({ call, answer }),
  });
  for (const reference of expired) wallet.accounts.expired.add(reference);
  for (const name of flaws) FLAWS[name](wallet);
  console.log(`The example wallet is at ${wallet.url}`);
}

main(program.opts()).catch(({ message }) => program.error(`It cannot start: ${message}.`));
