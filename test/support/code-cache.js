// Preloaded into the program's processes. Most of their start goes on finding, reading and
// compiling some 2,000 modules, so one process leaves all that in a file for the next.
const { hash } = require('node:crypto');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');
const { isMainThread } = require('node:worker_threads');

const ROOT = path.join(__dirname, '../..');
/** A build empties `dist`, and so takes the cache with it. */
const FOLDER = path.join(ROOT, 'dist/.code-cache');
const OWN = path.join(ROOT, 'dist');
const PARAMETERS = 'exports, require, module, __filename, __dirname';

/** Only Node's own loader can give a module `import()`, or load one that is not CommonJS. */
const NEEDS_NODE = /^#!|^(import|export)\b|(?<!\{)\bimport\(/m;

function open(name) {
  const file = path.join(FOLDER, name);
  try {
    return { file, ...v8.deserialize(fs.readFileSync(file)), fresh: new Map() };
  } catch {
    return { file, paths: new Map(), modules: new Map(), fresh: new Map() };
  }
}

function save({ file, paths, modules, fresh }) {
  if (fresh.size === 0) return;
  // Taken this late, it also holds the functions that were compiled on their first call.
  for (const [filename, script] of fresh) modules.get(filename).code = script.createCachedData();
  fresh.clear();
  try {
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.writeFileSync(`${file}.${process.pid}`, v8.serialize({ paths, modules }));
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The next process is only slower.
  }
}

const packages = hash('sha1', fs.readFileSync(path.join(ROOT, 'package-lock.json')));
let present;

/** V8 refuses code that was compiled under other flags, and `serve` sets one as it starts. */
function cache() {
  const tag = v8.cachedDataVersionTag();
  if (present?.tag !== tag) present = { tag, ...open(`${packages}-${tag}`) };
  return present;
}

/** A package's files change only with the lock file. Our own are read every time. */
function entryFor(filename) {
  const { modules } = cache();
  const known = modules.get(filename);
  if (known && !filename.startsWith(OWN)) return known;
  const text = fs.readFileSync(filename, 'utf8');
  const source = NEEDS_NODE.test(text) ? null : `(function (${PARAMETERS}) {${text}\n})`;
  if (known?.source !== source) modules.set(filename, { source });
  return modules.get(filename);
}

function requireFor(module) {
  const require = (id) => module.require(id);
  require.resolve = (id, options) => Module._resolveFilename(id, module, false, options);
  require.main = process.mainModule;
  require.cache = Module._cache;
  require.extensions = Module._extensions;
  return require;
}

function install() {
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (request, parent, isMain, options) => {
    if (options || !parent?.filename) return resolve.call(Module, request, parent, isMain, options);
    const { paths } = cache();
    const key = `${parent.path}\0${request}`;
    if (!paths.has(key)) paths.set(key, resolve.call(Module, request, parent, isMain));
    return paths.get(key);
  };

  const load = Module._extensions['.js'];
  Module._extensions['.js'] = (module, filename) => {
    const { source, code } = entryFor(filename);
    if (source === null) return load(module, filename);
    const script = new vm.Script(source, { filename, cachedData: code });
    if (script.cachedDataRejected !== false) cache().fresh.set(filename, script);
    const { exports } = module;
    script
      .runInThisContext()
      .call(exports, exports, requireFor(module), module, filename, module.path);
  };

  process.on('exit', () => save(cache()));
}

if (isMainThread) install();
