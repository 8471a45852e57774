export { PartnersModule } from './partners.module';
export { PartnersService } from './partners.service';
