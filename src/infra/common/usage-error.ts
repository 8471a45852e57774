/** Input or a setting that cannot be used. The program prints the message alone and exits with 2. */
export class UsageError extends Error {}
