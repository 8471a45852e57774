// Follows a Dockerfile with no Docker engine. Each stage is a folder, and Node is the machine's own.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../sdk/tools';
import { UNPRIVILEGED } from './daemons';
import { copySources } from './installed';

const linesOf = (file) =>
  readFileSync(join(ROOT, file), 'utf8')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => /^[^#]/.test(line));

const shell = (script, cwd) =>
  run('bash', ['-ec', script], { cwd, env: { npm_config_prefer_offline: 'true' } });

async function copy(words, stage, stages, context) {
  const flag = (name) => words.find((word) => word.startsWith(`--${name}=`))?.split('=')[1];
  const sources = words.filter((word) => !word.startsWith('--'));
  const target = sources.pop();
  const from = stages[flag('from')];
  const paths = sources.map((source) =>
    from ? source.replace(from.workdir, from.folder) : join(context, source),
  );
  // As in Docker, a folder's contents are copied and not the folder.
  await shell(
    `mkdir -p ${target}; for path in ${paths.join(' ')}; do
       if [ -d $path ]; then cp -a $path/. ${target}; else cp -a $path ${target}; fi
     done`,
    stage.folder,
  );
  if (flag('chown') && UNPRIVILEGED.uid) {
    await shell(`chown -R ${flag('chown')} ${target}`, stage.folder);
  }
}

/** Gives the last stage: its `folder`, `env`, `user`, and the commands that it names. */
export async function followDockerfile(newFolder) {
  const context = await copySources(newFolder());
  await shell(`shopt -s globstar; rm -rf ${linesOf('.dockerignore').join(' ')}`, context);

  const stages = {};
  let stage;
  for (const line of linesOf('docker/Dockerfile')) {
    const [, instruction, rest] = /^(\w+) (.*)/.exec(line);
    const words = rest.split(/\s+/);
    const command = () => (stage[instruction] = JSON.parse(rest.slice(rest.indexOf('['))));
    await {
      FROM() {
        stage = stages[words[2]] = { folder: newFolder(), user: { uid: 0, gid: 0 } };
        chmodSync(stage.folder, 0o755);
      },
      WORKDIR: () => (stage.workdir = rest),
      COPY: () => copy(words, stage, stages, context),
      RUN: () => shell(rest, stage.folder),
      ENV: () => (stage.env = Object.fromEntries(words.map((word) => word.split('=')))),
      USER: () => ([stage.user.uid, stage.user.gid] = rest.split(':').map(Number)),
      EXPOSE: () => undefined,
      HEALTHCHECK: command,
      ENTRYPOINT: command,
      CMD: command,
    }[instruction]();
  }
  return stage;
}
