export { OwnLanguage } from './language.entity';
export { LanguagesModule } from './languages.module';
