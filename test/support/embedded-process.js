// The embedded database in a process of its own, since it cannot load inside Jest.
const { openEmbedded } = require('../../dist/src/infra/db/embedded');

openEmbedded(process.argv[2]).then((embedded) => {
  process.send(embedded.url);
  process.on('disconnect', () => embedded.close());
});
