export { colour, NONE, themeId, ThemeView } from './theme.dto';
export { Theme, ThemeImage } from './theme.entity';
export { ThemesModule } from './themes.module';
export { type StoredTheme, themeOfSession } from './themes.repository';
export { ThemesService } from './themes.service';
