export { Translation } from './language.dto';
export { OwnLanguage } from './language.entity';
export { LanguagesModule } from './languages.module';
export { LanguagesService } from './languages.service';
