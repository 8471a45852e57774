module.exports = async () => {
  await globalThis.template?.drop();
  globalThis.cluster?.remove();
};
