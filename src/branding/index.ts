export { BrandingModule } from './branding.module';
