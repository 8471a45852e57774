// The lightest HTTP client that will do: the load shares two cores with what it measures.
const { once } = require('node:events');
const net = require('node:net');

class Connection {
  static async open(url, token) {
    const socket = net.connect({ port: new URL(url).port, host: '127.0.0.1', noDelay: true });
    await once(socket, 'connect');
    return new Connection(socket, token);
  }

  constructor(socket, token) {
    this.socket = socket.setEncoding('latin1');
    this.head = `HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json\r\n`;
    let received = '';
    socket.on('error', (error) => this.reject?.(error));
    socket.on('data', (chunk) => {
      received += chunk;
      const end = received.indexOf('\r\n\r\n');
      const head = received.slice(0, end);
      if (end < 0 || received.length < end + 4 + Number(/content-length: (\d+)/i.exec(head)[1]))
        return;
      const reply = {
        status: Number(head.slice(9, 12)),
        head,
        body: JSON.parse(received.slice(end + 4)),
      };
      received = '';
      this.resolve(reply);
    });
  }

  post(path, payload, key) {
    const body = JSON.stringify(payload);
    const keyed = key ? `Idempotency-Key: ${key}\r\n` : '';
    this.socket.write(
      `POST ${path} ${this.head}${keyed}Content-Length: ${body.length}\r\n\r\n${body}`,
    );
    return new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
  }

  close() {
    this.socket.destroy();
  }
}

module.exports = { Connection };
