import { Injectable } from '@nestjs/common';
import { found, invalidField, Refusal } from '../infra/common';
import { Settings } from '../infra/config';
import { Database, queued, type Reader, sql, type Transaction } from '../infra/db';
import { mapPage, type Page, type PageQuery, readPage, shouldWrite, toDto } from '../infra/http';
import { type Author, ChangesService } from '../operators';
import { hashInUrl, IMAGE_FIELDS, IMAGE_ROUTE, readImage } from './images';
import { checkColours, checkOwnFelt, type OwnFelt } from './readability';
import { NONE, themeId, ThemeView } from './theme.dto';
import { Theme, ThemeImage } from './theme.entity';
import {
  deleteUnusedImages,
  lockThemes,
  selectTablesWith,
  selectThemes,
  type StoredTheme,
} from './themes.repository';

const MAX_THEMES = 100;

@Injectable()
export class ThemesService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
    private readonly settings: Settings,
  ) {}

  async get(operatorId: string, id: string): Promise<ThemeView> {
    return found(await this.find(this.database, operatorId, id), `theme ${id}`);
  }

  async list(operatorId: string, query: PageQuery): Promise<Page<ThemeView>> {
    const page = await readPage(this.database, selectThemes(operatorId), query, themeId);
    return mapPage(page, (theme) => this.buildView(operatorId, theme));
  }

  async save(
    author: Author,
    id: string,
    asked: ThemeView,
    reason?: string,
    ifMatch?: string,
  ): Promise<ThemeView> {
    const { operatorId } = author;
    if (id === NONE) throw invalidField('themeId', `must not be ${NONE}, which means no theme`);
    checkColours(asked.colours);
    return this.change(operatorId, async (tx) => {
      const themes = tx.repository(Theme);
      const before = await this.find(tx, operatorId, id);
      if (!before && (await themes.countBy({ operatorId })) >= MAX_THEMES)
        throw new Refusal(
          'invalid_theme',
          `An operator may have ${MAX_THEMES} themes. Delete one first.`,
        );
      for (const table of await tx.rows(selectTablesWith(operatorId, id)))
        checkOwnFelt(asked.colours, table, 'colours.feltText');

      const { id: _, ...content } = asked;
      for (const field of IMAGE_FIELDS)
        if (content[field] !== undefined)
          content[field] = await this.storeImage(tx, operatorId, field, content[field]);
      const after = this.buildView(operatorId, { id, content });
      if (!shouldWrite(ifMatch, { before, after })) return after;

      if (before) await themes.update({ operatorId, id }, { content });
      else await themes.insert({ operatorId, id, content, createdAt: await tx.now() });

      const action = before ? 'changed' : 'created';
      await this.changes.record(tx, author, {
        subject: 'theme',
        subjectId: id,
        action,
        reason,
        before,
        after,
      });
      return after;
    });
  }

  delete(author: Author, id: string, reason?: string): Promise<void> {
    const { operatorId } = author;
    return this.change(operatorId, async (tx) => {
      const before = found(await this.find(tx, operatorId, id), `theme ${id}`);
      const [table] = await tx.rows(selectTablesWith(operatorId, id));
      if (table)
        throw new Refusal(
          'theme_in_use',
          `The table ${table.id} has this theme. First change that table's themeId to another theme, or to ${NONE}.`,
        );
      await tx.repository(Theme).delete({ operatorId, id });
      await this.changes.record(tx, author, {
        subject: 'theme',
        subjectId: id,
        action: 'deleted',
        reason,
        before,
      });
    });
  }

  /** Refuses a theme that does not exist, or cannot be read on the table's own felt. `tx` must hold the policy. */
  async checkChoice(
    tx: Reader,
    operatorId: string,
    id: string | null | undefined,
    table: OwnFelt,
  ): Promise<void> {
    if (!id || id === NONE) return;
    const { colours } = found(await this.find(tx, operatorId, id), `theme ${id}`);
    checkOwnFelt(colours, table, 'themeId');
  }

  buildView(operatorId: string, { id, content }: StoredTheme): ThemeView {
    const view = toDto(ThemeView, { ...content, id });
    for (const field of IMAGE_FIELDS)
      view[field] &&= `${this.settings.publicUrl}/${IMAGE_ROUTE}/${operatorId}/${view[field]}`;
    return view;
  }

  private async find(from: Reader, operatorId: string, id: string): Promise<ThemeView | null> {
    const [theme] = await from.rows(sql<Theme>`${selectThemes(operatorId)} AND id = ${id}`);
    return theme ? this.buildView(operatorId, theme) : null;
  }

  private change<Result>(operatorId: string, work: (tx: Transaction) => Promise<Result>) {
    return this.database.transaction(queued(operatorId), async (tx) => {
      await tx.rows(lockThemes(operatorId));
      const result = await work(tx);
      await tx.rows(deleteUnusedImages(operatorId));
      return result;
    });
  }

  /** Returns the image's hash. */
  private async storeImage(tx: Transaction, operatorId: string, field: string, given: string) {
    const hash = hashInUrl(given);
    if (!hash) {
      const image = readImage(field, given);
      await tx.insertIfNew(ThemeImage, { operatorId, ...image });
      return image.hash;
    }
    if (await tx.repository(ThemeImage).countBy({ operatorId, hash })) return hash;
    throw invalidField(
      field,
      'is the URL of an image that none of your themes has: send the file in base64',
    );
  }
}
