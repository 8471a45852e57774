import { user } from './access';
import { addressOf, linkTo, route } from './route';

function switchTo(operatorId: string): void {
  // Filters name one operator's players and tables, so only a link that named no operator keeps them.
  const fragment = user.value?.operatorId ? linkTo(route.value.page) : location.hash;
  location.assign(operatorId ? `${addressOf(operatorId)}${fragment}` : addressOf(null));
}

/** Shows a partner which operator it is looking at, and offers the others. */
export function OperatorSwitch() {
  const { partner, operatorId } = user.value ?? {};
  if (!partner) return null;
  const shown = operatorId ?? '';
  return (
    <label class="operator-switch">
      <b>Operator</b>
      <select
        autocomplete="off"
        value={shown}
        onChange={({ currentTarget }) => {
          switchTo(currentTarget.value);
          // This page stays the old operator's until the next page has loaded.
          currentTarget.value = shown;
        }}
      >
        <option value="">All operators</option>
        {partner.operators
          .map(({ id }) => id)
          .sort()
          .map((id) => (
            <option key={id}>{id}</option>
          ))}
      </select>
    </label>
  );
}
