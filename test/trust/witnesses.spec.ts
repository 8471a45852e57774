import { AuditedServer } from '../../src/verifier/audit/server';
import { waitForWitnesses } from '../../src/verifier/audit/witnesses';
import { Findings } from '../../src/verifier/findings';
import { witnessesFrom } from '../../src/verifier/trust';
import { linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';
import { useHosts } from './host';
import { startWitness } from './witness';

describeOnPostgres('witnesses', () => {
  const casino = useCasino();
  const openHost = useHosts(casino);
  const health = async () =>
    (await casino.anyone.read('/health/ready')).checks.find(({ name }) => name === 'witnesses').ok;

  it('are added, listed and removed by the host, on the record, and cosign both logs unasked', async () => {
    const { operator, auditor, seat, afterwards } = await openHost();
    const witness = await startWitness('witness.example/w1', auditor.key);
    afterwards(witness.close);
    const run = (...args) => ventuno(['witness', ...args, '--operator', operator.name], casino.env);
    await (await seat()).play();
    expect(verdict(await operator.get('/audit/export?witnessed=true'))).toBe('409 not_sealed');

    expect(await run('add', '--url', `${witness.url}/`, '--key', witness.key)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(auditor.key),
    });
    await eventually(
      async () => (await operator.get('/audit/books/checkpoint?witnessed=true')).status === 200,
    );
    expect([...witness.heads.keys()].sort()).toEqual([
      `ventuno/${operator.name}`,
      `ventuno/${operator.name}/books`,
    ]);
    expect((await run('list')).stdout).toMatch(/rounds +cosigned size 1 /);
    expect(await auditor.audit('--witness', witness.key, '--max-age', '5m')).toMatchObject({
      status: 0,
      rounds: 1,
    });

    for (const args of [
      ['add', '--url', witness.url, '--key', 'nonsense'],
      ['remove'],
      ['remove', '--url', 'http://127.0.0.1:1'],
    ]) {
      expect((await run(...args)).status).toBe(2);
    }
    expect((await run('remove', '--key', witness.key)).status).toBe(0);
    expect(
      (await operator.all('/audit/changes', { subject: 'operator' })).map(({ action }) => action),
    ).toEqual(['witness_removed', 'witness_added']);
  });

  it('bound an export, and are counted by key, quorum and age', async () => {
    const { auditor, seat, addWitness, submit } = await openHost();
    const [prompt, late, absent] = [
      await addWitness('a.example'),
      await addWitness('b.example'),
      await addWitness('c.example'),
    ];
    late.secondsAgo = 7200;
    absent.instead = (response) => response.writeHead(503).end();
    const player = await seat();
    await player.play();
    await submit();
    await player.play();
    const files = await auditor.fetch({ witnessed: true });
    const all = [prompt, late, absent].flatMap(({ key }) => ['--witness', key]);

    expect(linesIn(files.log)[0].count).toBe(1);
    expect(await health()).toBe(true);
    expect(await auditor.verify(files, ...all, '--quorum', '2')).toMatchObject({ status: 0 });
    expect(await auditor.verify(files, ...all)).toMatchObject({
      status: 1,
      discrepancies: [{ stored: 2 }, { file: 'books' }],
    });
    expect(await auditor.verify(files, ...all, '--quorum', '2', '--max-age', '1h')).toMatchObject({
      status: 1,
      said: expect.stringMatching(/b.example cosigned it 72\d\d s ago/),
    });
    for (const flags of [
      ['--witness', 'x'],
      ['--quorum', '1'],
      ['--witness', prompt.key, '--witness', prompt.key, '--quorum', '2'],
      [...all, '--max-age', 'soon'],
    ]) {
      expect((await auditor.run(files, ...flags)).status).toBe(2);
    }
  });

  it('that refuse the log leave an audit incomplete, which still reads the new rounds', async () => {
    const { auditor, seat, addWitness, submit } = await openHost();
    const witness = await addWitness();
    const audit = () => auditor.audit('--witness', witness.key);
    const refuse = (response) => response.writeHead(422).end();
    const incomplete = { status: 3, failed: [], unchecked: [{ check: 'witnesses' }] };
    witness.instead = refuse;
    await submit();
    expect(await audit()).toMatchObject(incomplete);

    witness.instead = null;
    await submit();
    expect(await audit()).toMatchObject({ status: 0 });
    witness.instead = refuse;
    await (await seat()).play();
    await submit();
    expect(await audit()).toMatchObject({ ...incomplete, rounds: 1 });

    witness.instead = null;
    witness.secondsAgo = 7200;
    await submit();
    expect(await audit()).toMatchObject({ status: 1, failed: ['witnesses'] });
    expect(await auditor.audit('--witness', witness.key, '--max-age', '3h')).toMatchObject({
      status: 0,
    });
  });

  it('are waited for by an audit, but not for ever', async () => {
    const { auditor, operator, seat, addWitness, submit } = await openHost();
    const witness = await addWitness();
    await submit();
    witness.instead = (response) => response.writeHead(503).end();
    await (await seat()).play();
    await submit();
    const server = new AuditedServer(operator.url, auditor.operator.credential);
    const [policy, findings] = [witnessesFrom({ witness: [witness.key] }), new Findings()];
    const wait = (seconds) =>
      waitForWitnesses(server, policy, { rounds: 1, books: 0 }, findings, seconds);

    expect([await wait(0), findings.verdict]).toEqual([false, 'incomplete']);
    const asked = jest.spyOn(server, 'json');
    const waiting = wait(40);
    await eventually(() => asked.mock.calls.length > 3);
    witness.instead = null;
    await submit();
    expect(await waiting).toBe(true);
  });

  it('are waited for by name, though another has cosigned', async () => {
    const { auditor, operator, seat, addWitness, submit } = await openHost();
    const [named] = [await addWitness(), await addWitness('witness.example/w2')];
    named.instead = (response) => response.writeHead(503).end();
    await (await seat()).play();
    await submit();
    const server = new AuditedServer(operator.url, auditor.operator.credential);
    const [policy, findings] = [witnessesFrom({ witness: [named.key] }), new Findings()];
    const isWitnessed = await waitForWitnesses(
      server,
      policy,
      { rounds: 1, books: 0 },
      findings,
      0,
    );
    expect([isWitnessed, findings.verdict]).toEqual([false, 'incomplete']);
  });

  it('are caught up with after a 409, and raise the alarm on a fork until they forget it', async () => {
    const { seat, addWitness, submit, backUp, mine, operator } = await openHost();
    const witness = await addWitness();
    const player = await seat();
    await player.play();
    const restore = await backUp();
    await submit();
    await casino.sql(`DELETE FROM cosignatures WHERE ${mine}`);
    for (let more = 0; more < 2; more++) await player.play();
    const rounds = async () => (await submit())[0].logs[0];
    expect(await rounds()).toMatchObject({ log: 'rounds', size: 3, refusal: null });
    expect(witness.statuses).toContain(409);

    await restore();
    expect((await rounds()).refusal).toMatch('cosigned a log of 3, and this one has only 1');
    for (let more = 0; more < 3; more++) await player.play(200);
    expect((await rounds()).refusal).toMatch('does not extend');
    expect(await health()).toBe(false);
    expect(casino.logged).toContainEqual(
      expect.objectContaining({
        level: 'error',
        operatorId: operator.name,
        message: 'a witness refused a checkpoint',
      }),
    );

    witness.heads.clear();
    expect(await rounds()).toMatchObject({ size: 4, refusal: null });
    expect(await health()).toBe(true);
  });

  it.each([
    ['is silent', () => undefined, { lastError: 'no answer in 5 s' }],
    [
      'talks on',
      (response) => response.end('— x y\n'.repeat(100_000)),
      { lastError: expect.stringContaining('more than 16384 bytes') },
    ],
    [
      'signs with another key',
      (response) => response.end('— other AAAAAAAA\n'),
      { refusal: expect.stringContaining('no valid cosignature') },
    ],
    [
      'does not know the log',
      (response) => response.writeHead(404).end(),
      { refusal: expect.stringContaining('origin') },
    ],
  ])('delay no play when one %s', async (_, instead, recorded) => {
    const { seat, addWitness, submit } = await openHost();
    const witness = await addWitness();
    witness.instead = instead;
    const submitted = submit();
    expect((await (await seat()).play()).status).toBe('settled');
    expect((await submitted)[0].logs[0]).toMatchObject(recorded);
  });

  it('are not called at an address that was edited in, and are missed when long away', async () => {
    const { addWitness, submit, mine } = await openHost();
    const witness = await addWitness();
    await submit();
    await casino.sql(
      `UPDATE cosignatures SET cosigned_at = now() - interval '11 minutes' WHERE ${mine}`,
    );
    expect(await health()).toBe(false);

    await casino.sql(`UPDATE witnesses SET url = url || '/elsewhere' WHERE ${mine}`);
    expect((await submit())[0].logs[0].refusal).toMatch('edited');
    expect(witness.statuses).not.toContain(404);
  });
});
