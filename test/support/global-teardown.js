module.exports = () => globalThis.cluster?.remove();
