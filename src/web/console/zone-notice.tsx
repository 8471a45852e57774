import { linkTo, route } from './route';
import { linkedZone, ownZone, zone } from './zone';

/** Says so when the address names another zone than the user's own. */
export function ZoneNotice() {
  const [linked, own] = [linkedZone.value, ownZone.value];
  if (!linked || linked === own) return null;
  if (linked !== zone.value)
    return (
      <p class="refusal">
        This browser does not know the link’s time zone, “{linked}”. Times are in {own}.
      </p>
    );
  const { page, query } = route.value;
  return (
    <p class="muted">
      Times are in {linked}, as in the link.{' '}
      <a href={linkTo(page, query, own)}>Use my own zone, {own}</a>
    </p>
  );
}
