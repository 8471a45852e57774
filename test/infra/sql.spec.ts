import { allOf, Shape, sql, verbatim } from '../../src/infra/db/sql';

it('gives two statements one shape exactly if they have one text', () => {
  const root = new Shape();
  const where = (a, b) => sql`SELECT ${a} WHERE ${b}`;
  const holes = [
    1,
    null,
    sql`x`,
    verbatim('y'),
    allOf(sql`x`),
    allOf(sql`x`, sql`${2}`),
    where(3, 4),
  ];
  const statements = holes.flatMap((a) => holes.map((b) => where(a, b)));
  const texts = new Map();
  for (const statement of statements) {
    const [collected, rendered] = [[], []];
    const [shape, text] = [statement.collect(collected, root), statement.render(rendered)];
    expect([collected, texts.get(shape) ?? text]).toEqual([rendered, text]);
    texts.set(shape, text);
  }
  expect(texts.size).toBe(new Set(statements.map((statement) => statement.render([]))).size);
});
