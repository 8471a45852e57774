import { invalidField, whyInsecure } from '../common';

const ENTRY = /^(?<host>\[[0-9a-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(?<port>\d{1,5}))?$/iu;

/** The hosts that a URL may name, if the URL arrives through the API. */
export class AllowedHosts {
  private readonly entries: { hostname: string; port?: number }[];

  /** `list` has entries such as `wallet.example` or `10.0.0.5:8443`, with commas or blanks between them. */
  constructor(list = '') {
    this.entries = (list.match(/[^\s,]+/g) ?? []).map((entry) => {
      const { host = '', port } = ENTRY.exec(entry)?.groups ?? {};
      // The URL parser gives each host one spelling, so that an entry and a URL can be compared.
      const hostname = URL.parse(`http://${host}:${port ?? ''}`)?.hostname;
      if (!hostname) throw new Error(`a list of host or host:port, and "${entry}" is neither`);
      return { hostname, port: port === undefined ? undefined : Number(port) };
    });
  }

  allows(url: string): boolean {
    const { protocol, hostname, port } = new URL(url);
    const used = Number(port || (protocol === 'https:' ? 443 : 80));
    return this.entries.some(
      (entry) => entry.hostname === hostname && (entry.port ?? used) === used,
    );
  }

  /** Refuses a request's `url`, unless its host is allowed and its traffic is safe. */
  check({ url, insecure }: { url: string; insecure?: boolean }): void {
    if (!this.allows(url))
      throw invalidField(
        'url',
        `names ${new URL(url).host}, which is not in the server’s VENTUNO_ALLOWED_HOSTS`,
      );
    const cause = insecure ? null : whyInsecure(url);
    if (cause)
      throw invalidField(
        'url',
        `${cause}. Use https, or send "insecure": true if you trust the network`,
      );
  }
}
